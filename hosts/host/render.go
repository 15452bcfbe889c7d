package host

import (
	"fmt"
	"slices"
	"strings"

	"gsd-install/resolver"
	"gsd-install/templates"
)

// Reserves says that the host needs the name for an agent of its own.
func (h *Host) Reserves(name string) bool {
	return slices.ContainsFunc(h.Reserved, func(reserved string) bool { return strings.EqualFold(reserved, name) })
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
		notes = append(notes, h.conversionNotes(t, s)...)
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
	return h.RenderFile(t, s)
}

// conversionNotes notes what only the template's own host can take.
func (h *Host) conversionNotes(t templates.Template, s Setup) []string {
	notes := slices.Clone(t.Losses)
	if h.PromptNote != nil {
		if note := h.PromptNote(t.Body); note != "" {
			notes = append(notes, note)
		}
	}
	if model := resolver.Model(t.Model); model != "" && !model.IsInherit() && s.Pin == "" && s.Chosen == "" {
		notes = append(notes, "the template's model is not carried over, because it is for another host")
	}
	for _, key := range t.OtherKeys() {
		if !slices.Contains(h.CarriedKeys, key) {
			notes = append(notes, fmt.Sprintf("%.60s is not carried over, because it is a key of another host's", key))
		}
	}
	return notes
}

// WordJoiner is invisible, and keeps a host from taking the text around it for a placeholder.
const WordJoiner = "\u2060"
