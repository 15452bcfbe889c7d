package decide

import (
	"testing"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

const routing = `"dynamic_routing": {"enabled": true, "max_escalations": 3,
	"tier_models": {"standard": "sonnet", "heavy": "opus"}}`

func TestWhichAgentsLiveReaches(t *testing.T) {
	for name, c := range map[string]struct {
		setup  setup
		inFile resolver.Effort
		want   bool
	}{
		"live beats the file":               {setup{}, "high", true},
		"the file beats live":               {setup{host: "codex"}, "high", false},
		"the file would, but has no effort": {setup{host: "codex"}, "", true},
		"the host has no extension":         {setup{host: "kilo"}, "", false},
		"a variable forces the level":       {setup{env: env(effortVariable, "low")}, "", false},
		"a cap only limits the level":       {setup{settings: `{"maxEffortLevel": "low"}`}, "high", true},
	} {
		t.Run(name, func(t *testing.T) {
			check(t, "LiveReaches", c.setup.decider().LiveReaches(agent(Adoptable, c.inFile)), c.want)
		})
	}
}

func TestTheLevelThatLiveAnswers(t *testing.T) {
	builtIn := agent(NotEditable, "")
	low := setup{home: defaultLow}
	minimal := setup{host: "opencode", home: `"default": "minimal"`}
	codexMax := setup{host: "codex", home: defaultMax}
	retried := setup{home: defaultLow, other: routing}
	ceiling := setup{home: ceilingMid}
	haiku := setup{home: modelFor("claude", "haiku")}
	forced := agent(Adoptable, "").on(upToXHigh).with(forcedToXHigh)
	toOpus := modelFor("opencode", "anthropic/claude-opus-4-7")
	for name, c := range map[string]struct {
		setup setup
		agent AgentFacts
		at    Spawn
		want  resolver.Effort
	}{
		"the config's level": {low, builtIn, Spawn{}, "low"},
		"over the file's":    {low, agent(Installed, "high"), Spawn{}, "low"},
		"from the personal config": {
			setup{home: defaultLow, personal: defaultMax}, agent(Installed, "low").local(), Spawn{}, "max",
		},
		"the built-in level for ours":  {setup{}, agent(Installed, "max"), Spawn{}, "high"},
		"but not above its file's":     {setup{}, agent(Installed, "low"), Spawn{}, ""},
		"nor for a file that has none": {setup{}, agent(Installed, ""), Spawn{}, ""},
		"unless the config has its tier": {
			setup{home: `"agent_tiers": {"a": "heavy"}`}, agent(Installed, "low"), Spawn{}, "xhigh",
		},
		"none for someone else's agent":  {setup{}, agent(Adoptable, "max"), Spawn{}, ""},
		"none for inherit":               {setup{home: `"default": "inherit"`}, builtIn, Spawn{}, ""},
		"none where the file beats live": {codexMax, agent(Installed, "high"), Spawn{}, ""},
		"none under a variable":          {setup{home: defaultLow, env: env(effortVariable, "max")}, builtIn, Spawn{}, ""},

		"the caller wins":            {low, builtIn, Spawn{CallersEffort: "max"}, ""},
		"a script's own choice wins": {low, builtIn, Spawn{IsScripted: true, Effort: "max", SessionEffort: "high"}, ""},
		"a script at the session's level": {
			low, builtIn, Spawn{IsScripted: true, Effort: "max", SessionEffort: "max"}, "low",
		},
		"a script at the file's level": {low, agent(Adoptable, "max"), Spawn{IsScripted: true, Effort: "max"}, "low"},
		"a script with no level": {
			low, agent(Adoptable, "max"), Spawn{IsScripted: true, SessionEffort: "max"}, "low",
		},
		"no script": {low, builtIn, Spawn{Effort: "max", SessionEffort: "high"}, "low"},

		"clamped to what is offered": {
			setup{home: defaultMax}, builtIn, Spawn{Offered: resolver.Span("low", "high")}, "high",
		},
		"minimal where it is offered": {
			minimal, builtIn, Spawn{RunsOn: "openai/gpt-5", Offered: resolver.Span("minimal", "high")}, "minimal",
		},
		"low for an unknown model":       {minimal, builtIn, Spawn{}, "low"},
		"fitted to the usual model":      {codexMax, builtIn, Spawn{}, "max"},
		"fitted to the session's model":  {codexMax, builtIn, Spawn{SessionModel: "gpt-5.5"}, "xhigh"},
		"the call's model comes first":   {codexMax, builtIn, Spawn{Model: "gpt-6-sol", SessionModel: "gpt-5.5"}, "max"},
		"the settled model comes first":  {codexMax, builtIn, Spawn{RunsOn: "gpt-5.5", Model: "gpt-6-sol"}, "xhigh"},
		"the file's model beats a call":  {codexMax, builtIn.on("gpt-5.5"), Spawn{Model: "gpt-6-sol"}, "xhigh"},
		"none for a model that may fail": {codexMax, builtIn, Spawn{Model: "unknown"}, ""},

		"a retry rises": {retried, builtIn, Spawn{Attempt: new(2)}, "high"},
		"along the offered levels": {
			retried, builtIn, Spawn{Attempt: new(1), Offered: resolver.Ladder{"low", "max"}}, "max",
		},
		"along the model's levels": {
			setup{home: `"default": "high"`, other: routing}, builtIn.on("claude-opus-4-6"), Spawn{Attempt: new(1)}, "max",
		},
		"not without routing":    {low, builtIn, Spawn{Attempt: new(2)}, "low"},
		"not for someone else's": {setup{other: routing}, builtIn, Spawn{Attempt: new(2)}, ""},
		"the ceiling stops the retry": {
			setup{home: defaultLow + "," + ceilingMid, other: routing}, builtIn, Spawn{Attempt: new(3)}, "medium",
		},

		"the ceiling lowers the config":  {setup{home: defaultMax + "," + ceilingMid}, builtIn, Spawn{}, "medium"},
		"the ceiling lowers an author":   {ceiling, agent(NotEditable, "max"), Spawn{}, "medium"},
		"the ceiling lowers the request": {ceiling, builtIn, Spawn{Effort: "high"}, "medium"},
		"the ceiling lowers the session": {ceiling, builtIn, Spawn{SessionEffort: "high"}, "medium"},
		"the ceiling lowers a default":   {ceiling, builtIn.on("claude-opus-4-7"), Spawn{}, "medium"},
		"a level at the ceiling stays":   {ceiling, builtIn, Spawn{Effort: "medium"}, ""},
		"the ceiling never raises":       {ceiling, builtIn, Spawn{Effort: "low"}, ""},
		"the caller beats the ceiling":   {ceiling, builtIn, Spawn{Effort: "max", CallersEffort: "max"}, ""},
		"nothing offered is low enough": {
			ceiling, builtIn, Spawn{Effort: "max", Offered: resolver.Ladder{"high", "max"}}, "",
		},
		"an old extension has no ceiling": {setup{home: ceilingMid, liveIsOld: true}, builtIn, Spawn{Effort: "max"}, ""},
		"an old extension has the level":  {setup{home: defaultLow, liveIsOld: true}, builtIn, Spawn{}, "low"},

		"a new model keeps the session's level": {haiku, builtIn, Spawn{SessionEffort: "xhigh"}, "xhigh"},
		"a new model keeps the old default":     {haiku, builtIn.on("claude-opus-4-7"), Spawn{}, "xhigh"},
		"so does a new model in the file": {
			setup{}, agent(Adopted, "").movedTo("haiku"), Spawn{SessionEffort: "xhigh"}, "xhigh",
		},
		"but not the caller's model": {
			haiku, agent(Adopted, "").movedTo("haiku"), Spawn{Model: "sonnet", SessionEffort: "xhigh"}, "",
		},
		"a new model's default is under the ceiling": {
			setup{home: modelFor("claude", "claude-opus-4-7") + "," + ceilingMid}, builtIn, Spawn{}, "medium",
		},
		"a new model keeps a forced level": {setup{host: "opencode", home: toOpus}, forced, Spawn{}, "xhigh"},
		"a kept level is under the ceiling": {
			setup{host: "opencode", home: toOpus + "," + ceilingLow}, forced, Spawn{}, "low",
		},
	} {
		t.Run(name, func(t *testing.T) {
			effort := c.setup.decider().WithLive().Decide(c.agent, c.at).Effort
			check(t, "the answer", effort.Live, c.want)
			if c.want != "" {
				check(t, "the sent level", effort.Sent, c.want)
			}
			for _, state := range []LiveState{LiveOff, LiveBlocked} {
				c.setup.live = state
				check(t, "the answer without live", c.setup.decider().Decide(c.agent, c.at).Effort.Live, "")
			}
		})
	}
}

func TestALevelThatCannotBePredictedSaysWhatItFollows(t *testing.T) {
	for name, c := range map[string]struct {
		setup   setup
		model   resolver.Model
		follows host.Follows
		atMost  resolver.Effort
	}{
		"the session":                  {setup{live: LiveLoads}, "", host.TheSession, ""},
		"the session, up to a ceiling": {setup{live: LiveLoads, home: ceilingMid}, "", host.TheSession, "medium"},
		"a ceiling without live":       {setup{home: ceilingMid}, "", host.TheSession, ""},
		"live cannot see the session":  {setup{host: "copilot", live: LiveLoads, home: ceilingMid}, "", host.TheSession, ""},
		"the model's default":          {setup{host: "opencode"}, upToXHigh, host.ModelsDefault, ""},
		"a model that takes no effort": {setup{live: LiveLoads, home: ceilingMid}, noEffort, host.Nothing, ""},
		"the session, on a new model":  {setup{live: LiveLoads, home: modelFor("claude", "haiku")}, "", host.TheSession, ""},
		"a new model that takes none":  {setup{live: LiveLoads, home: modelFor("claude", noEffort)}, "", host.Nothing, ""},
	} {
		t.Run(name, func(t *testing.T) {
			effort := c.setup.decider().Decide(agent(NotEditable, "").on(c.model), Spawn{}).Effort
			check(t, "the sent level", effort.Sent, "")
			check(t, "Follows", effort.Follows, c.follows)
			check(t, "AtMost", effort.AtMost, c.atMost)
		})
	}
}

func TestWhenLiveSuppliesTheModel(t *testing.T) {
	builtIn := agent(NotEditable, "")
	haiku := setup{home: modelFor("claude", "haiku")}
	codex := setup{host: "codex", home: modelFor("codex", "gpt-5.5")} // which lacks max
	for name, c := range map[string]struct {
		setup setup
		agent AgentFacts
		at    Spawn
		want  resolver.Model
	}{
		"the config's model":        {haiku, builtIn, Spawn{}, "haiku"},
		"over the file's":           {haiku, builtIn.on("sonnet"), Spawn{}, "haiku"},
		"from the project's config": {setup{project: haiku.home}, agent(Installed, "high"), Spawn{}, "haiku"},
		"none in the config":        {setup{}, builtIn, Spawn{}, ""},
		"the caller wins":           {haiku, builtIn, Spawn{Model: "sonnet"}, ""},
		"not for a forked skill":    {haiku, builtIn, Spawn{IsFork: true}, ""},
		"not by an old extension":   {setup{home: haiku.home, liveIsOld: true}, builtIn, Spawn{}, ""},
		"not if the host forbids it": {
			setup{home: haiku.home, settings: `{"availableModels": ["sonnet"]}`}, builtIn, Spawn{}, "",
		},
		"not without an extension":    {setup{host: "kilo", home: modelFor("kilo", upToXHigh)}, builtIn, Spawn{}, ""},
		"where the file has no model": {codex, agent(NotEditable, "high"), Spawn{}, "gpt-5.5"},
		"not where the file's wins":   {codex, builtIn.on("gpt-6-sol"), Spawn{}, ""},
		"it lacks the file's level":   {codex, agent(NotEditable, "max"), Spawn{}, ""},
		"it lacks the caller's level": {codex, builtIn, Spawn{CallersEffort: "max"}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			model := c.setup.decider().WithLive().Decide(c.agent, c.at).Model
			check(t, "ByLive", model.ByLive, c.want != "")
			if c.want != "" {
				check(t, "the wanted model", model.Wanted, c.want)
				check(t, "the sent model", model.Sent, c.want)
				check(t, "the source", model.Source.Kind, resolver.AgentModel)
			}
			check(t, "ByLive without live", c.setup.decider().Decide(c.agent, c.at).Model.ByLive, false)
		})
	}
}

func TestANewModelThatMayRefuseAnEffortRunsAtItsOwnDefault(t *testing.T) {
	decider := setup{home: modelFor("claude", "haiku"), live: LiveLoads}.decider()
	decider.Host.Models.Unsafe = []string{"haiku"}
	effort := decider.Decide(agent(NotEditable, ""), Spawn{}).Effort
	check(t, "live's answer", effort.Live, "")
	check(t, "the sent level", effort.Sent, "medium")
}

func TestLivesLevelIsJudgedByTheSessionsModel(t *testing.T) {
	// The model in Codex's config lacks max, but this session has another.
	codex := setup{host: "codex", home: defaultMax, settings: `model = "gpt-5.5"`}
	d := codex.decider().WithLive().Decide(agent(NotEditable, ""), Spawn{SessionModel: "gpt-6-sol"})
	check(t, "Sent", d.Effort.Sent, "max")
}
