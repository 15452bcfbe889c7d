package edit_test

import (
	"testing"

	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/generator"
	"gsd-install/generator/store"
	"gsd-install/internal/testkit"
	"gsd-install/resolver"
)

const lowByDefault = `{"effort": {"default": "low"}}`

func TestSyncCoversTheManagedAndTheIncludedAgents(t *testing.T) {
	for _, c := range []struct {
		name          string
		prepare       step
		include       []string
		want, wantErr string
	}{
		{
			"installed agents", installed(only("claude")), nil,
			"update " + globalA + " low, update /home/.claude/agents/b.md low", "",
		},
		{"a hand-written agent", agent(globalA, ""), nil, "", "found no agent that you have set or installed"},
		{
			"an included one", all(agent(globalA, ""), agent("/home/.claude/agents/b.md", "")), []string{"a"},
			"update " + globalA + " low", "",
		},
		{
			"including adds the default hosts",
			all(agent(globalA, ""), file("/home/.gemini/"+store.ManifestName, `{"format": 3, "host": "gemini"}`)), []string{"a"},
			"update " + globalA + " low", "",
		},
		{
			"an adopted agent whose file is away", all(agent(globalA, ""), wasSet(options{}, levelOfA, "max"), removed(globalA)),
			nil, "", "",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, c.prepare, file(home, lowByDefault))
			plan, err := edit.Sync(m.open(options{}), generator.SyncOptions{Include: c.include}, writeOptions{})
			m.equal("changes", changes(plan), c.want)
			m.has("error", message(err), c.wantErr)
		})
	}
}

func TestSyncRuntimeCoversOneHostsGSDAgents(t *testing.T) {
	for _, c := range []struct {
		name          string
		prepare       step
		runtime       resolver.Runtime
		want, skipped string
	}{
		{
			"only gsd-*", all(agent(globalA, ""), agent("/home/.claude/agents/gsd-x.md", "")), "claude",
			"update /home/.claude/agents/gsd-x.md low", "",
		},
		{
			"a local install comes first",
			all(gsdCoreIn("/p/.claude"), agent("/p/.claude/agents/gsd-x.md", ""), agent("/home/.claude/agents/gsd-x.md", "")),
			"claude", "update /p/.claude/agents/gsd-x.md low", "",
		},
		{
			"a moved install", all(gsdCoreIn("/moved"), agent("/moved/agents/gsd-x.md", "")), "copilot",
			"update /moved/agents/gsd-x.md low", "",
		},
		{
			"another host's moved install", all(gsdCoreIn("/moved"), agent("/moved/agents/gsd-x.md", "")), "claude", "",
			"agents directory not found",
		},
		{"a runtime without files", nil, "api", "", "has no agent files"},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, c.prepare, file(home, lowByDefault))
			m.env = []string{"COPILOT_CONFIG_DIR=/moved"}
			result := testkit.Must(edit.SyncRuntime(m.open(options{}), c.runtime, writeOptions{}))
			m.equal("changes", changes(result.Plan), c.want)
			m.has("Skipped", result.Skipped, c.skipped)
		})
	}
}
