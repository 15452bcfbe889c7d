package decide

import (
	"testing"

	"gsd-install/resolver"
)

// standard returns an installed agent in the standard tier, whose built-in level is high.
func standard() AgentFacts {
	return agent(Installed, "high").with(func(a *AgentFacts) { a.Spec.Tier = resolver.Standard })
}

func TestTheLevelAndModelOfARun(t *testing.T) {
	const sonnetOnCodex = `"model_profile_overrides": {"codex": {"sonnet": "gpt-6-sol"}}`
	routed := setup{other: routing}
	haiku := setup{home: modelFor("claude", "haiku"), other: routing}
	for name, c := range map[string]struct {
		setup setup
		agent AgentFacts
		run   Run
		level resolver.Effort
		model resolver.Model
	}{
		"the config's level":               {setup{home: defaultLow}, standard(), Run{}, "low", ""},
		"the personal config counts":       {setup{personal: defaultLow}, standard().local(), Run{}, "low", ""},
		"the ceiling lowers it":            {setup{home: ceilingLow}, standard(), Run{}, "low", ""},
		"a flag beats the ceiling":         {setup{home: ceilingLow}, standard(), Run{Override: flagged("max")}, "max", ""},
		"a flag is still clamped":          {setup{host: "codex"}, standard(), Run{Override: flagged("max")}, "xhigh", ""},
		"an author's level":                {setup{}, agent(Adoptable, "low"), Run{}, "low", ""},
		"someone else's, with a flag":      {setup{}, agent(Adoptable, ""), Run{Override: flagged("low")}, "low", ""},
		"someone else's, with a policy":    {setup{home: defaultLow}, agent(Adoptable, ""), Run{}, "low", ""},
		"no level follows the session":     {setup{}, agent(Adoptable, ""), Run{Attempt: new(0), Retries: 2}, "inherit", ""},
		"its first retry is the cascade's": {setup{}, agent(Adoptable, ""), Run{Attempt: new(1), Retries: 2}, "high", ""},
		"its second retry rises":           {setup{}, agent(Adoptable, ""), Run{Attempt: new(2), Retries: 2}, "xhigh", ""},
		"a retry that nothing allows":      {setup{}, standard(), Run{Attempt: new(1)}, "high", ""},
		"a retry skips a level not sent": {
			setup{}, standard().on("claude-opus-4-6"), Run{Attempt: new(1), Retries: 1}, "max", "claude-opus-4-6",
		},
		"routing raises the effort first": {routed, standard(), Run{Attempt: new(2)}, "max", "sonnet"},
		"and then the model":              {routed, standard(), Run{Attempt: new(3)}, "max", "opus"},
		"a flag's level never rises": {
			routed, standard(), Run{Attempt: new(1), Override: flagged("low")}, "low", "opus",
		},
		"no attempt, no routing":           {routed, standard().on("haiku"), Run{}, "high", "haiku"},
		"the config's model over the file": {haiku, standard().on("sonnet"), Run{}, "high", "haiku"},
		"a given model over the config":    {haiku, standard(), Run{Model: "opus"}, "high", "opus"},
		"a given model over routing":       {routed, standard(), Run{Attempt: new(0), Model: "haiku"}, "high", "haiku"},
		"the model inherit is not passed":  {setup{}, standard().on("inherit"), Run{}, "high", ""},
		"an alias becomes the host's model": {
			setup{host: "codex", home: defaultMax, other: routing + "," + sonnetOnCodex},
			standard(), Run{Attempt: new(0)}, "max", "gpt-6-sol",
		},
		"a routed model that the host rejects": {
			setup{other: `"dynamic_routing": {"enabled": true, "tier_models": {"standard": "gpt-5"}}`},
			standard().on("haiku"), Run{Attempt: new(0)}, "high", "haiku",
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := c.setup.decider().Decide(c.agent, c.run)
			check(t, "the level", d.Effort.Wanted.Level, c.level)
			check(t, "the model", d.Model.Sent, c.model)
			check(t, "the loss", d.Effort.Wanted.Loss, "")
			check(t, "being left alone", d.State == LeftAlone, c.level == resolver.Inherit)
		})
	}
}

func TestTheAnswerToAQuery(t *testing.T) {
	const pin = `"model_overrides": {"a": "gpt-6-sol"}`
	pinned := setup{host: "codex", home: defaultMax, other: pin}
	noFile := standard().with(func(a *AgentFacts) { a.Path = "" })
	for name, c := range map[string]struct {
		setup setup
		agent AgentFacts
		query Query
		level resolver.Effort
		model resolver.Model
	}{
		"someone else's agent gets a level": {setup{}, agent(NotEditable, ""), Query{}, "high", ""},
		"the ceiling lowers it":             {setup{home: ceilingLow}, standard(), Query{}, "low", ""},
		"a flag beats the ceiling": {
			setup{home: ceilingLow}, standard(), Query{Override: flagged("max")}, "max", "",
		},
		"a retry rises": {setup{other: routing}, standard(), Query{Attempt: new(1)}, "xhigh", ""},
		"along the model's levels": {
			setup{other: routing}, standard().on("claude-opus-4-6"), Query{Attempt: new(1)}, "max", "claude-opus-4-6",
		},
		"no file: the model to be written": {pinned, noFile, Query{}, "max", "gpt-6-sol"},
		"a file: the model that it has":    {pinned, standard().on("gpt-5"), Query{}, "high", "gpt-5"},
		"a chosen model over the file's": {
			setup{host: "codex", home: defaultMax + "," + modelFor("codex", "gpt-5.5")},
			standard().on("gpt-5"), Query{}, "xhigh", "gpt-5.5",
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := c.setup.decider().Decide(c.agent, c.query)
			check(t, "the level", d.Effort.Wanted.Level, c.level)
			check(t, "the model", d.Model.Written, c.model)
		})
	}
}

func TestAQueryPassesOnFastModeAndTheFailureClass(t *testing.T) {
	decider := setup{other: `"dynamic_routing": {"enabled": true, "provider_escalation": ["spare"]}`}.decider()
	query := Query{FastMode: resolver.FromFlag(true, "--fast-mode"), Attempt: new(1), Failure: resolver.QuotaExceeded}
	execution := decider.Decide(standard(), query).Execution
	check(t, "fast mode", execution.FastMode.Value, true)
	check(t, "the model", execution.Model.Value, "spare")
}
