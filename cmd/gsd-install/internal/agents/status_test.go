package agents_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/inventory"
	"gsd-install/hosts"
)

// A problem is what a test expects of an agents.Problem.
type problem struct {
	kind agents.ProblemKind
	// agents and fix are joined by spaces, and fix lacks --home. message is only a part of the message.
	agents, message, fix string
}

func (m machine) status(options workspace.Options) ([]agents.HostStatus, []agents.Problem) {
	ws := m.locate(options)
	_ = ws.LoadConfig() // Status reports the error
	statuses, problems, err := agents.Status(ws)
	return must(statuses, err), problems
}

func (m machine) checkProblems(t *testing.T, options workspace.Options, want ...problem) {
	t.Helper()
	_, problems := m.status(options)
	var got []problem
	for _, p := range problems {
		fix := strings.Replace(strings.Join(p.Fix, " "), " --home "+m.path("home"), "", 1)
		got = append(got, problem{p.Kind, strings.Join(p.Agents, " "), p.Message, fix})
	}
	matches := func(got, want problem) bool {
		hasMessage := strings.Contains(got.message, want.message)
		got.message = want.message
		return hasMessage && got == want
	}
	if !slices.EqualFunc(got, want, matches) {
		t.Errorf("the problems are\n%q, want\n%q", got, want)
	}
}

const (
	installFix = "install --global --host claude"
	syncFix    = "effort-sync --global --host claude"
	liveFix    = "live on --host claude"
	outOfDate  = "its file is not what its template and your policy give"
)

// installed returns a machine with the agents a and b installed for Claude Code, at the built-in level high.
func installed(t *testing.T) machine {
	m := newMachine(t, files{"t/a.md": agentFile("a", ""), "t/b.md": agentFile("b", "")})
	m.install("claude")
	return m
}

func TestStatusReportsADeletedTemplate(t *testing.T) {
	m := installed(t)
	m.checkProblems(t, workspace.Options{})
	m.remove("t/b.md")
	m.checkProblems(t, workspace.Options{}, problem{"drift", "b", outOfDate, installFix})
	m.install("claude")
	m.checkProblems(t, workspace.Options{})
}

func TestStatusReportsEachDriftFromAnInstallOnce(t *testing.T) {
	for name, c := range map[string]struct {
		write  files
		remove string
		want   []problem
	}{
		"a new template": {
			write: files{"t/c.md": agentFile("c", "")}, want: []problem{{"drift", "c", outOfDate, installFix}},
		},
		"a changed template": {
			write: files{"t/a.md": agentFile("a", "color: red\n")}, want: []problem{{"drift", "a", outOfDate, installFix}},
		},
		"a changed policy": {
			write: files{homeConfig: override("?", "low")}, want: []problem{{"drift", "a b", outOfDate, installFix}},
		},
		"a deleted file": {remove: claudeAgent, want: []problem{{"drift", "a", outOfDate, installFix}}},
		"an edited file": {
			write: files{claudeAgent: agentFile("a", "effort: high\n") + "More.\n"},
			want:  []problem{{"drift", "a", "its file ", ""}},
		},
		"an edited file, which only a sync can update": {
			write: files{claudeAgent: agentFile("a", "effort: low\n") + "More.\n"},
			want:  []problem{{"drift", "a", "its file ", ""}, {"stale", "a", "does not have", syncFix}},
		},
		"a broken template": {write: files{"t/a.md": "---\nname: a\n"}, want: []problem{{"drift", "", "a.md", ""}}},
		"a broken template hides no deleted file": {
			write: files{"t/b.md": "---\nname: b\n"}, remove: claudeAgent,
			want: []problem{{"drift", "", "b.md", ""}, {"drift", "a", "is missing or empty", installFix}},
		},
		"an install does not fix a setting": {
			write: files{homeConfig: override("a", "max"), claudeSettings: `{"maxEffortLevel": "high"}`},
			want:  []problem{{"drift", "a", outOfDate, installFix}, {"overridden", "a", "maxEffortLevel", ""}},
		},
		"an install does not fix someone else's file of the same name": {
			write: files{"work/.claude/agents/a.md": agentFile("a", ""), homeConfig: override("a", "low")},
			want: []problem{
				{"drift", "a", outOfDate, installFix},
				{"stale", "a", "does not have", "effort-sync --local --host claude"},
				{"hidden", "a", "it is hidden", ""},
			},
		},
		"a hidden file": {
			write: files{"work/.claude/agents/a.md": agentFile("a", "")},
			want:  []problem{{"hidden", "a", "it is hidden by the hand-written agent of its name in ", ""}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := installed(t)
			m.writeAll(c.write)
			if c.remove != "" {
				m.remove(c.remove)
			}
			m.checkProblems(t, workspace.Options{}, c.want...)
		})
	}
}

func TestStatusLooksForDriftInEachChosenScopeAndHost(t *testing.T) {
	m := newMachine(t, files{"t/a.md": agentFile("a", "")})
	m.install("codex")
	m.installWith(workspace.Options{Local: true, Hosts: hostsOf("claude")})
	m.write("t/a.md", agentFile("a", "")+"More.\n")
	local := problem{"drift", "a", outOfDate, "install --local --host claude"}
	global := problem{"drift", "a", outOfDate, "install --global --host codex"}
	m.checkProblems(t, workspace.Options{}, local, global)
	m.checkProblems(t, workspace.Options{Local: true}, local)
	m.checkProblems(t, workspace.Options{Hosts: hostsOf("codex")}, global)
}

func TestStatusKeepsTheProblemsOfTwoHostsApart(t *testing.T) {
	m := installed(t)
	m.install("codex")
	m.write(claudeAgent, agentFile("a", "effort: high\n")+"More.\n")
	m.write("home/.codex/agents/a.toml", codexAgent("a", "model_reasoning_effort = 'high'\n"))
	edited := problem{"drift", "a", "its file ", ""}
	m.checkProblems(t, workspace.Options{}, edited, edited)
}

func TestStatusLeavesOutASkillOfAnotherScope(t *testing.T) {
	m := newMachine(t, files{
		"home/.claude/skills/s/SKILL.md": agentFile("s", ""),
		homeConfig:                       effort(`"skill_overrides": {"s": "low"}`),
	})
	m.checkProblems(t, workspace.Options{Global: true}, problem{"needs_live", "s", "only live", liveFix})
	m.checkProblems(t, workspace.Options{Local: true})
}

func TestEachProblemOfAnAgentHasItsAdvice(t *testing.T) {
	const stale = "its file does not have what your policy gives"
	const above = "it runs at max, above your ceiling of high"
	atMax := agentFile("a", "effort: max\n")
	const gsdCoreManifest, listsA = "home/.claude/gsd-file-manifest.json", `{"files": {"agents/a.md": "x"}}`
	ceiling := effort(`"ceiling": "high"`)
	byTier := effort(`"routing_tier_defaults": {"light": "low"}, "agent_tiers": {"?": "light"}`)
	skillLow := effort(`"skill_overrides": {"s": "low"}`)
	for name, c := range map[string]struct {
		files files
		want  []problem
	}{
		"left alone":           {files{claudeAgent: atMax}, nil},
		"in step":              {files{claudeAgent: atMax, homeConfig: override("a", "max")}, nil},
		"broken, and unwanted": {files{claudeAgent: "---\nname: a\n"}, nil},
		"stale": {
			files{claudeAgent: atMax, homeConfig: override("a", "low")},
			[]problem{{"stale", "a", stale, syncFix}},
		},
		"two stale files share a fix, with globs escaped": {
			files{claudeAgent: atMax, "home/.claude/agents/b[1].md": agentFile("b", "effort: max\n"), homeConfig: byTier},
			[]problem{{"stale", "a b", stale, syncFix + " --include agents/a.md --include agents/b[[]1].md"}},
		},
		"two scopes do not": {
			files{claudeAgent: atMax, "work/.claude/agents/b.md": agentFile("b", ""), homeConfig: override("?", "low")},
			[]problem{
				{"stale", "a", stale, syncFix},
				{"stale", "b", stale, "effort-sync --local --host claude"},
			},
		},
		"an agent that --include would leave at a built-in level": {
			files{claudeAgent: agentFile("a", ""), homeConfig: byTier},
			[]problem{{"stale", "a", stale, syncFix + " --no-defaults --include agents/a.md"}},
		},
		"gsd-core's agent, never synced": {files{claudeAgent: agentFile("a", ""), gsdCoreManifest: listsA}, nil},
		"gsd-core's agent, which the config names": {
			files{claudeAgent: agentFile("a", ""), gsdCoreManifest: listsA, homeConfig: override("a", "low")},
			[]problem{{"stale", "a", "gsd-core wrote its file without an effort", syncFix + " --no-defaults"}},
		},
		"a built-in agent": {
			files{claudeSettings: "{}", homeConfig: override("Explore", "low")},
			[]problem{{"needs_live", "Explore", "only live can reach it", liveFix}},
		},
		"a host that loads no extension": {
			files{claudeSettings: `{"disableAllHooks": true}`, homeConfig: override("Explore", "low")},
			[]problem{{"needs_live", "Explore", "but the host loads no extension, because disableAllHooks", ""}},
		},
		"a host that must trust the hook": {
			files{"home/.codex/config.toml": "", homeConfig: override("worker", "low")},
			[]problem{{"needs_live", "worker", "and then trust the hook in Codex", ""}},
		},
		"an untrusted project": {
			files{
				"work/.codex/agents/a.toml": "name = 'a'\ndescription = 'd'\ndeveloper_instructions = 'x'\n",
				homeConfig:                  override("a", "low"),
			},
			[]problem{{"untrusted", "a", "does not trust", ""}},
		},
		"a model that takes no effort": {
			files{claudeAgent: agentFile("a", "model: claude-haiku-4-5\neffort: low\n"), homeConfig: override("a", "low")}, nil,
		},
		"a model that gets a lower level": {
			files{claudeAgent: agentFile("a", "model: claude-opus-4-5\neffort: max\n"), homeConfig: override("a", "max")}, nil,
		},
		"a file above the ceiling": {
			files{claudeAgent: atMax, homeConfig: ceiling},
			[]problem{{"above_ceiling", "a", above, syncFix + " --include agents/a.md"}},
		},
		"a hidden file above the ceiling is not counted twice": {
			files{claudeAgent: agentFile("a", ""), "work/.claude/agents/a.md": atMax, homeConfig: ceiling},
			[]problem{{"above_ceiling", "a", above, liveFix}},
		},
		"a model's default above the ceiling": {
			files{claudeAgent: agentFile("a", "model: claude-opus-4-7\n"), homeConfig: ceiling},
			[]problem{{"above_ceiling", "a", "it runs at xhigh", liveFix}},
		},
		"a managed file above the ceiling is only stale": {
			files{claudeAgent: atMax, homeConfig: ceiling, gsdCoreManifest: listsA},
			[]problem{{"stale", "a", stale, syncFix + " --no-defaults"}},
		},
		"an ignored level that leaves it above the ceiling": {
			files{claudeAgent: agentFile("a", "model: claude-opus-4-7\neffort: minimal\n"), homeConfig: ceiling},
			[]problem{{"above_ceiling", "a", "it runs at xhigh", liveFix}},
		},
		"another host's spare copy": {
			files{
				"work/.claude/agents/a.md":       atMax,
				"work/.github/agents/a.agent.md": agentFile("a", "reasoning-effort: max\n"),
				homeConfig:                       override("a", "max"),
			},
			nil,
		},
		"a skill": {
			files{"home/.claude/skills/s/SKILL.md": agentFile("s", ""), homeConfig: skillLow},
			[]problem{{"needs_live", "s", "only live can reach it", liveFix}},
		},
		"a damaged manifest": {
			files{claudeManifest: "{"},
			[]problem{{"drift", "", "gsd-install.lock.json", ""}},
		},
		"an invalid value": {files{homeConfig: effort(`"default": "hgih"`)}, []problem{{"config", "", "hgih", ""}}},
		"an unmatched key": {files{homeConfig: override("nobody", "low")}, []problem{{"config", "", "matches no agent", ""}}},
		"two broken configs": {
			files{homeConfig: "{", projectConfig: "{"},
			[]problem{{"config", "", "config.json", ""}, {"config", "", "defaults.json", ""}},
		},
	} {
		t.Run(name, func(t *testing.T) { newMachine(t, c.files).checkProblems(t, workspace.Options{}, c.want...) })
	}
}

func TestStatusReportsTheStateOfLive(t *testing.T) {
	const script = "home/.claude/skills/live-effort/hooks/register.js"
	claudeOn := func(then func(machine)) func(machine) {
		return func(m machine) {
			m.liveOn("claude")
			then(m)
		}
	}
	for name, c := range map[string]struct {
		arrange func(machine)
		state   agents.LiveState
		want    []problem
	}{
		"no extension": {func(m machine) { m.write("home/.gemini/settings.json", "{}") }, "unavailable", nil},
		"off":          {func(m machine) { m.write(claudeSettings, "{}") }, "off", nil},
		"on":           {claudeOn(func(m machine) { m.write(homeConfig, override("Explore", "low")) }), "on", nil},
		"the program is gone": {
			claudeOn(func(m machine) { m.remove(program) }),
			"not_loading", []problem{{"live_not_loading", "", "which is gone", liveFix}},
		},
		"the extension is changed": {
			claudeOn(func(m machine) { m.write(script, "changed") }),
			"not_loading", []problem{{"live_not_loading", "", "missing, changed or outdated", liveFix}},
		},
		"hooks are off": {
			claudeOn(func(m machine) { m.write(claudeSettings, `{"disableAllHooks": true}`) }),
			"not_loading", []problem{{"live_not_loading", "", "disableAllHooks", ""}},
		},
		"not yet trusted": {
			func(m machine) { m.liveOn("codex") },
			"awaits_trust", []problem{{"live_not_loading", "", "until you trust it", ""}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, nil)
			c.arrange(m)
			statuses, _ := m.status(workspace.Options{})
			check(t, "the state", statuses[0].Live, c.state)
			m.checkProblems(t, workspace.Options{}, c.want...)
		})
	}
}

func TestStatusAdvisesRenewingAnOldExtension(t *testing.T) {
	m := newMachine(t, nil)
	m.liveOn("claude")
	ws := m.open()
	ws.Snapshot(hosts.ForRuntime("claude")).Live = inventory.Live{Program: m.path(program), IsOld: true}
	_, problems, err := agents.Status(ws)
	if err != nil || len(problems) != 1 || problems[0].Kind != "live_outdated" {
		t.Fatalf("got %+v and %v", problems, err)
	}
	checkEach(t, []string{problems[0].Message, problems[0].Advice()}, "an earlier release", liveFix)
}

func TestStatusCountsTheAgentsOfEachHost(t *testing.T) {
	m := installed(t)
	m.writeAll(files{
		"work/.claude/agents/a.md":      agentFile("a", ""), // hides the installed one
		"home/.claude/agents/broken.md": "---\nname: broken\n",
		"home/.codex/config.toml":       "",
	})
	statuses, _ := m.status(workspace.Options{})
	var got []string
	for _, s := range statuses {
		others := s.Agents - len(s.Host.BuiltIn)
		got = append(got, fmt.Sprintf("%s: %d files, %d set, %d broken", s.Host.ID, others, s.SetByPolicy, s.Broken))
	}
	checkEach(t, got, "claude: 2 files, 1 set, 1 broken", "codex: 0 files, 0 set, 0 broken")
}

func TestAProblemReadsAsItsMessageAndItsCommand(t *testing.T) {
	p := agents.Problem{Message: "it is wrong"}
	check(t, "the advice with no fix", p.Advice(), "it is wrong")
	check(t, "the text with no fix", p.String(), "it is wrong")
	p.Fix = []string{"live", "on"}
	check(t, "the advice", p.Advice(), "run gsd-install live on")
	check(t, "the text", p.String(), "it is wrong; run gsd-install live on")
}
