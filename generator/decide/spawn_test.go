package decide

import (
	"cmp"
	"testing"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

const effortVariable = "CLAUDE_CODE_EFFORT_LEVEL"

func forcedToXHigh(a *AgentFacts) { a.Forced = host.Setting(resolver.XHigh, "agent.a", "") }

func TestEachStateHasItsCause(t *testing.T) {
	const inherit = `"default": "inherit"`
	low := setup{home: defaultLow}
	forcedMax := setup{home: defaultLow, env: env(effortVariable, "max")}
	capped := setup{home: defaultMax, settings: `{"maxEffortLevel": "high"}`}
	inherited := func(a *AgentFacts) { a.InheritedFrom = resolver.Source{Key: "agent.a"} }
	for name, c := range map[string]struct {
		setup setup
		agent AgentFacts
		sent  resolver.Effort
		state State
		cause CauseKind
		// source is the key of the cause's source, or else its file.
		source string
	}{
		"the file has the level":     {low, agent(Installed, "low"), "low", InStep, Policy, "effort.default"},
		"in other letter case":       {low, agent(Installed, "LOW"), "low", InStep, Policy, "effort.default"},
		"the file has another level": {low, agent(Installed, "high"), "high", Stale, Policy, "effort.default"},
		"a file to adopt":            {low, agent(Adoptable, ""), "", Stale, Policy, "effort.default"},
		"only its own effort":        {setup{}, agent(Adoptable, "max"), "max", LeftAlone, OwnEffort, "a.md"},
		"an inherited effort": {
			setup{}, agent(Adoptable, "max").with(inherited), "max", LeftAlone, OwnEffort, "agent.a",
		},
		"no effort at all": {setup{}, agent(Adoptable, ""), "", LeftAlone, HostDefault, ""},
		"the host's level for all subagents": {
			setup{env: env("CLAUDE_CODE_SUBAGENT_EFFORT", "low")},
			agent(Adoptable, ""), "low", LeftAlone, HostDefault, "CLAUDE_CODE_SUBAGENT_EFFORT",
		},
		"its own effort is ignored": {setup{}, agent(Adoptable, "max").on(noEffort), "", LeftAlone, Unsupported, ""},
		"no file to edit":           {low, agent(NotEditable, ""), "", NeedsLive, Policy, "effort.default"},
		"no file, but the level":    {low, agent(NotEditable, "low"), "low", InStep, Policy, "effort.default"},
		"no file, and live blocked": {
			setup{home: defaultLow, live: LiveBlocked}, agent(NotEditable, ""), "", NeedsLive, LiveWillNotLoad, "",
		},
		"no file, and live on": {
			setup{home: defaultLow, live: LiveLoads}, agent(NotEditable, ""), "low", InStep, Policy, "effort.default",
		},
		"no file, and no extension": {
			setup{host: "gemini", home: defaultLow}, agent(NotEditable, ""), "high", NotApplied, Unreachable, "",
		},
		"a file that beats live": {
			setup{host: "codex", home: defaultLow, live: LiveLoads},
			agent(NotEditable, "high"), "high", NotApplied, Unreachable, "",
		},
		"a personal level does not make a project's file stale": {
			setup{project: defaultLow, personal: defaultMax},
			agent(Installed, "low").local(), "low", NeedsLive, Policy, "effort.default",
		},
		"nor one that is not adopted": {
			setup{personal: defaultMax}, agent(Adoptable, "low").local(), "low", NeedsLive, Policy, "effort.default",
		},
		"where the file beats live, nothing can carry it": {
			setup{host: "codex", personal: defaultLow},
			agent(Installed, "high"), "high", NotApplied, OutOfScope, "effort.default",
		},
		"the host needs a model": {
			setup{host: "kilo", home: defaultLow}, agent(Installed, ""), "", NotApplied, Unsupported, "",
		},
		"the model gets a lower level": {
			setup{home: defaultMax}, agent(Installed, "max").on(opus45), "high", NotApplied, Unsupported, "",
		},
		"a variable wins": {forcedMax, agent(Installed, "low"), "max", Overridden, HostSetting, effortVariable},
		"a variable and no policy": {
			setup{env: forcedMax.env}, agent(Adoptable, ""), "max", Overridden, HostSetting, effortVariable,
		},
		"a variable that agrees": {
			setup{home: defaultMax, env: forcedMax.env}, agent(Installed, "max"), "max", InStep, Policy, "effort.default",
		},
		"a variable that comes to the same on this model": {
			setup{home: `"default": "high"`, env: forcedMax.env},
			agent(Installed, "low").on(opus45), "high", Stale, Policy, "effort.default",
		},
		"a sync can replace an inherited effort": {
			low, agent(Installed, "max").with(inherited), "max", Stale, Policy, "effort.default",
		},
		"a cap lowers the file":       {capped, agent(Installed, "max"), "high", Overridden, HostSetting, "maxEffortLevel"},
		"a cap would defeat the sync": {capped, agent(Installed, "low"), "low", Overridden, HostSetting, "maxEffortLevel"},
		"a cap would only limit live": {capped, agent(NotEditable, ""), "", NeedsLive, Policy, "effort.default"},
		"a definition replaces the file's effort": {
			setup{host: "opencode", home: defaultLow},
			agent(Installed, "low").on(upToXHigh).with(forcedToXHigh), "xhigh", Overridden, HostSetting, "agent.a",
		},
		"inherit":               {setup{home: inherit}, agent(Installed, ""), "", InStep, Policy, "effort.default"},
		"inherit, not yet":      {setup{home: inherit}, agent(Installed, "max"), "max", Stale, Policy, "effort.default"},
		"inherit, and no file":  {setup{home: inherit}, agent(NotEditable, ""), "", InStep, Policy, "effort.default"},
		"inherit, but not ours": {setup{home: inherit}, agent(NotEditable, "max"), "max", NotApplied, CannotRemove, ""},
		"inherit, but inherited": {
			setup{home: inherit}, agent(Installed, "max").with(inherited), "max", Overridden, Inherited, "agent.a",
		},
		"inherit, but a setting fills the gap": {
			setup{home: inherit, env: env("CLAUDE_CODE_SUBAGENT_EFFORT", "low")},
			agent(Installed, ""), "low", Overridden, HostSetting, "CLAUDE_CODE_SUBAGENT_EFFORT",
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := c.setup.decider().Decide(c.agent, Spawn{})
			check(t, "the sent level", d.Effort.Sent, c.sent)
			check(t, "the state", d.State, c.state)
			check(t, "the cause", d.Cause.Kind, c.cause)
			check(t, "the source", cmp.Or(d.Cause.Source.Key, d.Cause.Source.File), c.source)
			check(t, "IsAboutModel", d.Cause.IsAboutModel, false)
		})
	}
}

func TestAnAgentThatTheHostDoesNotRunKeepsItsCause(t *testing.T) {
	winner := agent(Adoptable, "max").on("sonnet")
	for name, c := range map[string]struct {
		cause  CauseKind
		winner *AgentFacts
		state  State
		sent   resolver.Effort
		model  resolver.Model
	}{
		"missing":                  {FileMissing, nil, Unreadable, "", ""},
		"broken":                   {FileBroken, nil, Unreadable, "", ""},
		"rejected":                 {FileRejected, nil, Unreadable, "", ""},
		"untrusted":                {Untrusted, nil, NotApplied, "", ""},
		"hidden by a file":         {Shadowed, &winner, Hidden, "max", "sonnet"},
		"replaced by a definition": {HostSetting, &winner, Overridden, "max", "sonnet"},
	} {
		t.Run(name, func(t *testing.T) {
			a := agent(Installed, "high")
			a.BlockedBy = Cause{Kind: c.cause, Detail: "detail"}
			a.ShadowedBy = c.winner
			d := setup{}.decider().Decide(a, Spawn{})
			check(t, "the state", d.State, c.state)
			check(t, "the cause", d.Cause, a.BlockedBy)
			check(t, "the wanted level", d.Effort.Wanted.Level, "high")
			check(t, "the sent level", d.Effort.Sent, c.sent)
			check(t, "the sent model", d.Model.Sent, c.model)
		})
	}
}

func TestTheModelDecidesTheStateWhenTheEffortNeedsNothing(t *testing.T) {
	haiku := setup{home: modelFor("claude", "haiku")}
	withLive := func(state LiveState) setup { return setup{home: haiku.home, live: state} }
	byDefinition := agent(Adoptable, "").on("haiku").with(func(a *AgentFacts) { a.File.Model = "sonnet" })
	for name, c := range map[string]struct {
		setup        setup
		agent        AgentFacts
		sent         resolver.Model
		state        State
		cause        CauseKind
		isAboutModel bool
	}{
		"level and model are there":  {haiku, agent(Installed, "high").movedTo("haiku"), "haiku", InStep, Policy, false},
		"only a model is wanted":     {haiku, agent(Adoptable, "").on("haiku"), "haiku", InStep, Policy, true},
		"the file has another model": {haiku, agent(Installed, "high").on("sonnet"), "sonnet", Stale, Policy, true},
		"a stale effort comes first": {haiku, agent(Installed, "low").on("sonnet"), "sonnet", Stale, Policy, false},
		"ours is no longer wanted":   {setup{}, agent(Adopted, "").movedTo("haiku"), "haiku", Stale, OriginalModel, true},
		"a definition replaces it":   {haiku, byDefinition, "sonnet", Overridden, ModelFromDefinition, true},
		"no file to edit":            {haiku, agent(NotEditable, ""), "", NeedsLive, Policy, true},
		"no file, and live blocked":  {withLive(LiveBlocked), agent(NotEditable, ""), "", NeedsLive, LiveWillNotLoad, true},
		"no file, and live on":       {withLive(LiveLoads), agent(NotEditable, ""), "haiku", InStep, Policy, true},
		"a file that beats live": {
			setup{host: "codex", home: modelFor("codex", "gpt-6-sol"), live: LiveLoads},
			agent(NotEditable, "").on("gpt-5.5"), "gpt-5.5", NotApplied, Unreachable, true,
		},
		"the host does not allow it": {
			setup{home: haiku.home, settings: `{"model": "sonnet", "availableModels": ["sonnet"]}`},
			agent(Installed, "high").movedTo("haiku"), "sonnet", Overridden, HostSetting, true,
		},
		"live keeps a forced effort on the new model": {
			setup{host: "opencode", home: modelFor("opencode", "openai/gpt-5.6"), live: LiveLoads},
			agent(Adoptable, "").on(upToXHigh).with(forcedToXHigh), "openai/gpt-5.6", InStep, Policy, true,
		},
		"the effort waits for the model": {
			setup{host: "opencode", home: modelFor("opencode", upToXHigh)},
			agent(Adoptable, "low"), "", Stale, Policy, true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := c.setup.decider().Decide(c.agent, Spawn{})
			check(t, "the sent model", d.Model.Sent, c.sent)
			check(t, "the written model", d.Model.Written, c.agent.File.Model)
			check(t, "the state", d.State, c.state)
			check(t, "the cause", d.Cause.Kind, c.cause)
			check(t, "IsAboutModel", d.Cause.IsAboutModel, c.isAboutModel)
		})
	}
}

func TestAPastRequestIsComparedWithWhatItsModelWouldGetToday(t *testing.T) {
	codexMax := setup{host: "codex", home: defaultMax}
	for name, c := range map[string]struct {
		setup setup
		agent AgentFacts
		model resolver.Model
		want  resolver.Effort
	}{
		"the config's level, not the file's": {setup{home: defaultLow}, agent(Installed, "max"), "opus", "low"},
		"no level in the config":             {setup{}, agent(Adoptable, "max"), "opus", ""},
		"a model that gets less":             {setup{home: defaultMax}, agent(Installed, "max"), opus45, "high"},
		"a model that gets none":             {setup{home: defaultMax}, agent(Installed, "max"), noEffort, ""},
		"a file is fitted to its own model":  {codexMax, agent(Installed, ""), "gpt-6-sol", "xhigh"},
		"no file: fitted to the logged one":  {codexMax, agent(NotEditable, ""), "gpt-6-sol", "max"},
		"live applies the project's config": {
			setup{home: defaultLow, project: defaultMax, live: LiveLoads}, agent(Installed, "low"), "opus", "max",
		},
	} {
		t.Run(name, func(t *testing.T) {
			check(t, "the level", c.setup.decider().Decide(c.agent, PastRequest{Model: c.model}).Effort.Sent, c.want)
		})
	}
}
