package edit_test

import (
	"strings"
	"testing"

	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/internal/testkit"
)

func TestRemarksSayWhereAValueWillNotArrive(t *testing.T) {
	for _, c := range []struct {
		name             string
		prepare          step
		options          options
		key, value, want string
	}{
		{"it arrives", agent(globalA, ""), options{}, levelOfA, "low", ""},
		{
			"another file wins", all(agent(globalA, ""), file(project, `{"effort": {"agent_overrides": {"a": "max"}}}`)),
			options{Global: true}, levelOfA, "low", `still wins, with "max" (a)`,
		},
		{
			"and is named by a removal that finds nothing to remove",
			all(agent(globalA, ""), file(project, `{"effort": {"agent_overrides": {"a": "max"}}}`)), options{Global: true},
			levelOfA, "", "pass --local to remove that",
		},
		{
			"another key wins", all(agent(globalA, ""), wasSet(options{}, levelOfA, "max")), options{},
			"effort.agent_overrides.?", "low", "still wins, with max (a)",
		},
		{
			"a tier alone", agent(globalA, ""), options{}, "effort.agent_tiers.a", "heavy",
			"only an installed agent gets one from its tier",
		},
		{
			"the host's setting wins", all(agent(globalA, ""), file("/home/.claude/settings.json", `{"maxEffortLevel": "low"}`)),
			options{}, levelOfA, "high", "Claude Code: it runs at low, because of",
		},
		{"a level that the host lacks", agent(globalA, ""), options{}, levelOfA, "minimal", "Claude Code: "},
		{
			"a built-in agent", file("/home/.claude/", ""), options{}, "effort.agent_overrides.Plan", "low",
			"only `gsd-install live on` can carry this to Claude Code (Plan)",
		},
		{"with live on", liveIsOn, options{}, "effort.agent_overrides.Plan", "low", ""},
		{
			"with live broken", all(liveIsOn, removed(program)), options{}, "effort.agent_overrides.Plan", "low",
			"Claude Code: live asks " + program + ", which is gone",
		},
		{
			"the other scope", agent(globalA, ""), options{Local: true}, levelOfA, "low",
			"only `gsd-install live on` can carry this to Claude Code (a)",
		},
		{
			"a host that was left out", installed(options{}), only("codex"), levelOfA, "low",
			"on Claude Code, which --host left out (a)",
		},
		{
			"other stale agents", all(installed(only("claude")), file(home, `{"effort": {"default": "max"}}`)), options{},
			levelOfA, "low", "were left as they are: 1; `gsd-install status` shows them",
		},
		{
			"a ceiling without live", agent(globalA, "effort: max\n"), options{}, "effort.ceiling", "low",
			"`gsd-install live on` caps these too (9 agents: a, ",
		},
		{"a ceiling with live", all(agent(globalA, "effort: max\n"), liveIsOn), options{}, "effort.ceiling", "low", ""},
		{"a model that arrives", agent(globalA, "effort: low\n"), options{}, modelOfA, "opus", ""},
		{
			"a model that the host cannot take", agent(globalA, ""), options{}, modelOfA, "gpt-5.5",
			`Claude Code cannot take the model "gpt-5.5" (a)`,
		},
		{
			"another model wins", all(agent(globalA, ""), wasSet(options{}, modelOfA, "opus")), options{},
			"effort.agent_models.claude.?", "sonnet", "still wins, with opus (a)",
		},
		{
			"a built-in agent's model", file("/home/.claude/", ""), options{}, "effort.agent_models.claude.Plan", "opus",
			"only `gsd-install live on` can carry this",
		},
		{
			"a pin of an installed agent", installed(only("claude")), options{}, "model_overrides.a", "opus",
			"run `gsd-install install --global --host claude` to carry this to Claude Code (a)",
		},
		{
			"a pin of another agent", agent(globalA, ""), options{}, "model_overrides.a", "opus",
			"it reaches only the agents that install writes",
		},
		{"a key for queries only", nil, options{}, "fast_mode.enabled", "true", "changes no file here"},
		{
			"routing is off", nil, options{}, "dynamic_routing.max_escalations", "2",
			"has no effect until dynamic_routing.enabled is true",
		},
		{
			"routing is on", wasSet(options{}, "dynamic_routing.enabled", "true"), options{}, "dynamic_routing.max_escalations",
			"2", "",
		},
		{"switching routing off", nil, options{}, "dynamic_routing.enabled", "false", ""},
		{
			"a skill without live", file("/home/.claude/skills/s/SKILL.md", testkit.Agent("s", "")), options{},
			"effort.skill_overrides.s", "low", "(s)",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, c.prepare)
			result := testkit.Must(edit.Config(m.open(c.options), []edit.Edit{editOf(c.key, c.value)}, writeOptions{}))
			m.has("remarks", strings.Join(result.Remarks, "\n"), c.want)
			if len(result.Remarks) > 1 {
				t.Errorf("got more than one remark: %q", result.Remarks)
			}
		})
	}
}

func TestThePersonalConfigReachesAProjectsAgentOnlyThroughLive(t *testing.T) {
	m := inMemory(t, installed(local(only("claude"))))
	e := editOf(levelOfA, "low")
	e.Personal = true
	result := testkit.Must(edit.Config(m.open(options{}), []edit.Edit{e}, writeOptions{}))
	m.equal("changes", changes(result.Plan), "")
	m.has("remarks", strings.Join(result.Remarks, "\n"), "only `gsd-install live on` can carry this to Claude Code (a)")
}

func removed(path string) step {
	return func(m machine) { testkit.Must(0, m.disk.Fs.RemoveAll(m.path(path))) }
}

func TestADryRunSaysThatANewModelMayChangeTheEffort(t *testing.T) {
	for _, c := range []struct {
		name    string
		prepare step
		want    string
	}{
		{"an agent without a level", agent(globalA, ""), "give the agent a level too, or run"},
		{"an agent with one", agent(globalA, "effort: low\n"), ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, c.prepare)
			result := testkit.Must(
				edit.Config(m.open(options{}), []edit.Edit{editOf(modelOfA, "opus")}, writeOptions{DryRun: true}),
			)
			m.has("remarks", strings.Join(result.Remarks, "\n"), c.want)
		})
	}
}
