package host

import (
	"cmp"
	"fmt"
	"slices"

	"gsd-install/resolver"
)

// A Request is what the host will send for a spawn.
type Request struct {
	Effort resolver.Effort // empty for the session's, or for none
	// Override is the setting that made Effort differ from the spawn's, if one did.
	Override resolver.Source
	// Loss says why the host, or the agent's own model, cannot take the spawn's effort.
	Loss string
	// Fallback is what decided the effort of an agent that has none of its own.
	Fallback Fallback
}

// Model gives the model that a spawn will run on, or "" if only the session knows.
func (s Settings) Model(spawn Spawn) resolver.Model {
	if chosen := s.Rules.Model(spawn); chosen.IsSet() {
		return chosen.Value
	}
	if spawn.Model.IsInherit() {
		return ""
	}
	return spawn.Model
}

// ForcesEffort says that the user's settings give the spawn one level whatever its own, which live then leaves as it is.
func (s Settings) ForcesEffort(spawn Spawn) bool {
	spawn.Effort = resolver.Minimal // no cap lies below it
	return s.Rules.Effort(spawn).IsSet()
}

// Request follows a spawn through the host's settings and its model.
func (s Settings) Request(config *resolver.Config, spawn Spawn) Request {
	h, rules := s.host, s.Rules
	modelSetting := rules.Model(spawn).Source
	spawn.Model = s.Model(spawn)
	request := Request{Loss: h.whyIgnored(config, spawn)}
	if spawn.Effort == "" || request.Loss != "" {
		request.Fallback = s.fallback(spawn)
		spawn.Effort = request.Fallback.Level
	}
	request.Effort = spawn.Effort
	if forced := rules.Effort(spawn); forced.IsSet() && forced.Value != request.Effort {
		request = Request{Effort: forced.Value, Override: forced.Source, Fallback: Fallback{Follows: ModelsDefault}}
	}
	if strict := h.Models.Strict; strict != nil && request.Effort != "" {
		model := cmp.Or(spawn.Model, h.UsualModel())
		if request.Effort = strict(request.Effort, model); request.Effort == "" {
			return Request{
				Loss: fmt.Sprintf(
					"%s refuses to spawn it, because the model %q lacks the level %.40q",
					h.Title,
					model,
					spawn.Effort,
				),
			}
		}
	}
	sent, loss := h.sent(request.Effort, spawn.Model)
	switch {
	case loss == "" || request.Override.IsSet() || request.Fallback.Level != "":
	case modelSetting.IsSet():
		request.Override = modelSetting
	default:
		request.Loss = loss
	}
	request.Effort = sent
	switch {
	case sent != "":
		request.Fallback.Follows = ""
	case h.Sent(resolver.High, spawn.Model) == "":
		request.Fallback.Follows = Nothing
	}
	return request
}

func (s Settings) fallback(spawn Spawn) Fallback {
	if s.Fallback == nil {
		return Fallback{Follows: TheSession}
	}
	return s.Fallback(spawn)
}

// whyIgnored says why the host reads the effort in an agent's file as none.
func (h *Host) whyIgnored(config *resolver.Config, spawn Spawn) string {
	ladder := h.accepts(config, spawn.Model)
	switch {
	case spawn.Effort == "" || spawn.Live:
		return ""
	case h.Carrier.NeedsPin && spawn.Model == "":
		return h.needsPin()
	case h.Models.IgnoresOthers && ladder != nil && !slices.Contains(ladder, spawn.Effort):
		return fmt.Sprintf("%.40s is not applied, because %s", spawn.Effort, h.describeLadder(config, spawn.Model))
	}
	return ""
}
