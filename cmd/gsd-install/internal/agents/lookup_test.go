package agents_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/hosts"
)

func TestAnAgentIsFoundByTheHostsNameForIt(t *testing.T) {
	m := newMachine(t, map[string]string{"t/a.md": agentFile("Release v1.2", "")})
	m.install("gemini")
	agent, found := agents.Find(m.open("gemini"), hosts.ForRuntime("gemini"), "release-v1-2")
	if !found || agent.Spec.Name != "Release v1.2" {
		t.Errorf("found %+v", agent)
	}
}

func TestFindPrefersTheAgentThatRunsWithinTheChosenScope(t *testing.T) {
	m := newMachine(t, map[string]string{
		"home/.claude/agents/a.md": agentFile("a", "effort: low\n"),
		"work/.claude/agents/a.md": agentFile("a", "effort: max\n"),
	})
	both, _ := agents.Find(m.open(), hosts.ForRuntime("claude"), "a")
	check(t, "the effort of the winner", both.File.Effort, "max")
	global, _ := agents.Find(m.openWith(workspace.Options{Global: true}), hosts.ForRuntime("claude"), "a")
	check(t, "the effort under --global", global.File.Effort, "low")
}

func TestNamesAreSortedAndComeFromTheHostsAndTheCatalog(t *testing.T) {
	m := newMachine(t, map[string]string{"t/a.md": agentFile("Release v1.2", "")})
	m.install("claude", "codex")
	names := agents.Names(m.open())
	for _, name := range []string{"Explore", "worker", "gsd-planner", "release-v1.2"} {
		check(t, "having "+name, slices.Contains(names, name), true)
	}
	check(t, "being sorted", slices.IsSorted(names), true)
	check(t, "the count without repeats", len(slices.Compact(slices.Clone(names))), len(names))
}

func TestANameThatNoAgentHasIsExplained(t *testing.T) {
	m := newMachine(t, map[string]string{
		"home/.claude/agents/reviewer.md":     agentFile("reviewer", ""),
		"home/.claude/skills/deploy/SKILL.md": agentFile("deploy", ""),
	})
	m.addPlugin()
	for name, c := range map[string]struct {
		typed string
		// exists and notFound are parts of the errors from CheckExists and NotFoundError. "" is no error, or no call.
		exists, notFound string
		meant, glob      string
	}{
		"an agent":           {typed: "reviewer"},
		"a glob":             {typed: "rev*"},
		"in the catalog":     {typed: "gsd-plan*"},
		"an invalid glob":    {typed: "[", exists: "is not a valid glob"},
		"a typo":             {typed: "revxewer", exists: "did you mean", notFound: "did you mean"},
		"nothing like it":    {typed: "zzz", exists: "pass --force", notFound: "shows the names"},
		"the session":        {typed: "Main", exists: "`claude --effort low`", notFound: "your session itself"},
		"a skill":            {typed: "/deploy", exists: "is a skill", notFound: "is a skill", meant: "deploy"},
		"a plugin":           {typed: "kit", exists: "is a plugin", notFound: "is a plugin", meant: "kit:p", glob: "kit:*"},
		"without the plugin": {typed: "p", notFound: "is a plugin's agent", meant: "kit:p"},
	} {
		t.Run(name, func(t *testing.T) {
			checkError(t, agents.CheckExists(m.open(), c.typed), c.exists)
			if c.notFound == "" {
				return
			}
			err := agents.NotFoundError(m.open(), c.typed, hostsOf("claude"))
			checkError(t, err, c.notFound)
			miss, _ := errors.AsType[agents.NearMissError](err)
			check(t, "Meant", strings.Join(miss.Meant, " "), c.meant)
			check(t, "Glob", miss.Glob, c.glob)
			check(t, "IsSkill", miss.IsSkill, name == "a skill")
		})
	}
}
