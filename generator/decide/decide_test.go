package decide

import (
	"testing"

	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/internal/testkit"
	"gsd-install/resolver"
)

func deciderFor(id resolver.Runtime, live LiveState, config string) Decider {
	h := hosts.ForRuntime(id)
	empty := host.Surroundings{
		Getenv:   func(string) string { return "" },
		ReadFile: func(string) []byte { return nil },
		Names:    func(string) []string { return nil },
	}
	return Decider{Host: h, Config: testkit.Config(config, hosts.IDs()...), Settings: h.Settings(empty), Live: live}
}

func agentWith(ownership Ownership, inFile resolver.Effort) AgentFacts {
	file := host.File{Effort: string(inFile), HasEffort: inFile != ""}
	agent := AgentFacts{Spec: resolver.Agent{Name: "a"}, NameOnHost: "a", Ownership: ownership, File: file, Original: file}
	if ownership != Installed {
		agent.Spec.Effort = inFile
	}
	return agent
}

func TestEachStateHasItsCause(t *testing.T) {
	const low, silent = `{"effort": {"default": "low"}}`, ""
	for name, c := range map[string]struct {
		agent   AgentFacts
		decider Decider
		sent    resolver.Effort
		state   State
		cause   CauseKind
	}{
		"ours":           {agentWith(Installed, "high"), deciderFor("claude", LiveOff, silent), "high", InStep, Policy},
		"ours, stale":    {agentWith(Installed, "high"), deciderFor("claude", LiveOff, low), "high", Stale, Policy},
		"ours, by live":  {agentWith(Installed, "high"), deciderFor("claude", LiveLoads, low), "low", InStep, Policy},
		"file over hook": {agentWith(Installed, "high"), deciderFor("codex", LiveLoads, low), "high", Stale, Policy},
		"its own":        {agentWith(Adoptable, "max"), deciderFor("claude", LiveLoads, silent), "max", LeftAlone, OwnEffort},
		"the session's":  {agentWith(Adoptable, ""), deciderFor("claude", LiveLoads, silent), "", LeftAlone, HostDefault},
		"no file":        {agentWith(NotEditable, ""), deciderFor("claude", LiveOff, low), "", NeedsLive, Policy},
		"blocked":        {agentWith(NotEditable, ""), deciderFor("claude", LiveBlocked, low), "", NeedsLive, LiveWillNotLoad},
		"no way":         {agentWith(NotEditable, "high"), deciderFor("codex", LiveLoads, low), "high", NotApplied, Unreachable},
		"no model":       {agentWith(Installed, ""), deciderFor("kilo", LiveOff, low), "", NotApplied, Unsupported},
	} {
		d := c.decider.Decide(c.agent, Spawn{})
		if d.Effort.Sent != c.sent || d.State != c.state || d.Cause.Kind != c.cause {
			t.Errorf("%s: sends %q, is %s, for the cause %d", name, d.Effort.Sent, d.State, d.Cause.Kind)
		}
	}
}

func TestARunOfAnAgentThatIsLeftAloneStartsAtTheSessionsLevelAndThenRises(t *testing.T) {
	decider := deciderFor("claude", LiveOff, "")
	for attempt, want := range []resolver.Effort{resolver.Inherit, resolver.High, resolver.XHigh} {
		d := decider.Decide(agentWith(Adoptable, ""), Run{Attempt: &attempt, Retries: 2})
		if d.Effort.Wanted.Level != want {
			t.Errorf("attempt %d runs at %s", attempt, d.Effort.Wanted.Level)
		}
	}
}

func TestLiveForetellsNoLevelThatFewModelsOffer(t *testing.T) {
	decider := deciderFor("opencode", LiveLoads, `{"effort": {"default": "minimal"}}`)
	for want, at := range map[resolver.Effort]Spawn{
		resolver.Low:     {},
		resolver.Minimal: {RunsOn: "openai/gpt-5", Offered: resolver.Span(resolver.Minimal, resolver.High)},
	} {
		if d := decider.Decide(agentWith(NotEditable, ""), at); d.Effort.Sent != want {
			t.Errorf("on %q it sends %q, want %s", at.RunsOn, d.Effort.Sent, want)
		}
	}
}

func TestANewModelKeepsTheLevelThatASettingForces(t *testing.T) {
	const model = `"agent_models": {"opencode": {"a": "anthropic/claude-opus-4-7"}}`
	agent := agentWith(Adoptable, "")
	agent.File.Model = "openai/gpt-5.5"
	agent.Original = agent.File
	agent.ModelInFile = agent.File.Model
	agent.Forced = host.Setting(resolver.XHigh, "agent.a", "")
	for want, keys := range map[resolver.Effort]string{resolver.XHigh: model, resolver.Low: model + `, "ceiling": "low"`} {
		d := deciderFor("opencode", LiveLoads, `{"effort": {`+keys+`}}`).Decide(agent, Spawn{})
		if d.Effort.Live != want || d.Effort.Sent != want {
			t.Errorf("live gives %q and it sends %q, want %s", d.Effort.Live, d.Effort.Sent, want)
		}
	}
}
