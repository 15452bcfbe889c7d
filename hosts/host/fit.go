package host

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gsd-install/resolver"
)

// A Fit is the result of adapting a requested effort to one host and one model.
type Fit struct {
	// Requested is the level that was asked for.
	Requested resolver.Effort
	// Level is Requested, clamped to the levels that the host accepts.
	Level resolver.Effort
	// Written is the value to write to the host's Carrier. It is empty if nothing is to be written.
	Written resolver.Effort
	// Clamp explains why Level differs from Requested. It is empty if they are equal.
	Clamp string
	// Loss explains why the model will not receive Level. It is empty if the model will.
	Loss string
	// caveat is any other note for the user.
	caveat string
}

// Notes returns what the user should be told. No note names the agent, so that equal notes can be grouped.
func (f Fit) Notes() []string {
	return slices.DeleteFunc([]string{f.Clamp, f.Loss, f.caveat}, func(note string) bool { return note == "" })
}

// Fit adapts an effort to the host and to the model that the agent will run on. model is "" if the agent names none.
func (h *Host) Fit(config *resolver.Config, effort resolver.Effort, model resolver.Model) Fit {
	fit := Fit{Requested: effort, Level: effort}
	if effort == resolver.Inherit {
		return fit
	}
	if h.Carrier.Channel == NoChannel {
		// A runtime without files is one that we know nothing about, so we cannot claim that the effort is lost.
		if h.HasFiles() {
			fit.Loss = fmt.Sprintf("effort is not applied, because %s takes none per agent", h.Title)
		}
		return fit
	}
	if h.lacksNeededModel(model) {
		fit.Loss = h.modelNeededNote()
		return fit
	}

	ladder := h.ladderFor(config, model)
	if ladder != nil && len(ladder) == 0 {
		fit.Loss = "effort is not applied, because " + h.describeLadder(config, model)
		return fit
	}
	fit.Level = ladder.Clamp(effort)
	fit.Written = fit.Level
	switch {
	case ladder == nil:
		fit.caveat = fmt.Sprintf("the levels of the model %q are not known, so the effort is written as it is; "+
			"%s ignores one that the model lacks", model, h.Title)
	case h.Models.isUnsafe(model):
		fit.caveat = fmt.Sprintf("%s is reported to refuse an effort for the model %q; if it does, set inherit",
			h.Title, model)
	}
	if fit.Level != effort {
		fit.Clamp = fmt.Sprintf("%s is clamped to %s, because %s", effort, fit.Level, h.describeLadder(config, model))
	}
	_, fit.Loss = h.levelSent(fit.Level, model)
	return fit
}

// TakesUltra reports whether the host has the word ultra for the model, as a setting at least as high as xhigh.
func (h *Host) TakesUltra(model resolver.Model) bool {
	return h.Models.Strict != nil &&
		h.Models.Strict(resolver.Ultra, cmp.Or(model, h.UsualModel())).Rank() >= resolver.XHigh.Rank()
}

// NoLevelBelowCeiling returns the Fit of an effort that is not written, because the model has no level that low.
func (h *Host) NoLevelBelowCeiling(config *resolver.Config, effort resolver.Effort, model resolver.Model) Fit {
	loss := fmt.Sprintf("effort is not applied, because %s, and each of those is above your ceiling",
		h.describeLadder(config, model))
	return Fit{Requested: effort, Level: effort, Loss: loss}
}

// lacksNeededModel reports whether the host will ignore an agent's effort because the agent names no model.
func (h *Host) lacksNeededModel(model resolver.Model) bool {
	return h.Carrier.NeedsModel && model == ""
}

func (h *Host) modelNeededNote() string {
	return fmt.Sprintf("effort is not applied, because %s takes one only beside a model; give one as provider/id "+
		"with `set AGENT --model`, or with model_profile_overrides.%s.<opus|sonnet|haiku> for an installed agent",
		h.Title, h.ID)
}

// Sent returns the level that the model receives when the host is given level, or "" if the model receives none.
// It does not treat a level that the host would refuse as special; see [RefusesSpawn] for that.
func (h *Host) Sent(level resolver.Effort, model resolver.Model) resolver.Effort {
	if h.Models.Strict != nil {
		if translated := h.Models.Strict(level, cmp.Or(model, h.UsualModel())); translated != "" {
			level = translated
		}
	}
	sent, _ := h.levelSent(level, model)
	return sent
}

// levelSent applies Models.Sends. It returns the level that the model receives, or "" for none, and a note if that
// differs from level.
func (h *Host) levelSent(level resolver.Effort, model resolver.Model) (sent resolver.Effort, loss string) {
	ladder, isLimited := matchLadder(h.Models.Sends, model)
	if !isLimited || level == "" {
		return level, ""
	}
	if len(ladder) == 0 {
		return "", fmt.Sprintf("effort is not applied, because %s sends none to the model %q%s",
			h.Title, model, h.Models.Remedy)
	}
	sent = ladder.Clamp(level)
	if sent == level {
		return level, ""
	}
	return sent, fmt.Sprintf("%s is not applied, because %s sends it as %s to the model %q", level, h.Title, sent, model)
}

// ladderFor returns the levels that may be written for a model: those that the user's config lists for this host, or
// else those that the host accepts. It returns nil if they are not known.
func (h *Host) ladderFor(config *resolver.Config, model resolver.Model) resolver.Ladder {
	if custom := config.HostLevels(h.ID); custom.IsSet() {
		return custom.Value
	}
	return h.Models.accepted(model)
}

// describeLadder returns a clause that lists the levels of ladderFor, and says where they come from.
func (h *Host) describeLadder(config *resolver.Config, model resolver.Model) string {
	ladder := h.ladderFor(config, model)
	levels := cmp.Or(strings.Join(resolver.Strings(ladder), ", "), "no level")
	if custom := config.HostLevels(h.ID); custom.IsSet() {
		return custom.Source.Key + " lists " + levels
	}
	if len(ladder) == 0 || !slices.Equal(ladder, h.Models.DefaultLadder) {
		return fmt.Sprintf("the model %q takes %s", model, levels)
	}
	return h.Title + " takes " + levels
}

// DistinctLevels returns the levels that reach the model unchanged. Escalation climbs these, so that each retry really
// runs at a higher level. A nil result stands for all levels.
func (h *Host) DistinctLevels(config *resolver.Config, model resolver.Model) resolver.Ladder {
	if h.Carrier.Channel == NoChannel || h.lacksNeededModel(model) {
		return nil
	}
	ladder := h.ladderFor(config, model)
	sent, _ := matchLadder(h.Models.Sends, model)
	if len(sent) == 0 {
		return ladder
	}
	isUnsent := func(level resolver.Effort) bool { return !slices.Contains(sent, level) }
	return slices.DeleteFunc(slices.Clone(ladder), isUnsent)
}
