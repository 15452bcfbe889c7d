package host

import (
	"testing"

	"gsd-install/resolver"
)

// toyRules are a host's settings. An empty field is not set.
type toyRules struct {
	// model replaces any model, and defaultModel applies only to a spawn that names none.
	model, defaultModel resolver.Model
	fixed, cap          resolver.Effort
}

func setting(key string) resolver.Source { return resolver.Source{Key: key, File: "settings"} }

func (r toyRules) Model(spawn Spawn) (unset resolver.Sourced[resolver.Model]) {
	if r.defaultModel != "" && spawn.Model == "" {
		return Setting(r.defaultModel, "default", "settings")
	}
	if r.model == "" {
		return unset
	}
	return Setting(r.model, "model", "settings")
}

func (r toyRules) Effort(spawn Spawn) (unset resolver.Sourced[resolver.Effort]) {
	if r.fixed != "" {
		return Setting(r.fixed, "fixed", "settings")
	}
	if r.cap != "" && spawn.Effort.Rank() > r.cap.Rank() {
		return Setting(r.cap, "cap", "settings")
	}
	return unset
}

func ignoresOthers(h *Host) { h.Models.IgnoresOthers = true }

func TestARequestFollowsASpawnThroughTheSettingsAndTheModel(t *testing.T) {
	ruled := toy(hasModelRules)
	session := Fallback{Follows: TheSession}
	byDefault := Fallback{Level: "high", Source: resolver.Source{Kind: resolver.ModelDefault}}
	const offLadder = "max is not applied, because Toy takes low, medium, high"
	for name, c := range map[string]struct {
		host         *Host
		config       string
		rules        toyRules
		defaultLevel resolver.Effort
		spawn        Spawn
		want         Request
	}{
		"its own level":       {host: toy(), defaultLevel: "high", spawn: Spawn{Effort: "low"}, want: Request{Effort: "low"}},
		"no level":            {host: toy(ignoresOthers, needsModel), want: Request{Fallback: session}},
		"the host's fallback": {host: toy(), defaultLevel: "high", want: Request{Effort: "high", Fallback: byDefault}},
		"a cap on the fallback": {host: toy(), defaultLevel: "high", rules: toyRules{cap: "low"}, want: Request{
			Effort: "low", Override: setting("cap"),
		}},

		"a level off the ladder is passed on": {host: toy(), spawn: Spawn{Effort: "max"}, want: Request{Effort: "max"}},
		"a level off the ladder is ignored": {host: toy(ignoresOthers), spawn: Spawn{Effort: "max"}, want: Request{
			Loss: offLadder, Fallback: session,
		}},
		"an ignored level gives way to the fallback": {
			host: toy(ignoresOthers), defaultLevel: "high", spawn: Spawn{Effort: "max"},
			want: Request{Effort: "high", Loss: offLadder, Fallback: byDefault},
		},
		"a level on the ladder": {host: toy(ignoresOthers), spawn: Spawn{Effort: "low"}, want: Request{Effort: "low"}},
		"a level on the user's ladder": {
			host: toy(ignoresOthers), config: customLevels, spawn: Spawn{Effort: "xhigh"}, want: Request{Effort: "xhigh"},
		},
		"unknown levels": {
			host: toy(ignoresOthers, knowsNoLevels), spawn: Spawn{Effort: "max"}, want: Request{Effort: "max"},
		},
		"a needed model is missing": {host: toy(needsModel), spawn: Spawn{Effort: "low", Model: "inherit"}, want: Request{
			Loss: modelNeeded, Fallback: session,
		}},
		"a setting supplies the needed model": {
			host: toy(needsModel), rules: toyRules{model: "m"}, spawn: Spawn{Effort: "low"}, want: Request{Effort: "low"},
		},
		"live is not bound by the file's rules": {
			host: toy(needsModel, ignoresOthers), spawn: Spawn{Effort: "max", Live: true}, want: Request{Effort: "max"},
		},

		"a fixed level": {host: toy(), rules: toyRules{fixed: "high"}, spawn: Spawn{Effort: "low"}, want: Request{
			Effort: "high", Override: setting("fixed"),
		}},
		"a fixed level that agrees": {
			host: toy(), rules: toyRules{fixed: "low"}, spawn: Spawn{Effort: "low"}, want: Request{Effort: "low"},
		},
		"a fixed level hides a loss": {
			host: toy(ignoresOthers), rules: toyRules{fixed: "low"}, spawn: Spawn{Effort: "max"},
			want: Request{Effort: "low", Override: setting("fixed")},
		},

		"a strict host translates": {host: toy(isStrict), spawn: Spawn{Effort: "ultra"}, want: Request{Effort: "high"}},
		"a strict host refuses": {host: toy(isStrict), spawn: Spawn{Effort: "high"}, want: Request{
			Loss: `Toy refuses to spawn it, because the model "usual" lacks the level "high"`,
		}},
		"a strict host on another model": {
			host: toy(isStrict), spawn: Spawn{Effort: "high", Model: "m"}, want: Request{Effort: "high"},
		},
		"a strict host with no level": {host: toy(isStrict), want: Request{Fallback: session}},

		"its own model gets less": {host: ruled, spawn: Spawn{Effort: "high", Model: "old"}, want: Request{
			Effort: "medium", Loss: sentAsMedium,
		}},
		"a setting's model gets less": {
			host: ruled, rules: toyRules{model: "old"}, spawn: Spawn{Effort: "high"},
			want: Request{Effort: "medium", Override: setting("model")},
		},
		"a default model gets less": {
			host: ruled, rules: toyRules{defaultModel: "old"}, spawn: Spawn{Effort: "high"},
			want: Request{Effort: "medium", Override: setting("default")},
		},
		"a lowered fixed level is no loss": {
			host: ruled, rules: toyRules{fixed: "high"}, spawn: Spawn{Effort: "low", Model: "old"},
			want: Request{Effort: "medium", Override: setting("fixed")},
		},
		"a lowered fallback is no loss": {host: ruled, defaultLevel: "high", spawn: Spawn{Model: "old"}, want: Request{
			Effort: "medium", Fallback: byDefault,
		}},
		"its own model gets none": {host: ruled, spawn: Spawn{Effort: "low", Model: "tiny"}, want: Request{
			Loss: noneSent, Fallback: Fallback{Follows: Nothing},
		}},
		"no level, on a model that gets none": {host: ruled, spawn: Spawn{Model: "tiny"}, want: Request{
			Fallback: Fallback{Follows: Nothing},
		}},
	} {
		settings := c.host.Settings(Surroundings{})
		settings.Rules = c.rules
		if c.defaultLevel != "" {
			settings.Fallback = func(Spawn) Fallback { return DefaultOfModel(c.defaultLevel) }
		}
		equal(t, name, settings.Request(configOf(t, c.config), c.spawn), c.want)
	}
}

func TestASettingThatRemovesTheLevelLeavesTheModelsDefault(t *testing.T) {
	settings := toy().Settings(Surroundings{})
	settings.Rules = levelRemover{}
	equal(t, "request", settings.Request(configOf(t, ""), Spawn{Effort: "low"}), Request{
		Override: setting("auto"), Fallback: Fallback{Follows: ModelsDefault},
	})
}

type levelRemover struct{ NoRules }

func (levelRemover) Effort(Spawn) resolver.Sourced[resolver.Effort] {
	return Setting[resolver.Effort]("", "auto", "settings")
}

func TestOnlyAStrictHostRefusesASpawn(t *testing.T) {
	for name, c := range map[string]struct {
		host  *Host
		spawn Spawn
		want  bool
	}{
		"a level that the model lacks": {toy(isStrict), Spawn{Effort: "high", Model: "usual"}, true},
		"a level that the model has":   {toy(isStrict), Spawn{Effort: "low", Model: "usual"}, false},
		"no level":                     {toy(isStrict), Spawn{Model: "usual"}, false},
		"a lenient host":               {toy(), Spawn{Effort: "high", Model: "usual"}, false},
	} {
		equal(t, name, RefusesSpawn(c.host, c.spawn), c.want)
	}
}

func TestASettingCanReplaceASpawnsModel(t *testing.T) {
	for name, c := range map[string]struct {
		rules       Rules
		model, want resolver.Model
		blockedBy   resolver.Source
	}{
		"no setting":            {rules: NoRules{}, model: "a", want: "a"},
		"no model":              {rules: NoRules{}},
		"inherit":               {rules: NoRules{}, model: "Inherit"},
		"a setting":             {rules: toyRules{model: "b"}, model: "a", want: "b", blockedBy: setting("model")},
		"a setting that agrees": {rules: toyRules{model: "a"}, model: "a", want: "a"},
	} {
		settings := Settings{Rules: c.rules}
		equal(t, name, settings.Model(Spawn{Model: c.model}), c.want)
		equal(t, name, settings.ModelBlockedBy(Spawn{Model: c.model}), c.blockedBy)
	}
	settings := Settings{Rules: toyRules{model: "b"}, BlocksModel: func(Spawn) resolver.Source { return setting("own") }}
	equal(t, "the host's own test", settings.ModelBlockedBy(Spawn{Model: "a"}), setting("own"))
}

func TestAFixedLevelForcesTheEffortAndACapDoesNot(t *testing.T) {
	for name, c := range map[string]struct {
		rules Rules
		want  bool
	}{
		"no setting":     {NoRules{}, false},
		"a fixed level":  {toyRules{fixed: "high"}, true},
		"the lowest cap": {toyRules{cap: "minimal"}, false},
	} {
		equal(t, name, Settings{Rules: c.rules}.ForcesEffort(Spawn{Effort: "max"}), c.want)
	}
}

func TestDistrustIsAWarningOnlyForAProjectsAgents(t *testing.T) {
	for name, c := range map[string]struct {
		local    bool
		distrust string
		want     []string
	}{
		"global agents":        {false, "untrusted", []string{"capped"}},
		"an untrusted project": {true, "untrusted", []string{"capped", "untrusted"}},
		"a trusted project":    {true, "", []string{"capped"}},
	} {
		h := toy(func(h *Host) {
			h.ReadSettings = func(Surroundings) Settings { return Settings{Warnings: []string{"capped"}, Distrust: c.distrust} }
		})
		equal(t, name, h.OverrideWarnings(Surroundings{Local: c.local}), c.want)
	}
}
