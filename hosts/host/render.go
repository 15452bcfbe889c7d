package host

import (
	"fmt"
	"slices"
	"strings"

	"gsd-install/resolver"
	"gsd-install/templates"
)

// Reserves reports whether the host needs the name, in any letter case, for one of its own agents.
func (h *Host) Reserves(name string) bool {
	return slices.ContainsFunc(h.Reserved, func(reserved string) bool { return strings.EqualFold(reserved, name) })
}

// SkipReason returns the reason why the template must not be installed for the host, or "" if it may be. A template in
// the host's own format may use a reserved name, because its author meant to replace that agent.
func (h *Host) SkipReason(t templates.Template) string {
	switch {
	case h.Reserves(t.Name) && !h.isOwnFormat(resolver.Runtime(t.Format)):
		return fmt.Sprintf("left out, because %s needs that name for an agent of its own; rename the template", h.Title)
	case !h.Layout.Loads(AgentsFolder + "/" + t.FileName + h.Suffix):
		return fmt.Sprintf("left out, because %s loads no file whose name starts so; rename the template", h.Title)
	}
	return ""
}

// Render returns the agent file for a template, and notes on everything that could not be carried over.
func (h *Host) Render(t templates.Template, s Setup) (content Text, notes []string) {
	notes = slices.Concat(s.Effort.Notes(), s.Notes)
	content, renderNotes := h.render(t, s)
	notes = append(notes, renderNotes...)
	if h.NameFor(t) != t.Name {
		notes = append(notes, fmt.Sprintf("%s cannot take the name, so the agent goes by a plainer form of it", h.Title))
	}
	if !h.isOwnFormat(resolver.Runtime(t.Format)) {
		notes = append(notes, h.conversionNotes(t, s)...)
	}
	return content, notes
}

// Content is like Render, but does not collect the notes. It is for a caller that already has them.
func (h *Host) Content(t templates.Template, s Setup) Text {
	content, _ := h.render(t, s)
	return content
}

func (h *Host) render(t templates.Template, s Setup) (Text, []string) {
	s.carrier = h.Carrier
	t.Name = h.NameFor(t)
	return h.RenderFile(t, s)
}

// conversionNotes returns notes on the parts of another host's template that this host cannot use.
func (h *Host) conversionNotes(t templates.Template, s Setup) []string {
	notes := slices.Clone(t.Losses)
	if h.PromptNote != nil {
		if note := h.PromptNote(t.Body); note != "" {
			notes = append(notes, note)
		}
	}
	namesModel := t.Model != "" && !resolver.Model(t.Model).IsInherit()
	isReplaced := s.Pin != "" || s.Chosen != ""
	if namesModel && !isReplaced {
		notes = append(notes, "the template's model is not carried over, because it is for another host")
	}
	for _, key := range t.OtherKeys() {
		if !slices.Contains(h.CarriedKeys, key) {
			notes = append(notes, fmt.Sprintf("%.60s is not carried over, because it is a key of another host's", key))
		}
	}
	return notes
}

// WordJoiner is an invisible character. Inserting it into text that looks like one of a host's placeholders keeps the
// host from expanding that text.
const WordJoiner = "\u2060"
