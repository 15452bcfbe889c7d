package agents_test

import (
	"strings"
	"testing"
	"time"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

func TestTheAnswerToTheHook(t *testing.T) {
	m := newMachine(t, files{
		homeConfig: effort(`"ceiling": "xhigh",
			"agent_overrides": {"Explore": "low", "p": "medium", "unlisted": "high"},
			"agent_models": {"claude": {"Plan": "haiku"}},
			"skill_overrides": {"cheap": "low", "costly": "max", "lint": "medium"}`),
		"home/.claude/agents/unlisted.md": "---\nname: unlisted\n", // broken, so the host has the agent from elsewhere
		claudeAgent:                       agentFile("a", "effort: max\n"),
	})
	m.addPlugin()
	skills := func(names ...string) (used []host.UsedSkill) {
		for _, name := range names {
			used = append(used, host.UsedSkill{Name: name})
		}
		return used
	}
	ownAfterCheap := append(skills("cheap"), host.UsedSkill{Name: "own", Effort: "high"})
	for name, c := range map[string]struct {
		question host.Question
		effort   resolver.Effort
		model    resolver.Model
	}{
		"a built-in agent":         {host.Question{Agent: "Explore"}, "low", ""},
		"a plugin's agent":         {host.Question{Agent: "kit:p"}, "medium", ""},
		"an agent in no folder":    {host.Question{Agent: "unlisted"}, "high", ""},
		"a file above the ceiling": {host.Question{Agent: "a"}, "xhigh", ""},
		"an agent with no policy":  {host.Question{Agent: "claude"}, "", ""},
		"the session itself":       {host.Question{Effort: "max"}, "", ""},
		"the caller's effort":      {host.Question{Agent: "Explore", CallersEffort: "max"}, "", ""},
		"a script's effort":        {host.Question{Agent: "Explore", IsScripted: true, Effort: "max"}, "", ""},
		"offered levels, in any order": {
			host.Question{Agent: "a", Offered: []resolver.Effort{"high", "odd", "low"}}, "high", "",
		},
		"a model keeps the level": {host.Question{Agent: "Plan", SessionEffort: "high"}, "high", "haiku"},
		"the caller's model":      {host.Question{Agent: "Plan", Model: "sonnet"}, "", ""},

		"a skill":                         {host.Question{Skills: skills("cheap")}, "low", ""},
		"a skill above the ceiling":       {host.Question{Skills: skills("costly")}, "xhigh", ""},
		"the latest skill":                {host.Question{Skills: skills("cheap", "lint")}, "medium", ""},
		"the latest that has a level":     {host.Question{Skills: skills("cheap", "plain")}, "low", ""},
		"a later skill's own level":       {host.Question{Skills: ownAfterCheap}, "", ""},
		"a plugin's skill":                {host.Question{Skills: skills("kit:lint")}, "medium", ""},
		"a command in a subfolder":        {host.Question{Skills: skills("folder:lint")}, "", ""},
		"a skill over its agent":          {host.Question{Agent: "Explore", Skills: skills("lint")}, "medium", ""},
		"a plain skill follows its agent": {host.Question{Agent: "Explore", Skills: skills("plain")}, "low", ""},
		"but gets no model":               {host.Question{Agent: "Plan", Skills: skills("plain")}, "", ""},
		"a plain skill above the ceiling": {host.Question{Effort: "max", Skills: skills("plain")}, "xhigh", ""},
	} {
		t.Run(name, func(t *testing.T) {
			answer := agents.AnswerLive(m.open(), hosts.ForRuntime("claude"), c.question, time.Now())
			check(t, "the answer", answer, host.Answer{Effort: c.effort, Model: c.model})
		})
	}
}

func TestAMarkedRetryGetsMoreEffort(t *testing.T) {
	m := newMachine(t, files{
		homeConfig: `{"effort": {"default": "low"}, "dynamic_routing": {"enabled": true, "max_escalations": 3}}`,
	})
	for name, c := range map[string]struct {
		task, taskName string
		want           resolver.Effort
	}{
		"no mark":              {"Fix it", "fix", "low"},
		"the first attempt":    {"[attempt 0] Fix it", "", "low"},
		"a retry":              {"[attempt 1] Fix it", "", "medium"},
		"spaces and capitals":  {"\n [Attempt  2 ] Fix it", "", "high"},
		"a long task":          {"[attempt 1]" + strings.Repeat("x", 500), "", "medium"},
		"not at the start":     {"Fix it [attempt 1]", "", "low"},
		"only a number":        {"1] Fix it", "", "low"},
		"not closed":           {"[attempt 1", "", "low"},
		"in the name":          {"", "fix_attempt_2", "high"},
		"the name's last mark": {"", "fix_attempt_2_attempt_1", "medium"},
		"not at its end":       {"", "fix_attempt_2_again", "low"},
		"the task comes first": {"[attempt 0]", "fix_attempt_2", "low"},
		"a negative number":    {"[attempt -1]", "fix_attempt_2", "high"},
		"no number":            {"[attempt one]", "fix_attempt_2", "high"},
	} {
		t.Run(name, func(t *testing.T) {
			question := host.Question{Agent: "Explore", Task: c.task, TaskName: c.taskName}
			check(t, "the level", agents.AnswerLive(m.open(), hosts.ForRuntime("claude"), question, time.Now()).Effort, c.want)
		})
	}
}

func TestTheHookOfCodexUsesTheSessionsLogAndModel(t *testing.T) {
	const model = `"agent_models": {"codex": {"worker": "gpt-5.5"}}`
	for name, c := range map[string]struct {
		config, log string
		want        host.Answer
	}{
		"the ceiling lowers the session's level": {`"ceiling": "medium"`, "log", host.Answer{Effort: "medium"}},
		"a new model keeps it":                   {model, "log", host.Answer{Effort: "high", Model: "gpt-5.5"}},
		"the log is missing":                     {`"ceiling": "medium"`, "gone", host.Answer{}},
		"the session's model lacks max":          {`"default": "max"`, "log", host.Answer{Effort: "xhigh"}},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, files{
				homeConfig: effort(c.config),
				"log":      `{"type": "turn_context", "payload": {"model": "gpt-5.5", "effort": "high"}}` + "\n",
			})
			question := host.Question{Agent: "worker", SessionModel: "gpt-5.5", SessionLog: m.path(c.log)}
			check(t, "the answer", agents.AnswerLive(m.open(), hosts.ForRuntime("codex"), question, time.Now()), c.want)
		})
	}
}

func TestTheHookChangesNothingWhileAManifestIsDamaged(t *testing.T) {
	m := newMachine(t, files{homeConfig: effort(`"default": "low"`)})
	answer := func() resolver.Effort {
		return agents.AnswerLive(m.open(), hosts.ForRuntime("claude"), host.Question{Agent: "Explore"}, time.Now()).Effort
	}
	check(t, "the answer", answer(), "low")
	m.write(claudeManifest, "{")
	check(t, "the answer with a damaged manifest", answer(), "")
}
