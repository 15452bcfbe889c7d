package edit_test

import (
	"strings"
	"testing"

	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/generator/store"
	"gsd-install/internal/testkit"
)

func TestAnEditWritesOnlyTheAgentsThatItAffects(t *testing.T) {
	for _, c := range []struct {
		name             string
		prepare          step
		options          options
		key, value, want string
	}{
		{
			"a named hand-written agent", all(agent(globalA, ""), agent("/home/.claude/agents/b.md", "")), options{}, levelOfA,
			"low", "update " + globalA + " low",
		},
		{
			"a glob", all(agent(globalA, ""), agent("/home/.claude/agents/bb.md", "")), options{}, "effort.agent_overrides.?",
			"low", "update " + globalA + " low",
		},
		{
			"a default adopts nothing", all(installed(only("claude")), agent("/home/.claude/agents/c.md", "")), options{},
			"effort.default", "low", "update " + globalA + " low, update /home/.claude/agents/b.md low",
		},
		{"a tier alone adopts nothing", agent(globalA, ""), options{}, "effort.agent_tiers.a", "heavy", ""},
		{
			"a removal adopts nothing",
			all(agent(globalA, ""), file(home, `{"effort": {"default": "low", "agent_overrides": {"a": "max"}}}`)), options{},
			levelOfA, "", "",
		},
		{
			"a removal restores the author's level", all(agent(globalA, "effort: max\n"), wasSet(options{}, levelOfA, "low")),
			options{}, levelOfA, "", "update " + globalA + " max",
		},
		{
			"other stale agents stay", all(installed(only("claude")), file(home, `{"effort": {"default": "max"}}`)), options{},
			levelOfA, "low", "update " + globalA + " low",
		},
		{
			"a named agent is written though the value is the same",
			all(installed(only("claude")), file(home, `{"effort": {"agent_overrides": {"a": "low"}}}`)), options{}, levelOfA,
			"low", "update " + globalA + " low",
		},
		{"a model", agent(globalA, ""), options{}, modelOfA, "opus", "update " + globalA},
		{
			"another host's model", all(agent(globalA, ""), file(home, `{"effort": {"default": "low"}}`)), options{},
			"effort.agent_models.codex.a", "gpt-5.5", "",
		},
		{
			"both scopes", all(agent(globalA, ""), agent(localA, "")), options{}, levelOfA, "low",
			"update " + localA + " low, update " + globalA + " low",
		},
		{
			"--local", all(agent(globalA, ""), agent(localA, "")), options{Local: true}, levelOfA, "low",
			"update " + localA + " low",
		},
		{"--host", installed(options{}), only("codex"), levelOfA, "low", "update /home/.codex/agents/a.toml low"},
		{"a built-in agent has no file", file("/home/.claude/", ""), options{}, "effort.agent_overrides.Explore", "low", ""},
		{
			"someone else's broken file", all(agent(globalA, ""), file("/home/.claude/agents/b.md", "---\nname: b\n")),
			options{}, "effort.agent_overrides.?", "low", "update " + globalA + " low",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, c.prepare)
			result, err := edit.Config(m.open(c.options), []edit.Edit{editOf(c.key, c.value)}, writeOptions{})
			m.equal("error", message(err), "")
			m.equal("changes", changes(result.Plan), c.want)
		})
	}
}

func TestNoSyncLeavesTheAgentsAlone(t *testing.T) {
	m := inMemory(t, installed(only("claude")))
	before := m.read(globalA)
	e := editOf(levelOfA, "low")
	e.NoSync = true
	result := testkit.Must(edit.Config(m.open(options{}), []edit.Edit{e}, writeOptions{}))
	m.equal("agent", m.read(globalA), before)
	m.equal("remarks", strings.Join(result.Remarks, "\n"), "")
}

func TestAFolderThatFailsDoesNotStopTheOthers(t *testing.T) {
	m := inMemory(t, installed(options{}), file("/home/.claude/"+store.ManifestName, "{"))
	_, err := edit.Config(m.open(options{}), []edit.Edit{editOf(levelOfA, "low")}, writeOptions{})
	m.has("error", message(err), home+" is changed, but the sync failed")
	m.has("Codex's agent", m.read("/home/.codex/agents/a.toml"), `model_reasoning_effort = "low"`)
}
