package host

import (
	"cmp"
	"fmt"
	"slices"

	"gsd-install/resolver"
)

// A Request is a prediction of the effort that the host will send to the model for a spawn.
type Request struct {
	// Effort is the level that is sent. If it is empty, Fallback.Follows tells what the agent runs at.
	Effort resolver.Effort
	// Override is the setting that made Effort differ from the spawn's effort, if one did.
	Override resolver.Source
	// Loss explains why the host, or the agent's own model, cannot take the spawn's effort. It is empty if they can.
	Loss string
	// Unknown is why the request cannot be predicted, and what would settle it. It is empty if it can.
	Unknown string
	// Fallback is what decided the level, if the agent has no effort of its own or the host ignores that effort.
	Fallback Fallback
}

// Request predicts the effort that the host will send for a spawn. It applies, in order, the host's fallback for an
// agent with no usable effort, the settings that override an effort, and the limits of the model.
func (s Settings) Request(config *resolver.Config, spawn Spawn) Request {
	if why := s.WhyUnpredictable(spawn); why != "" {
		return Request{Unknown: why, Fallback: Fallback{Follows: Unknown}}
	}
	modelSetting := s.Rules.Model(spawn).Source
	spawn.Model = s.Model(spawn)
	h := s.HostFor(spawn.Model)
	if h.Models.Refusal != "" {
		return Request{Loss: h.Models.Refusal}
	}
	if h.Models.Unknown != "" {
		return Request{Unknown: h.Models.Unknown, Fallback: Fallback{Follows: Unknown}}
	}

	if spawn.Effort == NoLevel && !s.ForcesEffort(spawn) {
		why := "its effort is a number, for which " + h.Title + " sends no level unless a setting caps it; name a level"
		return Request{Unknown: why, Fallback: Fallback{Follows: Unknown}}
	}
	request := Request{Loss: h.whyIgnored(config, spawn)}
	if spawn.Effort == "" || request.Loss != "" {
		request.Fallback = s.fallback(spawn)
		spawn.Effort = request.Fallback.Level
	}
	request.Effort = spawn.Effort

	if forced := s.Rules.Effort(spawn); forced.IsSet() && forced.Value != request.Effort {
		request = Request{Effort: forced.Value, Override: forced.Source, Fallback: Fallback{Follows: ModelsDefault}}
	}

	if h.Models.Strict != nil && request.Effort != "" {
		model := cmp.Or(spawn.Model, h.UsualModel())
		request.Effort = h.Models.Strict(request.Effort, model)
		if request.Effort == "" {
			const refusal = "%s refuses to spawn it, because the model %q lacks the level %.40q"
			return Request{Loss: fmt.Sprintf(refusal, h.Title, model, spawn.Effort)}
		}
	}

	// If the model gets less than the agent's own level, blame the setting that chose the model, or else the model.
	sent, loss := h.levelSent(request.Effort, spawn.Model)
	isOwnLevel := !request.Override.IsSet() && request.Fallback.Level == ""
	if loss != "" && isOwnLevel {
		if modelSetting.IsSet() {
			request.Override = modelSetting
		} else {
			request.Loss = loss
		}
	}
	request.Effort = sent

	if sent != "" {
		request.Fallback.Follows = ""
	} else if h.sendsNoEffortTo(spawn.Model) {
		request.Fallback.Follows = Nothing
	}
	return request
}

// sendsNoEffortTo reports whether the model gets no effort at all. Any level would do as the test.
func (h *Host) sendsNoEffortTo(model resolver.Model) bool {
	sent, _ := h.levelSent(resolver.High, model)
	return sent == ""
}

func (s Settings) fallback(spawn Spawn) Fallback {
	if s.Fallback == nil {
		return Fallback{Follows: TheSession}
	}
	return s.Fallback(spawn)
}

// whyIgnored returns the reason why the host ignores the effort in an agent's file, or "" if it does not.
func (h *Host) whyIgnored(config *resolver.Config, spawn Spawn) string {
	if spawn.Effort == "" || spawn.Live {
		return ""
	}
	if h.lacksNeededModel(spawn.Model) {
		return h.modelNeededNote()
	}
	ladder := h.ladderFor(config, spawn.Model)
	isOffLadder := ladder != nil && !slices.Contains(ladder, spawn.Effort)
	if h.Models.IgnoresOthers && isOffLadder {
		return fmt.Sprintf("%.40s is not applied, because %s", spawn.Effort, h.describeLadder(config, spawn.Model))
	}
	return ""
}

// RefusesSpawn reports whether the host would refuse to start the spawn, because the spawn's model lacks its level.
func RefusesSpawn(h *Host, spawn Spawn) bool {
	if h.Models.Strict == nil || spawn.Effort == "" {
		return false
	}
	return h.Models.Strict(spawn.Effort, spawn.Model) == ""
}
