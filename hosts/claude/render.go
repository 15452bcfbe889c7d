package claude

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
	"gsd-install/templates"
)

func takesName(name string) bool {
	name = norm.NFKC.String(name)
	return !strings.HasPrefix(name, "-") && !strings.Contains(name, ":")
}

func nameFor(t templates.Template) string {
	if t.Format == templates.ClaudeFormat || takesName(t.Name) {
		return t.Name
	}
	return t.FileName
}

func nameOf(file host.File, withinAgents string) (name, dropped string) {
	if !takesName(file.Name) {
		return file.Name, "its name starts with - or holds a colon"
	}
	return host.NamedAndDescribed(file, withinAgents)
}

func render(t templates.Template, s host.Setup) (host.Text, []string) {
	if t.Format != templates.ClaudeFormat {
		return host.MarkdownFile(s, host.IdentityLines(t, s)+toolLines(t.Tools), t.Body), nil
	}
	var notes []string
	if !takesName(t.Name) {
		notes = append(notes,
			"Claude Code will not load the agent, because its name starts with - or holds a colon of some kind; rename it")
	}
	model := s.Pin
	switch {
	case s.Pin != "":
	case isOtherVendors(resolver.Model(t.Model)):
		t = t.WithoutModel()
		notes = append(notes, "the template's model is left out, because it is no id of Claude's")
	case t.ListsModels:
		model = resolver.Model(t.Model)
		notes = append(notes, "the first of the template's models is written, because Claude Code takes only one")
	}
	return host.MarkdownFile(s, t.Header(string(model)), t.Body), notes
}

func toolLines(limit templates.Tools) string {
	lines := ""
	if limit.Listed {
		lines += templates.HeaderList("tools", limit.Allowed)
	}
	if len(limit.Disallowed) > 0 {
		lines += templates.HeaderList("disallowedTools", limit.Disallowed)
	}
	return lines
}

// NoteOnPrompt is for another host, which is given a prompt that may rely on Claude Code's folders.
func NoteOnPrompt(prompt string) string {
	spellings := []string{".claude/", `.claude\`, "CLAUDE_CONFIG_DIR", "CLAUDE_PLUGIN_", "CLAUDE_PROJECT_DIR"}
	for _, spelling := range spellings {
		if strings.Contains(prompt, spelling) {
			return "the prompt mentions ~/.claude/ or another of Claude Code's folders; it is installed as it is"
		}
	}
	return ""
}
