package host

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"gsd-install/resolver"
)

// A Setup is everything that the config decides for one agent on one host. It is the input for rendering the agent's
// file.
type Setup struct {
	// Effort is the agent's effort, fitted to the host and to Model.
	Effort Fit
	// Model is the model that the file will name: the first of Chosen, Pin and Own that is not empty.
	Model resolver.Model
	// Chosen is the model from effort.agent_models, if the host accepts it. Host.RenderFile need not write it: the caller
	// sets it in the rendered file, over any other model.
	Chosen resolver.Model
	// Pin is the first model that the host accepts among those from gsd-core's config keys, such as model_overrides.
	// Host.RenderFile must write it.
	Pin resolver.Model
	// Own is the template's own model, if that is written on this host.
	Own resolver.Model
	// FastWorks reports whether the host has fast mode for this agent's model.
	FastWorks bool
	// Fast reports whether fast mode is to be turned on: the config asks for it, and FastWorks is true.
	Fast bool
	// Notes describe the pins and the fast mode that could not be carried over.
	Notes []string

	// carrier is the host's Carrier, for MarkdownFile. It is set just before Host.RenderFile is called.
	carrier Carrier
}

// AcceptsShared reports whether the host gets a model from a key that serves all hosts. It gets one of the form
// provider/id only if that is the host's own form, or if the host has a gateway.
func (h *Host) AcceptsShared(config *resolver.Config, model resolver.Model) bool {
	if h.AcceptsModel(model) {
		return true
	}
	return h.MaySend != nil && NamesProvider(model) && h.AcceptsModel(ParseModel(model).Name) && config.HasGateway(h.ID)
}

// AcceptsChoice reports whether the host gets a model that the user has chosen for this very host. A gateway can serve
// any name.
func (h *Host) AcceptsChoice(config *resolver.Config, model resolver.Model) bool {
	if h.AcceptsModel(model) {
		return true
	}
	if h.MaySend == nil || model.IsInherit() || strings.ContainsFunc(string(model), unicode.IsSpace) {
		return false
	}
	return h.MaySend(model) || config.HasGateway(h.ID)
}

// ChosenModel returns the agent's model from effort.agent_models. It returns the zero value if there is none, or if the
// host does not accept it.
func ChosenModel(h *Host, config *resolver.Config, agent resolver.Agent) resolver.Sourced[resolver.Model] {
	if chosen := config.AgentModel(agent, h.ID); chosen.IsSet() && h.AcceptsChoice(config, chosen.Value) {
		return chosen
	}
	return resolver.Sourced[resolver.Model]{}
}

// NewSetup returns the agent's Setup, except for Effort, which depends on the model and is left to the caller.
func NewSetup(h *Host, config *resolver.Config, agent resolver.Agent) Setup {
	var s Setup
	for _, pin := range config.Pins(agent, h.ID) {
		if h.AcceptsShared(config, pin.Value) {
			s.Pin = pin.Value
			break
		}
		s.Notes = append(s.Notes, fmt.Sprintf("the model %q is not written, because %s cannot take it", pin.Value, h.Title))
	}
	s.Chosen = ChosenModel(h, config, agent).Value
	s.Own = h.OwnModel(agent)
	s.Model = cmp.Or(s.Chosen, s.Pin, s.Own)
	if h.FastMode != nil {
		s.FastWorks = h.FastMode.WorksWith(s.Model)
	}
	wantsFast := config.FastMode(agent).Value
	s.Fast = wantsFast && s.FastWorks
	if wantsFast && !s.FastWorks {
		s.Notes = append(s.Notes, h.NoFastMode())
	}
	return s
}

// isOwnFormat reports whether a template in this format was written for the host.
func (h *Host) isOwnFormat(format resolver.Runtime) bool {
	return slices.Contains(h.OwnFormats, format)
}

// OwnModel returns the model that the agent's template names, or "" if that model is not written on this host. It is
// written only on the host that the template is for.
func (h *Host) OwnModel(agent resolver.Agent) resolver.Model {
	if !h.isOwnFormat(agent.Format) {
		return ""
	}
	if h.DropsModel != nil && h.DropsModel(agent) {
		return ""
	}
	return agent.Model
}

// A FastMode describes how a host turns fast mode on for a single agent.
type FastMode struct {
	// Key names the key or parameter that turns it on. It is only shown to the user; Host.RenderFile writes the key.
	Key string
	// WorksWith reports whether the host has fast mode for a model, which is "" if the agent names none.
	WorksWith func(model resolver.Model) bool
}

// FastModeKey returns FastMode.Key, and reports whether the host has fast mode per agent.
func (h *Host) FastModeKey() (string, bool) {
	if h.FastMode == nil {
		return "", false
	}
	return h.FastMode.Key, true
}

// NoFastMode returns the note for an agent that should have fast mode but cannot.
func (h *Host) NoFastMode() string {
	if h.FastMode != nil {
		return fmt.Sprintf(
			"fast mode is not applied, because %s has it only for some providers' models, named in the config",
			h.Title,
		)
	}
	return fmt.Sprintf("fast mode is not applied, because %s has none per agent", h.Title)
}
