package host

import (
	"cmp"
	"fmt"
	"slices"

	"gsd-install/resolver"
)

// A Setup is all that the config decides for one agent on one host.
type Setup struct {
	Effort Fit
	// Pin is the model that the user asked to have written, if one suits.
	Pin resolver.Model
	// Model is what the file will name: the chosen one, else the pin, else the template's on its own host.
	Model resolver.Model
	// Own is the template's model, if that is written on this host.
	Own resolver.Model
	// Chosen is the model of effort.agent_models. It is set in the rendered file, over any other.
	Chosen resolver.Model
	// FastWorks says that this agent can be given fast mode; Fast, that it is.
	FastWorks, Fast bool
	// Notes are about pins and fast mode that could not be carried over.
	Notes []string

	carrier Carrier
}

// ChosenModel gives the agent's model from effort.agent_models, if the host can take it.
func ChosenModel(h *Host, config *resolver.Config, agent resolver.Agent) resolver.Sourced[resolver.Model] {
	if chosen := config.AgentModel(agent, h.ID); chosen.IsSet() && h.AcceptsModel(chosen.Value) {
		return chosen
	}
	return resolver.Sourced[resolver.Model]{}
}

// NewSetup gives a Setup with all but its effort.
func NewSetup(h *Host, config *resolver.Config, agent resolver.Agent) Setup {
	var s Setup
	for _, pin := range config.Pins(agent, h.ID) {
		if h.AcceptsModel(pin.Value) {
			s.Pin = pin.Value
			break
		}
		s.Notes = append(s.Notes, fmt.Sprintf("the model %q is not written, because %s cannot take it", pin.Value, h.Title))
	}
	s.Chosen = ChosenModel(h, config, agent).Value
	s.Own = h.OwnModel(agent)
	s.Model = cmp.Or(s.Chosen, s.Pin, s.Own)
	if fast := h.FastMode; fast != nil {
		s.FastWorks = fast.WorksWith(s.Model)
	}
	wantsFast := config.FastMode(agent).Value
	s.Fast = wantsFast && s.FastWorks
	if wantsFast && !s.FastWorks {
		s.Notes = append(s.Notes, h.NoFastMode())
	}
	return s
}

// owns says that the format is the host's own.
func (h *Host) owns(format resolver.Runtime) bool { return slices.Contains(h.OwnFormats, format) }

// OwnModel gives the template's model if that is written on this host, which only its own host does.
func (h *Host) OwnModel(agent resolver.Agent) resolver.Model {
	if !h.owns(agent.Format) || h.DropsModel != nil && h.DropsModel(agent) {
		return ""
	}
	return agent.Model
}

// A FastMode is a host's fast mode per agent.
type FastMode struct {
	// Key turns it on.
	Key       string
	WorksWith func(model resolver.Model) bool
}

// FastModeKey names what turns fast mode on for one agent, if anything does.
func (h *Host) FastModeKey() (string, bool) {
	if fast := h.FastMode; fast != nil {
		return fast.Key, true
	}
	return "", false
}

// NoFastMode is the note for an agent that wants fast mode and cannot have it.
func (h *Host) NoFastMode() string {
	if _, ok := h.FastModeKey(); ok {
		return fmt.Sprintf(
			"fast mode is not applied, because %s has it only for some providers' models, named in the config",
			h.Title,
		)
	}
	return fmt.Sprintf("fast mode is not applied, because %s has none per agent", h.Title)
}
