package hosts

import (
	"fmt"
	"slices"
	"strings"

	"gsd-install/resolver"
	"gsd-install/templates"
)

// NameFor gives the name that the host will know a template's agent by.
func (h *Host) NameFor(t templates.Template) string { return h.dialect.nameFor(t) }

// Reserves says that the host needs the name for an agent of its own.
func (h *Host) Reserves(name string) bool {
	return slices.ContainsFunc(h.reserved, func(reserved string) bool { return strings.EqualFold(reserved, name) })
}

// Refusal says why the host must not be given the template's agent, or gives "". An agent in the host's own format
// is always given: its author meant it to take the name.
func (h *Host) Refusal(t templates.Template) string {
	switch {
	case h.Reserves(t.Name) && !h.owns(resolver.Runtime(t.Format)):
		return fmt.Sprintf("left out, because %s needs that name for an agent of its own; rename the template", h.Title)
	case !h.Layout.Loads(AgentsFolder + "/" + t.FileName + h.Suffix):
		return fmt.Sprintf("left out, because %s loads no file whose name starts so; rename the template", h.Title)
	}
	return ""
}

// Render gives the agent's file, and notes on all that did not carry over.
func (h *Host) Render(t templates.Template, s Setup) (content Text, notes []string) {
	notes = slices.Concat(s.Effort.Notes(), s.Notes)
	content, own := h.render(t, s)
	notes = append(notes, own...)
	if h.NameFor(t) != t.Name {
		notes = append(notes, fmt.Sprintf("%s cannot take the name, so the agent goes by a plainer form of it", h.Title))
	}
	if !h.owns(resolver.Runtime(t.Format)) {
		notes = append(notes, h.lostAbroad(t, s)...)
	}
	return content, notes
}

// Content is Render for a caller that has the notes already.
func (h *Host) Content(t templates.Template, s Setup) Text {
	content, _ := h.render(t, s)
	return content
}

func (h *Host) render(t templates.Template, s Setup) (Text, []string) {
	s.carrier = h.Carrier
	t.Name = h.NameFor(t)
	return h.dialect.render(t, s)
}

// lostAbroad notes what only the template's own host can take.
func (h *Host) lostAbroad(t templates.Template, s Setup) []string {
	notes := slices.Clone(t.Losses)
	if h.ID != resolver.Claude && pointsIntoClaudesFolders(t.Body) {
		notes = append(notes, "the prompt mentions ~/.claude/ or another of Claude Code's folders; it is installed as it is")
	}
	if model := resolver.Model(t.Model); model != "" && !model.IsInherit() && s.Pin == "" {
		notes = append(notes, "the template's model is not carried over, because it is for another host")
	}
	for _, key := range t.OtherKeys() {
		if key != skillsKey || h.ID != copilotID {
			notes = append(notes, fmt.Sprintf("%.60s is not carried over, because it is a key of another host's", key))
		}
	}
	return notes
}

func pointsIntoClaudesFolders(prompt string) bool {
	return slices.ContainsFunc(
		[]string{".claude/", `.claude\`, "CLAUDE_CONFIG_DIR", "CLAUDE_PLUGIN_", "CLAUDE_PROJECT_DIR"},
		func(spelling string) bool { return strings.Contains(prompt, spelling) },
	)
}

// wordJoiner is invisible, and keeps a host from taking the text around it for a placeholder.
const wordJoiner = "\u2060"
