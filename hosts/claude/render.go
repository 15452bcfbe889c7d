package claude

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// isValidName reports whether Claude Code loads an agent with this name. It rejects a leading hyphen and any colon,
// including a full-width one.
func isValidName(name string) bool {
	name = norm.NFKC.String(name)
	return !strings.HasPrefix(name, "-") && !strings.Contains(name, ":")
}

// nameFor returns the template's name, or its file name if the template was written for another host and Claude Code
// would reject the name.
func nameFor(t templates.Template) string {
	if t.Format == templates.ClaudeFormat || isValidName(t.Name) {
		return t.Name
	}
	return t.FileName
}

func readName(file host.File, withinAgents string) (name, dropped string) {
	if !isValidName(file.Name) {
		return file.Name, "its name starts with - or holds a colon"
	}
	return host.NamedAndDescribed(file, withinAgents)
}

// render returns the agent's file, and notes on what did not carry over. A template in Claude Code's own format keeps
// its header.
func render(t templates.Template, s host.Setup) (host.Text, []string) {
	if t.Format != templates.ClaudeFormat {
		return host.MarkdownFile(s, host.IdentityLines(t, s)+toolLines(t.Tools), t.Body), nil
	}
	var notes []string
	if !isValidName(t.Name) {
		notes = append(notes,
			"Claude Code will not load the agent, because its name starts with - or holds a colon of some kind; rename it")
	}
	if s.Pin != "" {
		return host.MarkdownFile(s, t.Header(string(s.Pin)), t.Body), notes
	}
	model := "" // keeps the model that the header has
	switch {
	case isOtherVendorModel(resolver.Model(t.Model)):
		t = t.WithoutModel()
		notes = append(notes, "the template's model is left out, because it is no id of Claude's")
	case t.ListsModels:
		model = t.Model
		notes = append(notes, "the first of the template's models is written, because Claude Code takes only one")
	}
	return host.MarkdownFile(s, t.Header(model), t.Body), notes
}

// toolLines returns the header lines that express a tool limit.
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

// NoteOnPrompt returns a note if the prompt mentions one of Claude Code's folders, and "" otherwise. The other hosts
// use it, because such a prompt may not work on them.
func NoteOnPrompt(prompt string) string {
	spellings := []string{".claude/", `.claude\`, "CLAUDE_CONFIG_DIR", "CLAUDE_PLUGIN_", "CLAUDE_PROJECT_DIR"}
	for _, spelling := range spellings {
		if strings.Contains(prompt, spelling) {
			return "the prompt mentions ~/.claude/ or another of Claude Code's folders; it is installed as it is"
		}
	}
	return ""
}
