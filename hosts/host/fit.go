package host

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gsd-install/resolver"
)

// A Fit is how a universal effort lands on one host and model.
type Fit struct {
	Requested resolver.Effort
	// Level is Requested, clamped to what the host accepts.
	Level resolver.Effort
	// Written is the value that the host's Carrier gets, or "" for none.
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
	case effort == resolver.Inherit || h.Carrier.Channel == NoChannel && !h.HasFiles():
		return fit
	case h.Carrier.Channel == NoChannel:
		fit.Loss = fmt.Sprintf("effort is not applied, because %s takes none per agent", h.Title)
		return fit
	case h.Carrier.NeedsPin && model == "":
		fit.Loss = h.needsPin()
		return fit
	}
	ladder := h.accepts(config, model)
	fit.Level = ladder.Clamp(effort)
	fit.Written = fit.Level
	switch {
	case ladder == nil:
		fit.caveat = fmt.Sprintf("the levels of the model %q are not known, so the effort is written as it is; "+
			"%s ignores one that the model lacks", model, h.Title)
	case FitsModel(h.Models.Unsafe, model):
		fit.caveat = fmt.Sprintf("%s is reported to refuse an effort for the model %q; if it does, set inherit",
			h.Title, model)
	}
	if fit.Level != effort {
		fit.Clamp = fmt.Sprintf("%s is clamped to %s, because %s", effort, fit.Level, h.describeLadder(config, model))
	}
	_, fit.Loss = h.sent(fit.Level, model)
	return fit
}

func (h *Host) needsPin() string {
	return fmt.Sprintf("effort is not applied, because %s takes one only beside a model; give one as provider/id "+
		"with `set AGENT --model`, or with model_profile_overrides.%s.<opus|sonnet|haiku>", h.Title, h.ID)
}

// Sent gives the level that reaches the model when the host is given this one: "" for none.
func (h *Host) Sent(level resolver.Effort, model resolver.Model) resolver.Effort {
	if strict := h.Models.Strict; strict != nil {
		level = cmp.Or(strict(level, cmp.Or(model, h.UsualModel())), level)
	}
	sent, _ := h.sent(level, model)
	return sent
}

// sent gives the level that reaches the model, "" for none, and why that is not the level given.
func (h *Host) sent(level resolver.Effort, model resolver.Model) (resolver.Effort, string) {
	ladder, isLimited := ladderOf(h.Models.Sends, model)
	switch {
	case !isLimited || level == "":
		return level, ""
	case len(ladder) == 0:
		return "", fmt.Sprintf("effort is not applied, because %s sends none to the model %q", h.Title, model)
	case ladder.Clamp(level) != level:
		return ladder.Clamp(level), fmt.Sprintf("%s is not applied, because %s sends it as %s to the model %q",
			level, h.Title, ladder.Clamp(level), model)
	}
	return level, ""
}

// accepts gives the ladder in force.
func (h *Host) accepts(config *resolver.Config, model resolver.Model) resolver.Ladder {
	if custom := config.HostLevels(h.ID); custom.IsSet() {
		return custom.Value
	}
	return h.Models.accepted(model)
}

// describeLadder gives a clause that names the ladder in force.
func (h *Host) describeLadder(config *resolver.Config, model resolver.Model) string {
	ladder := h.accepts(config, model)
	levels := strings.Join(resolver.Strings(ladder), ", ")
	switch custom := config.HostLevels(h.ID); {
	case custom.IsSet():
		return custom.Source.Key + " lists " + levels
	case !slices.Equal(ladder, h.Models.Ladder):
		return fmt.Sprintf("the model %q takes %s", model, levels)
	}
	return h.Title + " takes " + levels
}

// DistinctLevels gives the levels that the model can tell apart, for escalation to climb. Nil is all of them.
func (h *Host) DistinctLevels(config *resolver.Config, model resolver.Model) resolver.Ladder {
	if h.Carrier.Channel == NoChannel || h.Carrier.NeedsPin && model == "" {
		return nil
	}
	ladder := h.accepts(config, model)
	if sent, _ := ladderOf(h.Models.Sends, model); len(sent) > 0 {
		isUnsent := func(level resolver.Effort) bool { return !slices.Contains(sent, level) }
		return slices.DeleteFunc(slices.Clone(ladder), isUnsent)
	}
	return ladder
}

// NoLevelBelowCeiling returns the Fit of an effort that is not written, because the model has no level that low.
func (h *Host) NoLevelBelowCeiling(config *resolver.Config, effort resolver.Effort, model resolver.Model) Fit {
	loss := fmt.Sprintf("effort is not applied, because %s, and each of those is above your ceiling",
		h.describeLadder(config, model))
	return Fit{Requested: effort, Level: effort, Loss: loss}
}
