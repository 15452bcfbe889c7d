package host

import (
	"testing"

	"gsd-install/resolver"
)

const (
	customLevels = `{"effort": {"host_levels": {"toy": ["minimal", "xhigh"]}}}`
	modelNeeded  = "effort is not applied, because Toy takes one only beside a model; give one as provider/id " +
		"with `set AGENT --model`, or with model_profile_overrides.toy.<opus|sonnet|haiku> for an installed agent"
	sentAsMedium = `high is not applied, because Toy sends it as medium to the model "old"`
	noneSent     = `effort is not applied, because Toy sends none to the model "tiny"`
)

func TestALevelIsFittedToTheHostAndTheModel(t *testing.T) {
	ruled := toy(hasModelRules)
	risky := toy(func(h *Host) { h.Models.Unsafe = []string{"risky*"} })
	for name, c := range map[string]struct {
		host   *Host
		config string
		effort resolver.Effort
		model  resolver.Model
		want   Fit
	}{
		"an accepted level":  {host: toy(), effort: "medium", want: Fit{Level: "medium", Written: "medium"}},
		"inherit":            {host: toy(), effort: "inherit", want: Fit{Level: "inherit"}},
		"inherit is no loss": {host: toy(takesNoEffort), effort: "inherit", want: Fit{Level: "inherit"}},
		"above the ladder": {host: toy(), effort: "max", want: Fit{
			Level: "high", Written: "high", Clamp: "max is clamped to high, because Toy takes low, medium, high",
		}},
		"below the ladder": {host: toy(), effort: "minimal", want: Fit{
			Level: "low", Written: "low", Clamp: "minimal is clamped to low, because Toy takes low, medium, high",
		}},
		"a host that takes no effort": {host: toy(takesNoEffort), effort: "max", want: Fit{
			Level: "max", Loss: "effort is not applied, because Toy takes none per agent",
		}},
		"an unknown runtime":        {host: toy(takesNoEffort, hasNoFiles), effort: "max", want: Fit{Level: "max"}},
		"an API":                    {host: toy(hasNoFiles), effort: "low", want: Fit{Level: "low", Written: "low"}},
		"a needed model is missing": {host: toy(needsModel), effort: "max", want: Fit{Level: "max", Loss: modelNeeded}},
		"a needed model is there": {
			host: toy(needsModel), effort: "low", model: "m", want: Fit{Level: "low", Written: "low"},
		},
		"the first matching rule wins": {host: ruled, effort: "max", model: "BIG-2", want: Fit{Level: "max", Written: "max"}},
		"a gap in the model's ladder": {host: ruled, effort: "medium", model: "big", want: Fit{
			Level: "low", Written: "low", Clamp: `medium is clamped to low, because the model "big" takes low, high, max`,
		}},
		"no rule matches a missing model": {
			host:   toy(func(h *Host) { h.Models.Accepts = []ModelRule{Rule("*", ladder("max"))} }),
			effort: "low",
			want:   Fit{Level: "low", Written: "low"},
		},
		"the user's levels beat a rule": {host: ruled, config: customLevels, effort: "max", model: "big", want: Fit{
			Level:   "xhigh",
			Written: "xhigh",
			Clamp:   "max is clamped to xhigh, because effort.host_levels.toy lists minimal, xhigh",
		}},
		"sent unchanged": {host: ruled, effort: "low", model: "old", want: Fit{Level: "low", Written: "low"}},
		"clamped and then sent lower": {host: ruled, effort: "max", model: "old", want: Fit{
			Level:   "high",
			Written: "high",
			Clamp:   "max is clamped to high, because Toy takes low, medium, high",
			Loss:    sentAsMedium,
		}},
		"not sent": {host: ruled, effort: "low", model: "tiny", want: Fit{Level: "low", Written: "low", Loss: noneSent}},
		"unknown levels": {host: toy(knowsNoLevels), effort: "max", model: "m", want: Fit{
			Level: "max", Written: "max", caveat: `the levels of the model "m" are not known, so the effort is written ` +
				"as it is; Toy ignores one that the model lacks",
		}},
		"an unsafe model": {host: risky, effort: "low", model: "risky-1", want: Fit{
			Level: "low", Written: "low", caveat: `Toy is reported to refuse an effort for the model "risky-1"; ` +
				"if it does, set inherit",
		}},
	} {
		c.want.Requested = c.effort
		equal(t, name, c.host.Fit(configOf(t, c.config), c.effort, c.model), c.want)
	}
}

func TestAFitsNotesLeaveOutTheEmptyOnes(t *testing.T) {
	equal(t, "all", Fit{Clamp: "a", Loss: "b", caveat: "c"}.Notes(), []string{"a", "b", "c"})
	equal(t, "one", Fit{Loss: "b"}.Notes(), []string{"b"})
	equal(t, "none", len(Fit{}.Notes()), 0)
}

func TestNothingIsWrittenIfEveryLevelIsAboveTheCeiling(t *testing.T) {
	equal(t, "fit", toy().NoLevelBelowCeiling(configOf(t, ""), "minimal", ""), Fit{
		Requested: "minimal",
		Level:     "minimal",
		Loss:      "effort is not applied, because Toy takes low, medium, high, and each of those is above your ceiling",
	})
}

func TestSentIsTheLevelThatTheModelReceives(t *testing.T) {
	h := toy(hasModelRules, isStrict)
	for name, c := range map[string]struct {
		level resolver.Effort
		model resolver.Model
		want  resolver.Effort
	}{
		"no limit":                    {"high", "m", "high"},
		"a lower level":               {"high", "old", "medium"},
		"no level at all":             {"high", "tiny", ""},
		"no effort stays none":        {"", "old", ""},
		"translated":                  {"ultra", "m", "high"},
		"translated and then lowered": {"ultra", "old", "medium"},
		"a refused level is kept":     {"high", "usual", "high"},
	} {
		equal(t, name, h.Sent(c.level, c.model), c.want)
	}
	h.Models.Strict = func(_ resolver.Effort, model resolver.Model) resolver.Effort { return resolver.Effort(model) }
	equal(t, "the model that Strict sees by default", h.Sent("low", ""), "usual")
}

func TestEscalationClimbsOnlyLevelsThatReachTheModel(t *testing.T) {
	ruled := toy(hasModelRules)
	for name, c := range map[string]struct {
		host   *Host
		config string
		model  resolver.Model
		want   string
	}{
		"the host's levels":           {host: ruled, want: "low medium high"},
		"the model's levels":          {host: ruled, model: "big", want: "low high max"},
		"the user's levels":           {host: ruled, config: customLevels, want: "minimal xhigh"},
		"only those that are sent":    {host: ruled, model: "old", want: "low medium"},
		"a model that gets none":      {host: ruled, model: "tiny", want: "low medium high"},
		"a host that takes no effort": {host: toy(takesNoEffort)},
		"a needed model is missing":   {host: toy(needsModel)},
		"a needed model is there":     {host: toy(needsModel), model: "m", want: "low medium high"},
	} {
		equal(t, name, c.host.DistinctLevels(configOf(t, c.config), c.model), ladder(c.want))
	}
	equal(t, "the host's own ladder afterwards", ruled.Models.DefaultLadder, ladder("low medium high"))
}
