package host

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"gopkg.in/yaml.v3"

	"gsd-install/internal/sieve"
	"gsd-install/internal/text"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// renderPlainly writes a name, a description and a prompt.
func renderPlainly(t templates.Template, s Setup) (Text, []string) {
	var notes []string
	if t.Tools.Limited() {
		notes = append(notes, "the tool limit is lost, because this host has none per agent")
	}
	return MarkdownFile(s, IdentityLines(t, s), t.Body), notes
}

func namedOrStem(file File, withinAgents string) (name, dropped string) {
	return cmp.Or(file.Name, StemOf(withinAgents)), ""
}

// StemOf gives a file's name without its folder and its suffix.
func StemOf(file string) string {
	return strings.TrimSuffix(strings.TrimSuffix(path.Base(file), path.Ext(file)), ".agent")
}

// NamedAndDescribed is Host.ReadName for a host that drops a file without both.
func NamedAndDescribed(file File, withinAgents string) (name, dropped string) {
	switch {
	case file.Name == "":
		return StemOf(withinAgents), "it has no name"
	case !file.Described:
		return file.Name, "it has no description"
	}
	return file.Name, ""
}

// MarkdownFile puts the effort on the header's first line, where SetEffort would put it.
func MarkdownFile(s Setup, header, body string) Text {
	effort := ""
	if s.carrier.Channel == InFile && s.Effort.Written != "" {
		effort = s.carrier.Key + ": " + string(s.Effort.Written) + "\n"
	}
	return Text{"---\n" + effort + header + "---\n", body}
}

// IdentityLines starts a header that is written anew, not kept from the template.
func IdentityLines(t templates.Template, s Setup) string {
	lines := templates.HeaderLine("name", t.Name) + templates.HeaderLine("description", t.Description)
	if s.Pin != "" {
		lines += templates.HeaderLine("model", string(s.Pin))
	}
	return lines
}

// Markdown is YAML frontmatter and then the prompt.
type Markdown struct {
	// Inspect reads the keys that only one host has. It may be nil.
	Inspect func(document templates.Document, into *File)
}

// Read is Format's.
func (m Markdown) Read(content, effortKey string) (File, error) {
	document, err := templates.ReadDocument(content)
	if err != nil {
		return File{}, err
	}
	var file File
	description, _ := document.Get("description")
	file.Described = description != "" || document.Fault != nil
	model, _ := document.Get("model")
	file.Model = resolver.Model(model)
	file.Name, _ = document.Get("name")
	file.Tier, _ = document.Get("routing_tier")
	file.Effort, file.HasEffort = document.Get(effortKey)
	switch {
	case !strings.HasPrefix(text.TrimBOM(content), "---"):
		file.Fault = errors.New("the header does not start on the first line")
	case document.Fault != nil:
		file.Fault = fmt.Errorf("the header is not valid YAML (%w)", document.Fault)
	}
	if m.Inspect != nil {
		m.Inspect(document, &file)
	}
	return file, nil
}

// Set is Format's.
func (Markdown) Set(content, key, word string) (string, error) {
	document, err := templates.ReadDocument(content)
	if err != nil {
		return "", err
	}
	return document.Set(key, word)
}

// Rebuild is Format's.
func (Markdown) Rebuild(content string, allowed sieve.AgentRules) (string, []string, error) {
	document, err := templates.ReadDocument(content)
	if err != nil {
		return "", nil, err
	}
	opening, header, body := document.Sections()
	ending := "---\n" + sieve.Prompt(body)
	var decoded sieve.Object
	// A host may end the header at any ---, even within a value.
	if isSound := yaml.Unmarshal([]byte(header), &decoded) == nil; !isSound || strings.Contains(header, "---") {
		return opening + allowed.BrokenHeader(header) + ending, nil, nil
	}
	kept, leftOut := allowed.Header(decoded)
	encoded, err := yaml.Marshal(kept)
	return opening + string(encoded) + ending, leftOut, err
}
