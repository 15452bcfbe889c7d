package hosts

import (
	"cmp"
	"path"
	"strings"

	"gsd-install/resolver"
	"gsd-install/templates"
)

// basic is the dialect of a host with nothing optional: a markdown file with a name, a description and a prompt.
type basic struct{}

func (basic) render(t templates.Template, s Setup) (Text, []string) {
	var notes []string
	if t.Tools.Limited() {
		notes = append(notes, "the tool limit is lost, because this host has none per agent")
	}
	return markdownFile(s, identityLines(t, s), t.Body), notes
}

func (basic) nameFor(t templates.Template) string { return t.Name }

func (basic) nameOf(file File, withinAgents string) (name, dropped string) {
	return cmp.Or(file.Name, stemOf(withinAgents)), ""
}

func (basic) suits(resolver.Model) bool { return false }

func stemOf(file string) string {
	return strings.TrimSuffix(strings.TrimSuffix(path.Base(file), path.Ext(file)), ".agent")
}

// namedAndDescribed is nameOf for a host that drops a file without both.
func namedAndDescribed(file File, withinAgents string) (name, dropped string) {
	switch {
	case file.Name == "":
		return stemOf(withinAgents), "it has no name"
	case !file.Described:
		return file.Name, "it has no description"
	}
	return file.Name, ""
}

// markdownFile puts the effort on the header's first line, where SetEffort would put it.
func markdownFile(s Setup, header, body string) Text {
	effort := ""
	if s.carrier.Channel == InFile && s.Effort.Written != "" {
		effort = s.carrier.Key + ": " + string(s.Effort.Written) + "\n"
	}
	return Text{"---\n" + effort + header + "---\n", body}
}

// identityLines starts a header that is written anew, not kept from the template.
func identityLines(t templates.Template, s Setup) string {
	lines := templates.HeaderLine("name", t.Name) + templates.HeaderLine("description", t.Description)
	if s.Pin != "" {
		lines += templates.HeaderLine("model", string(s.Pin))
	}
	return lines
}
