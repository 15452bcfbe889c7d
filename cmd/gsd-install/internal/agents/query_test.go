package agents_test

import (
	"testing"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/generator/decide"
	"gsd-install/hosts"
	"gsd-install/resolver"
)

func codexAgent(name, extra string) string {
	return "name = '" + name + "'\ndescription = 'd'\ndeveloper_instructions = 'x'\n" + extra
}

func TestAQueryFindsTheAgentOnAnyHostAndAnswersForTheRuntime(t *testing.T) {
	common := files{
		"home/.claude/agents/reviewer.md":  agentFile("reviewer", "effort: low\n"),
		"home/.claude/agents/broken.md":    "---\nname: broken\n",
		"home/.claude/agents/file.md":      agentFile("renamed", ""),
		"home/.codex/agents/reviewer.toml": codexAgent("reviewer", "model_reasoning_effort = 'medium'\n"),
		"home/.codex/agents/scout.toml":    codexAgent("scout", "model_reasoning_effort = 'medium'\n"),
	}
	for name, c := range map[string]struct {
		config, agent string
		level         resolver.Effort
		isKnown       bool
		inFile        string
		warnings      []string
	}{
		"on the runtime":        {"{}", "reviewer", "low", true, "low", nil},
		"on another runtime":    {`{"runtime": "codex"}`, "reviewer", "medium", true, "medium", nil},
		"only on another host":  {"{}", "scout", "medium", true, "", nil},
		"the config over files": {override("reviewer", "max"), "reviewer", "max", true, "low", nil},
		"only in the catalog":   {"{}", "gsd-planner", "xhigh", true, "", nil},
		"unknown":               {"{}", "zzz", "high", false, "", nil},
		"a typo":                {"{}", "revxewer", "high", false, "", []string{"neither in the catalog nor installed"}},
		"a broken file":         {"{}", "broken", "high", true, "", []string{"its effort cannot be read"}},
		"a key for a file":      {override("scout", "max"), "reviewer", "low", true, "low", nil},
		"a key for a name":      {override("renamed", "max"), "reviewer", "low", true, "low", nil},
		"a key for nobody":      {override("nobody", "max"), "reviewer", "low", true, "low", []string{"matches no agent"}},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, common)
			m.write(homeConfig, c.config)
			ws := m.open()
			result := agents.Query(ws, c.agent, decide.Query{}, nil)
			check(t, "the level", result.Effort.Wanted.Level, c.level)
			check(t, "IsKnown", result.IsKnown, c.isKnown)
			check(t, "the file's effort", result.File.File.Effort, c.inFile)
			check(t, "having a file", result.File.Path != "", c.inFile != "")
			check(t, "the argument", result.Argument.Level, "")
			checkEach(t, ws.TakeWarnings(), c.warnings...)
		})
	}
}

func TestTheArgumentOfAQueryIsFittedToTheHostThatItIsFor(t *testing.T) {
	flag := decide.Query{Override: resolver.FromFlag(resolver.Max, "--effort")}
	const routed = `{"effort": {"default": "low"}, "dynamic_routing": {"enabled": true, "max_escalations": 3}}`
	for name, c := range map[string]struct {
		config, inCodexFile string
		query               decide.Query
		level, argument     resolver.Effort
	}{
		"a retry climbs the runtime's levels": {
			`{"effort": {"default": "high", "agent_models": {"claude": {"a": "claude-opus-4-6"}}},
				"dynamic_routing": {"enabled": true}}`,
			"model = 'gpt-6-sol'\n", decide.Query{Attempt: new(1)}, "max", "max",
		},
		"clamped for the host":     {override("a", "max"), "", decide.Query{}, "max", "xhigh"},
		"for the model there":      {override("a", "max"), "model = 'gpt-6-sol'\n", decide.Query{}, "max", "max"},
		"that host's file first":   {"{}", "model_reasoning_effort = 'medium'\n", decide.Query{}, "medium", "medium"},
		"under the ceiling":        {effort(`"ceiling": "low"`), "", decide.Query{}, "low", "low"},
		"a flag beats the ceiling": {effort(`"ceiling": "low"`), "", flag, "max", "xhigh"},
		"a retry rises only once":  {routed, "", decide.Query{Attempt: new(1)}, "medium", "medium"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, files{
				homeConfig:                  c.config,
				claudeAgent:                 agentFile("a", "effort: low\n"),
				"home/.codex/agents/a.toml": codexAgent("a", c.inCodexFile),
			})
			result := agents.Query(m.open(), "a", c.query, hosts.ForRuntime("codex"))
			check(t, "the level", result.Effort.Wanted.Level, c.level)
			check(t, "the argument", result.Argument.Level, c.argument)
			check(t, "the file", result.File.Path, m.path(claudeAgent))
		})
	}
}

func TestAQueryTreatsADeletedFileAsNone(t *testing.T) {
	m := installed(t)
	m.remove(claudeAgent)
	ws := m.open()
	result := agents.Query(ws, "a", decide.Query{}, nil)
	check(t, "IsKnown", result.IsKnown, true)
	check(t, "the file", result.File.Path, "")
	checkEach(t, ws.TakeWarnings())
}
