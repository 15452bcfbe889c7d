package agents_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/cmd/gsd-install/internal/verify"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/decide"
	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/resolver"
)

func TestAWorkspaceDecidesWithNoCommandLineAndNoRealDisk(t *testing.T) {
	disk, home := afero.NewMemMapFs(), t.TempDir()
	agentFile := filepath.Join(home, ".claude", "agents", "team", "mine.md")
	for path, content := range map[string]string{
		agentFile: "---\nname: mine\ndescription: d\neffort: high\n---\nx\n",
		filepath.Join(home, ".gsd", "defaults.json"): `{"effort": {"agent_overrides": {"mine": "low", "b": "hgih"}}}`,
	} {
		must(0, afero.WriteFile(disk, path, []byte(content), 0o644))
	}
	open := func() *workspace.Workspace {
		env := workspace.Environment{Disk: store.Disk{Fs: disk}, Dir: home}
		ws := must(workspace.Locate(env, workspace.Options{Home: home}))
		must(0, ws.LoadConfig())
		return ws
	}
	expect := func(effort resolver.Effort, state decide.State) {
		t.Helper()
		rows := must(agents.List(open(), agents.Filter{Globs: []string{"mine"}}))
		if len(rows) != 1 || rows[0].Effort.Sent != effort || rows[0].State != state {
			t.Fatalf("want one row, %s and %s; got %+v", effort, state, rows)
		}
	}

	if warnings := open().TakeWarnings(); len(warnings) != 1 || !strings.Contains(warnings[0], "hgih") {
		t.Errorf("the warnings are %q", warnings)
	}
	expect(resolver.High, decide.Stale)
	must(edit.Sync(open(), generator.SyncOptions{Include: []string{"mine"}}, workspace.WriteOptions{DryRun: true}))
	expect(resolver.High, decide.Stale)
	must(edit.Sync(open(), generator.SyncOptions{Include: []string{"mine"}}, workspace.WriteOptions{}))
	expect(resolver.Low, decide.InStep)
	if content := string(must(afero.ReadFile(disk, agentFile))); !strings.Contains(content, "\neffort: low\n") {
		t.Errorf("the file contains %q", content)
	}
}

func TestAWorktreeHasItsMainCheckoutsAgentsOnKiloOnly(t *testing.T) {
	m := newMachine(t, map[string]string{
		"main/.git/worktrees/w/commondir": "../..\n",
		"main/.kilo/agents/a.md":          agentFile("a", "model: openai/gpt-5.5\nvariant: low\n"),
		"main/.kilo/agents/b.md":          agentFile("b", "model: openai/gpt-5.5\nvariant: low\n"),
		"work/.kilo/agents/b.md":          agentFile("b", "variant: high\n"),
		"main/.opencode/agents/a.md":      agentFile("a", ""),
	})
	must(0, m.disk.RemoveAll(m.path("work/.git")))
	m.write("work/.git", "gitdir: ../main/.git/worktrees/w\n")
	for name, want := range map[string]resolver.Effort{"a": resolver.Low, "b": resolver.High} {
		if row := m.row(t, "kilo", name); row.Effort.Sent != want {
			t.Errorf("%s runs at %q, want %s", name, row.Effort.Sent, want)
		}
	}
	if rows, _ := agents.List(m.open("opencode"), agents.Filter{Globs: []string{"a"}}); len(rows) > 0 {
		t.Errorf("OpenCode has %s", rows[0].Path)
	}
}

func TestVerifyExpectsTheNamesakeOfAFileThatTheHostRejects(t *testing.T) {
	m := newMachine(t, map[string]string{
		"home/.gemini/agents/a.md":                          agentFile("a", "color: red\n"),
		"home/.gemini/extensions/kit/gemini-extension.json": `{"name": "kit", "version": "1"}`,
		"home/.gemini/extensions/kit/agents/a.md":           agentFile("a", ""),
	})
	jobs, _, err := verify.AgentJobs(m.open("gemini"), nil, []string{"*"}, nil)
	must(0, err)
	agent := jobs[0].Agents[0]
	if agent.Predicted != "high" ||
		!strings.Contains(agent.Overridden, m.path("home/.gemini/extensions/kit/agents/a.md")) {
		t.Errorf("%+v", agent)
	}
}

func TestOpenCodeMayTakeEitherOfTwoAgentsOfOneNameInOneFolder(t *testing.T) {
	others := map[string]bool{"home/.config/opencode/agents/z.md": true, "work/.opencode/agents/a.md": false}
	for other, isUnpredictable := range others {
		ws := newMachine(t, map[string]string{
			"home/.gsd/defaults.json":           `{"effort": {"default": "low"}}`,
			"home/.config/opencode/agents/a.md": agentFile("a", "model: openai/gpt-5.5\n"),
			other:                               agentFile("a", "model: openai/gpt-5.5\nvariant: low\n"),
		}).open("opencode")
		problems := agents.Problems(ws, must(agents.List(ws, agents.Filter{Globs: []string{"a"}})))
		if len(problems) != 1 || strings.Contains(problems[0].Message, "cannot be predicted") != isUnpredictable {
			t.Errorf("beside %s: %+v", other, problems)
		}
	}
}

func TestABuiltInAgentThatRunsAtTheWantedLevelAnywayIsInStep(t *testing.T) {
	m := newMachine(t, map[string]string{"home/.gsd/defaults.json": `{"effort": {"default": "medium"}}`})
	if row := m.row(t, "claude", "statusline-setup"); row.Effort.Sent != resolver.Medium || row.State != decide.InStep {
		t.Errorf("it runs at %s, and is %s", row.Effort.Sent, row.State)
	}
}

func TestTheLowestOfSeveralCapsApplies(t *testing.T) {
	for _, caps := range [][2]string{{"low", "high"}, {"high", "low"}} {
		m := newMachine(t, map[string]string{
			"home/.claude/agents/a.md":   agentFile("a", "effort: max\n"),
			"home/.claude/settings.json": `{"maxEffortLevel": "` + caps[0] + `"}`,
			"work/.claude/settings.json": `{"maxEffortLevel": "` + caps[1] + `"}`,
		})
		if row := m.row(t, "claude", "a"); row.Effort.Sent != resolver.Low {
			t.Errorf("under the caps %q it runs at %s", caps, row.Effort.Sent)
		}
	}
}

func TestAProjectsAgentInheritsMissingKeysFromTheGlobalOneOfItsName(t *testing.T) {
	m := newMachine(t, map[string]string{
		"home/.config/opencode/agents/a.md": agentFile("a", "model: anthropic/claude-opus-4-8\nvariant: low\n"),
		"work/.opencode/agents/a.md":        agentFile("a", ""),
	})
	if row := m.row(t, "opencode", "a"); row.Effort.Sent != resolver.Low || row.Model.Sent != "anthropic/claude-opus-4-8" {
		t.Errorf("it runs at %q on %q", row.Effort.Sent, row.Model.Sent)
	}
}

func namesOf(rows []*agents.Outcome) string {
	var names []string
	for _, row := range rows {
		names = append(names, row.Name)
	}
	return strings.Join(names, " ")
}

// mixedMachine has these agents on Claude Code, beside the built-in ones:
//
//	x-a  hand-written  sonnet  low     left alone
//	X-B  hand-written  haiku   max     stale
//	x-c  installed     -       high    in step
//	x-d  hand-written  -       (none)  left alone, and in the project
func mixedMachine(t *testing.T) machine {
	m := newMachine(t, map[string]string{
		homeConfig:                   effort(`"agent_overrides": {"X-B": "low"}`),
		"t/x-c.md":                   agentFile("x-c", ""),
		"home/.claude/agents/x-a.md": agentFile("x-a", "model: sonnet\neffort: low\n"),
		"home/.claude/agents/x-b.md": agentFile("X-B", "model: haiku\neffort: max\n"),
		"work/.claude/agents/x-d.md": agentFile("x-d", ""),
	})
	m.install("claude")
	return m
}

func TestListFiltersAndSorts(t *testing.T) {
	m := mixedMachine(t)
	ours := []string{"x-*"}
	for name, c := range map[string]struct {
		filter agents.Filter
		want   string
	}{
		"by name, in any case": {agents.Filter{Globs: ours}, "x-a X-B x-c x-d"},
		"by effort":            {agents.Filter{Globs: ours, Order: "effort"}, "X-B x-c x-a x-d"},
		"by origin":            {agents.Filter{Globs: ours, Order: "origin"}, "x-c x-a X-B x-d"},
		"by model":             {agents.Filter{Globs: ours, Order: "model"}, "x-c x-d X-B x-a"},
		"by state":             {agents.Filter{Globs: ours, Order: "state"}, "x-c X-B x-a x-d"},
		"either of two globs":  {agents.Filter{Globs: []string{"x-d", "Expl*"}}, "Explore x-d"},
		"a file's name":        {agents.Filter{Globs: []string{"x-a.md"}}, "x-a"},
		"no match":             {agents.Filter{Globs: []string{"y"}}, ""},
		"an origin":            {agents.Filter{Origins: []inventory.Origin{inventory.HandWritten}}, "x-a X-B x-d"},
		"the level that runs":  {agents.Filter{Efforts: []resolver.Effort{"low"}}, "x-a"},
		"either of two levels": {agents.Filter{Efforts: []resolver.Effort{"high", "max"}}, "X-B x-c"},
		"inherit":              {agents.Filter{Globs: ours, Efforts: []resolver.Effort{"inherit"}}, "x-d"},
		"a state":              {agents.Filter{States: []decide.State{decide.Stale}}, "X-B"},
		"every field must match": {
			agents.Filter{Efforts: []resolver.Effort{"low", "max"}, States: []decide.State{decide.LeftAlone}}, "x-a",
		},
	} {
		t.Run(name, func(t *testing.T) {
			check(t, "the list", namesOf(must(agents.List(m.open(), c.filter))), c.want)
			check(t, "IsEmpty", c.filter.IsEmpty(), false)
		})
	}
	check(t, "IsEmpty with only an order", agents.Filter{Order: "effort"}.IsEmpty(), true)
	_, err := agents.List(m.open(), agents.Filter{Globs: []string{"["}})
	checkError(t, err, "the pattern")
}

func TestListCoversTheChosenHostsAndScopesHostByHost(t *testing.T) {
	m := newMachine(t, map[string]string{
		"home/.claude/agents/x-c.md": agentFile("x-c", ""),
		"work/.claude/agents/x-b.md": agentFile("x-b", ""),
		"home/.gemini/agents/x-a.md": agentFile("x-a", ""),
	})
	for name, c := range map[string]struct {
		options workspace.Options
		want    string
	}{
		"everything": {workspace.Options{}, "x-b x-c x-a"},
		"global":     {workspace.Options{Global: true}, "x-c x-a"},
		"local":      {workspace.Options{Local: true}, "x-b"},
		"one host":   {workspace.Options{Hosts: hostsOf("gemini")}, "x-a"},
	} {
		t.Run(name, func(t *testing.T) {
			rows := must(agents.List(m.openWith(c.options), agents.Filter{Globs: []string{"x-*"}}))
			check(t, "the list", namesOf(rows), c.want)
		})
	}
}

func TestWhatListWarnsOf(t *testing.T) {
	m := newMachine(t, map[string]string{
		homeConfig:                 effort(`"agent_overrides": {"a": "low", "nobody": "low"}`),
		"home/.claude/agents/a.md": agentFile("a", ""),
	})
	warnings := func(ws *workspace.Workspace) []string {
		must(agents.List(ws, agents.Filter{Globs: []string{"none"}}))
		return ws.TakeWarnings()
	}
	checkEach(t, warnings(m.open()), "agent_overrides.nobody: matches no agent")
	checkEach(t, warnings(m.open("claude"))) // the key may be for another host
	m.liveOn("claude")
	m.remove(program)
	checkEach(t, warnings(m.open("claude")), "Claude Code: live asks")
}

func TestSkillsAreListedAndNamedLikeAgents(t *testing.T) {
	m := newMachine(t, map[string]string{
		"home/.claude/agents/a.md":            agentFile("a", "effort: xhigh\n"),
		"home/.claude/skills/review/SKILL.md": agentFile("review", "effort: low\n"),
		"home/.claude/skills/split/SKILL.md":  agentFile("split", "context: fork\nagent: a\n"),
		"work/.claude/commands/deploy.md":     "Deploy.\n",
		"home/.claude/settings.json": `{"disableBundledSkills": true,
			"skillOverrides": {"init": "off", "security-review": "off"}}`,
	})
	list := func(options workspace.Options, filter agents.Filter) string {
		return namesOf(must(agents.ListSkills(m.openWith(options), filter)))
	}
	check(t, "all", list(workspace.Options{}, agents.Filter{}), "deploy review split")
	check(t, "by effort", list(workspace.Options{}, agents.Filter{Order: "effort"}), "split review deploy")
	check(t, "local", list(workspace.Options{Local: true}, agents.Filter{}), "deploy")
	check(t, "at xhigh", list(workspace.Options{}, agents.Filter{Efforts: []resolver.Effort{"xhigh"}}), "split")
	check(t, "named", namesOf(must(agents.NamedSkills(m.open(), []string{"split", "*e*"}))), "split deploy review")
	_, err := agents.NamedSkills(m.open(), []string{"split", "reviw"})
	checkError(t, err, `no host has a skill "reviw"; did you mean`)
}
