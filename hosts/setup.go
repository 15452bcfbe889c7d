package hosts

import (
	"fmt"
	"slices"
	"strings"

	"gsd-install/resolver"
	"gsd-install/templates"
)

// A Fit is how a universal effort lands on one host and model.
type Fit struct {
	Requested resolver.Effort
	// Level is Requested, clamped to what the host accepts.
	Level resolver.Effort
	// Written is the value of the file's effort key, or "" for no key.
	Written resolver.Effort
	// Clamp says why Level is not Requested.
	Clamp string
	// Loss says why the model will not get Level.
	Loss string
	// caveat is anything else worth a note.
	caveat string
}

// Notes gives what a user should be told. They never name the agent, so that they can be grouped.
func (f Fit) Notes() []string {
	return slices.DeleteFunc([]string{f.Clamp, f.Loss, f.caveat}, func(note string) bool { return note == "" })
}

// Fit clamps an effort for the model that the agent will run on, which may be "".
func (h *Host) Fit(config *resolver.Config, effort resolver.Effort, model resolver.Model) Fit {
	fit := Fit{Requested: effort, Level: effort}
	switch {
	case effort == resolver.Inherit || h.Param == "":
		return fit
	case h.needsPin && model == "":
		fit.Loss = fmt.Sprintf("effort is not applied, because %s takes one only beside a model; "+
			"pin one as provider/id with model_profile_overrides.%s.<opus|sonnet|haiku> or model_overrides.<agent>", h.Title, h.ID)
		return fit
	}
	ladder, owner := h.accepts(config, model)
	fit.Level = ladder.Clamp(effort)
	fit.Written = fit.Level
	if ladder == nil {
		fit.caveat = fmt.Sprintf("the levels of the model %q are not known, so the effort is written as it is; %s ignores one that the model lacks", model, h.Title)
	}
	if fit.Level != effort {
		fit.Clamp = fmt.Sprintf("%s is clamped to %s, because %s", effort, fit.Level, owner)
	}
	switch sent, limited := h.reaching(model); {
	case limited && len(sent) == 0:
		fit.Loss = fmt.Sprintf("effort is not applied, because %s sends none to the model %q", h.Title, model)
	case limited && sent.Clamp(fit.Level) != fit.Level:
		fit.Loss = fmt.Sprintf("%s is not applied, because %s sends it as %s to the model %q", fit.Level, h.Title, sent.Clamp(fit.Level), model)
	}
	return fit
}

// accepts gives the ladder in force, and a clause that says whose it is.
func (h *Host) accepts(config *resolver.Config, model resolver.Model) (resolver.Ladder, string) {
	if custom := config.HostLevels(h.ID); custom.IsSet() {
		return custom.Value, custom.Source.Key + " lists " + listLevels(custom.Value)
	}
	ladder, owner := h.ladder(model), h.Title
	if !slices.Equal(ladder, h.ladder("")) {
		owner = fmt.Sprintf("the model %q", model)
	}
	return ladder, owner + " takes " + listLevels(ladder)
}

func listLevels(ladder resolver.Ladder) string { return strings.Join(resolver.Strings(ladder), ", ") }

func (h *Host) reaching(model resolver.Model) (resolver.Ladder, bool) {
	if h.sends == nil {
		return nil, false
	}
	return h.sends(model)
}

// Rungs gives the levels that the model can tell apart, for escalation to climb. Nil is all of them.
func (h *Host) Rungs(config *resolver.Config, model resolver.Model) resolver.Ladder {
	if h.Param == "" || h.needsPin && model == "" {
		return nil
	}
	ladder, _ := h.accepts(config, model)
	if sent, _ := h.reaching(model); len(sent) > 0 {
		return slices.DeleteFunc(slices.Clone(ladder), func(level resolver.Effort) bool { return !slices.Contains(sent, level) })
	}
	return ladder
}

// Suits says that the host can be given this model.
func (h *Host) Suits(model resolver.Model) bool { return h.suits != nil && h.suits(model) }

// A Setup is all that the config decides for one agent on one host.
type Setup struct {
	Effort Fit
	// Pin is the model that the user asked to have written, if one suits.
	Pin resolver.Model
	// Model is what the file will name: the pin, else the template's on its own host.
	Model resolver.Model
	// FastWorks says that this agent can be given fast mode; Fast, that it is.
	FastWorks, Fast bool
	// Notes are about pins and fast mode that could not be carried over.
	Notes []string
}

// Setup resolves an agent for the host.
func (h *Host) Setup(config *resolver.Config, agent resolver.Agent) Setup {
	var s Setup
	for _, pin := range config.Pins(agent, h.ID) {
		if h.Suits(pin.Value) {
			s.Pin = pin.Value
			break
		}
		s.Notes = append(s.Notes, fmt.Sprintf("the model %q is not pinned, because %s cannot take it", pin.Value, h.Title))
	}
	if s.Model = s.Pin; s.Model == "" && h.ownTemplates {
		s.Model = agent.Model
	}
	s.Effort = h.Fit(config, config.Effort(agent).Value, s.Model)
	s.FastWorks = h.fastMode != nil && h.fastMode(s.Model)
	if config.FastMode(agent).Value {
		if s.Fast = s.FastWorks; !s.Fast {
			s.Notes = append(s.Notes, h.NoFastMode())
		}
	}
	return s
}

// NoFastMode is the note for an agent that wants fast mode and cannot have it.
func (h *Host) NoFastMode() string {
	if h.fastMode != nil {
		return fmt.Sprintf("fast mode is not applied, because %s has it only beside a pinned model of some providers", h.Title)
	}
	return fmt.Sprintf("fast mode is not applied, because %s has none per agent", h.Title)
}

// Render gives the agent's file, and notes on all that did not carry over.
func (h *Host) Render(t templates.Template, s Setup) (content Text, notes []string) {
	content, notes = h.render(t, s)
	notes = slices.Concat(s.Effort.Notes(), s.Notes, notes)
	if h.ownTemplates {
		return content, notes
	}
	if strings.Contains(t.Body, "~/.claude/") {
		notes = append(notes, "the prompt mentions ~/.claude/, which is Claude Code's folder; it is installed as it is")
	}
	for _, key := range []string{"hooks", "mcpServers", "skills", "permissionMode", "maxTurns", "memory", "isolation", "background", "initialPrompt"} {
		if t.Has(key) {
			notes = append(notes, key+" is not carried over, because only Claude Code reads it")
		}
	}
	return content, notes
}
