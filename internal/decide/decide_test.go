package decide

import (
	"testing"

	"gsd-install/hosts"
	"gsd-install/internal/hostdef"
	"gsd-install/internal/testkit"
	"gsd-install/resolver"
)

func setUp(id resolver.Runtime, live LiveState) Host {
	host := hosts.ForRuntime(id)
	return Host{Host: host, Settings: hostdef.PlainSettings(host), Live: live}
}

func agentWith(standing Standing, inFile resolver.Effort) Agent {
	file := hostdef.File{Effort: string(inFile), HasEffort: inFile != ""}
	agent := Agent{Agent: resolver.Agent{Name: "a"}, NameOnHost: "a", Standing: standing, File: file, Authors: file}
	if standing != Installed {
		agent.Effort = inFile
	}
	return agent
}

func TestEachStateHasItsCause(t *testing.T) {
	const low, silent = `{"effort": {"default": "low"}}`, ""
	for name, c := range map[string]struct {
		agent  Agent
		config string
		host   Host
		sent   resolver.Effort
		state  State
		cause  CauseKind
	}{
		"ours":           {agentWith(Installed, "high"), silent, setUp("claude", LiveOff), "high", InStep, ThePolicy},
		"ours, stale":    {agentWith(Installed, "high"), low, setUp("claude", LiveOff), "high", Stale, ThePolicy},
		"ours, by live":  {agentWith(Installed, "high"), low, setUp("claude", LiveLoads), "low", InStep, ThePolicy},
		"file over hook": {agentWith(Installed, "high"), low, setUp("codex", LiveLoads), "high", Stale, ThePolicy},
		"its own":        {agentWith(Adoptable, "max"), silent, setUp("claude", LiveLoads), "max", LeftAlone, ItsOwnEffort},
		"the session's":  {agentWith(Adoptable, ""), silent, setUp("claude", LiveLoads), "", LeftAlone, HostsChoice},
		"no file":        {agentWith(OutOfReach, ""), low, setUp("claude", LiveOff), "", NeedsLive, ThePolicy},
		"hindered":       {agentWith(OutOfReach, ""), low, setUp("claude", LiveHindered), "", NeedsLive, LiveWillNotLoad},
		"no way":         {agentWith(OutOfReach, "high"), low, setUp("codex", LiveLoads), "high", NotApplied, Unreachable},
		"no model":       {agentWith(Installed, ""), low, setUp("kilo", LiveOff), "", NotApplied, CannotTake},
	} {
		d := Decide(c.agent, NewPolicy(testkit.Config(c.config), c.host), c.host, Spawn{})
		if d.Effort.Sent != c.sent || d.State != c.state || d.Cause.Kind != c.cause {
			t.Errorf("%s: sends %q, is %s, for the cause %d", name, d.Effort.Sent, d.State, d.Cause.Kind)
		}
	}
}

func TestARunOfAnAgentThatIsLeftAloneStartsAtTheSessionsLevelAndThenRises(t *testing.T) {
	host := setUp("claude", LiveOff)
	for attempt, want := range []resolver.Effort{resolver.Inherit, resolver.High, resolver.XHigh} {
		d := Decide(agentWith(Adoptable, ""), NewPolicy(testkit.Config(""), host), host, Run{Attempt: &attempt, Retries: 2})
		if d.Effort.Wanted.Level != want {
			t.Errorf("attempt %d runs at %s", attempt, d.Effort.Wanted.Level)
		}
	}
}

func TestLiveForetellsNoLevelThatFewModelsOffer(t *testing.T) {
	host := setUp("opencode", LiveLoads)
	policy := NewPolicy(testkit.Config(`{"effort": {"default": "minimal"}}`), host)
	for want, at := range map[resolver.Effort]Spawn{
		resolver.Low:     {},
		resolver.Minimal: {RunsOn: "openai/gpt-5", Offered: resolver.Span(resolver.Minimal, resolver.High)},
	} {
		if d := Decide(agentWith(OutOfReach, ""), policy, host, at); d.Effort.Sent != want {
			t.Errorf("on %q it sends %q, want %s", at.RunsOn, d.Effort.Sent, want)
		}
	}
}

func TestANewModelKeepsTheLevelThatASettingForces(t *testing.T) {
	const model = `"agent_models": {"opencode": {"a": "anthropic/claude-opus-4-7"}}`
	host, agent := setUp("opencode", LiveLoads), agentWith(Adoptable, "")
	agent.File.Model = "openai/gpt-5.5"
	agent.Authors = agent.File
	agent.Forced = hostdef.Setting(resolver.XHigh, "agent.a", "")
	for want, keys := range map[resolver.Effort]string{resolver.XHigh: model, resolver.Low: model + `, "ceiling": "low"`} {
		d := Decide(agent, NewPolicy(testkit.Config(`{"effort": {`+keys+`}}`), host), host, Spawn{})
		if d.Effort.Live != want || d.Effort.Sent != want {
			t.Errorf("live gives %q and it sends %q, want %s", d.Effort.Live, d.Effort.Sent, want)
		}
	}
}
