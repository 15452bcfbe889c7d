//go:build external && unix

package cli

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gsd-install/hosts"
	"gsd-install/resolver"
)

func TestWireADefeatedAgentRunsAtWhatWePredict(t *testing.T) {
	t.Parallel()
	for name, d := range defeats() {
		t.Run(name, func(t *testing.T) {
			s := realHosts(t)
			d.arrange(s)
			if r := s.verify(2, resolver.Runtime(d.host))["a"]; r.Status != "overridden" || r.Got != d.runs {
				t.Errorf("verify: %+v", r)
			}
			sent := s.perform(&play{host: d.host, chain: []string{"a"}}).last().effort
			if predicted := s.list(d.host)["a"].Effort; sent != d.runs || predicted != sent {
				t.Errorf("sent %q, predicted %q", sent, predicted)
			}
		})
	}
}

func TestWireOpenCodeMergesAProjectsFileOverTheGlobalOne(t *testing.T) {
	t.Parallel()
	s := realHosts(t)
	defeat{host: "opencode"}.arrange(s)
	for _, step := range []struct{ header, env, want string }{
		{"", "", "xhigh"},
		{"variant: low\n", "", "low"},
		{"variant: low\n", "OPENCODE_CONFIG_DIR=" + s.path("moved"), "xhigh"},
	} {
		s.write("work/.opencode/agent/a.md", agentTemplate("a", step.header))
		if step.env != "" {
			must(0, os.Rename(s.path("home/.config/opencode"), s.path("moved")))
			s.env = append(s.env, step.env)
		}
		sent := s.perform(&play{host: "opencode", chain: []string{"a"}}).last().effort
		if predicted := s.list("opencode")["a"].Effort; sent != step.want || predicted != sent {
			t.Errorf("%+v: sent %q, predicted %q", step, sent, predicted)
		}
	}
}

// An administrator's settings have a fixed place, so this test runs itself again over a private copy of /etc.
func TestWireManagedSettings(t *testing.T) {
	if os.Getenv("GSD_TEST_PRIVATE_ETC") == "" {
		const script = `mount -t tmpfs none "$0" && mkdir "$0/u" "$0/w" &&
			mount -t overlay none -o "lowerdir=/etc,upperdir=$0/u,workdir=$0/w" /etc && exec "$@"`
		cmd := exec.Command(
			"unshare",
			"-m",
			"sh",
			"-c",
			script,
			t.TempDir(),
			os.Args[0],
			"-test.v",
			"-test.run=^"+t.Name()+"$",
		)
		cmd.Env = append(os.Environ(), "GSD_TEST_PRIVATE_ETC=1")
		if output, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(output), "--- PASS") {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	for _, key := range []string{"lockedEffortLevel", "maxEffortLevel"} {
		s := realHosts(t)
		defeat{host: "claude"}.arrange(s)
		must(0, os.MkdirAll("/etc/claude-code", 0o755))
		must(0, os.WriteFile("/etc/claude-code/managed-settings.json", []byte(`{"`+key+`": "low"}`), 0o644))
		sent := s.perform(&play{host: "claude", chain: []string{"a"}}).last().effort
		if row := s.list("claude")["a"]; sent != "low" || row.Effort != sent || !strings.Contains(row.Source, key) {
			t.Errorf("sent %q, predicted %+v", sent, row)
		}
		if r := s.verify(2, "claude")["a"]; r.Status != "overridden" {
			t.Errorf("verify: %+v", r)
		}
	}
	must(0, os.RemoveAll("/etc/claude-code"))
	for _, c := range []struct{ host, file, content string }{
		{"claude", "claude-code/.claude/agents/x.md", agentTemplate("a", "effort: high\n")},
		{"claude", "claude-code/managed-settings.json", `{"allowManagedHooksOnly": true}`},
		{"claude", "claude-code/managed-settings.json", `{"strictKnownMarketplaces": []}`},
		{"claude", "claude-code/managed-settings.json", `{"strictPluginOnlyCustomization": true}`},
		{"codex", "codex/agents/x.toml", codexRole("b", "low", "")},
		{"codex", "codex/managed_config.toml", "[agents]\ndefault_subagent_model = 'gpt-5.5'\n"},
		{"codex", "codex/requirements.toml", "[features]\nhooks = false\n"},
		{"codex", "codex/requirements.toml", "allow_managed_hooks_only = true\n"},
	} {
		d := &drawnSetup{
			scratch: realHosts(t),
			host:    c.host,
			start:   "work/.",
			agents:  []string{"a", "b", liveCast()[c.host][0]},
		}
		defeat{host: c.host}.arrange(d.scratch)
		d.expect(0, "set", d.agents[2], "low", "--force")
		d.expect(0, "live", "on", "--host", c.host)
		if c.host == "codex" {
			d.trustHooks()
		}
		file := filepath.Join("/etc", c.file)
		must(0, errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(c.content), 0o644)))

		if faults := d.disagreements(); len(faults) > 0 {
			t.Errorf("with %s: %q", c.content, faults)
		}
		must(0, os.Remove(file))
	}
}

func TestWireTheToolsOnOfferAreThoseOfTheTable(t *testing.T) {
	t.Parallel()
	for host, want := range map[string][2]string{
		"claude":   {"NotebookEdit Read", "Bash Edit Write"}, // beside Bash, it searches through that
		"copilot":  {"view", "bash create edit glob grep list_bash read_bash stop_bash"},
		"opencode": {"read", "bash edit glob grep write"},
		"kilo":     {"read", "background_process bash edit glob grep write"},
	} {
		t.Run(host, func(t *testing.T) {
			s := realHosts(t)
			s.template("a", "tools: Read, NotebookEdit, MultiEdit, bash, shell\n")
			s.template("b", "tools: Bash, Write, Edit, Grep, Glob\n")
			s.expect(0, "install", "--templates", "t", "--host", host)
			for i, agent := range []string{"a", "b"} {
				tools := slices.DeleteFunc(s.perform(&play{host: host, chain: []string{agent}}).last().tools,
					func(tool string) bool { return tool == "SubagentHandback" })
				if slices.Sort(tools); strings.Join(tools, " ") != want[i] {
					t.Errorf("%s is offered %q", agent, tools)
				}
			}
		})
	}
}

func TestWireWeFindTheConfigThatGSDCoreFinds(t *testing.T) {
	t.Parallel()
	for name, arrange := range layouts() {
		s := realHosts(t)
		cwd, _ := arrange(s)
		theirs := exec.Command(
			realHost(t, "node"),
			realHost(t, "gsd-tools"),
			"resolve-execution",
			"gsd-planner",
			"--raw",
		)
		theirs.Dir, theirs.Env = s.path(cwd), s.env
		ours := s.expect(0, "resolve-execution", "gsd-planner", "--raw", "--cwd", s.path(cwd)).stdout
		if answer := strings.TrimSpace(string(must(theirs.Output()))); answer != strings.TrimSpace(ours) {
			t.Errorf("%s: gsd-core answers %s, and we %s", name, answer, ours)
		}
	}
}

func TestWireListNamesWhatTheHostOffers(t *testing.T) {
	t.Parallel()
	for host, offer := range map[string]string{
		"claude": `Available agents: ([^"]*)`, "codex": `Available roles:(.*?)"`, "copilot": `Valid types are: ([^"]*)`,
	} {
		s := realHosts(t)
		s.expect(0, "install", "--host", host)
		s.installPlugin(resolver.Runtime(host))
		s.write("work/.claude/agents/team/x.md", agentTemplate("mine", ""))
		s.write(claudeAgents+"broken.md", "---\nname: broken\n---\nx")
		s.write("home/.codex/agents/team/x.toml", "name = 'mine'\ndescription = 'd'\ndeveloper_instructions = 'x'\n")
		s.write("home/.codex/agents/broken.toml", "name =")
		p := s.perform(&play{host: host, chain: []string{"nobody"}})
		said := regexp.MustCompile(offer).FindStringSubmatch(p.requests[len(p.requests)-1].body)[1]
		offered := strings.Split(strings.Split(said, `\n`)[0], ", ")
		if host == "codex" {
			offered = nil
			for _, role := range regexp.MustCompile(`\\n([\w-]+): \{`).FindAllStringSubmatch(said, -1) {
				offered = append(offered, role[1])
			}
		}
		rows := s.list(host)
		unnamed := []string{"fork", "teammate", "workflow-subagent"} // Claude Code has these, and does not offer them
		maps.DeleteFunc(rows, func(name string, row listed) bool {
			return row.State == "unreadable" || slices.Contains(unnamed, name)
		})
		if diff := cmp.Diff(slices.Sorted(slices.Values(offered)), slices.Sorted(maps.Keys(rows))); diff != "" {
			t.Errorf("%s (-offered +listed):\n%s", host, diff)
		}
	}
}

func TestWireAgentsOfOtherHostsLoadWithTheirEffort(t *testing.T) {
	t.Parallel()
	for own, count := range map[resolver.Runtime]int{"codex": 43, "copilot": 56, "opencode": 7} {
		s := realHosts(t)
		// The samples' own models are of providers, and of a Codex, that the recorder cannot stand in for.
		s.write(
			homeConfig,
			`{"model_profile_overrides": {"opencode": {"sonnet": "anthropic/claude-opus-4-8"}, "codex": {"sonnet": "gpt-5.5"}}}`,
		)
		samples := filepath.Join(required(t, "GSD_TEST_CORPUS"), "..", "formats", string(own))
		installed := s.expect(0, "install", "--templates", samples, "--host", strings.Join(hostNames(), ","))
		if strings.Count(installed.stdout, "Levels on") != len(hosts.All()) {
			t.Errorf("%s: %s", own, installed.stdout)
		}
		for _, host := range []resolver.Runtime{"claude", own} {
			results := s.verify(0, host)
			maps.DeleteFunc(results, func(_ string, r verified) bool { return r.Status != "ok" || r.Got != r.Want })
			if len(results) != count {
				t.Errorf("%d of %s's %d agents are proven on %s", len(results), own, count, host)
			}
		}
	}
}

func TestWireRunStopsAtAMistakeOfItsOwn(t *testing.T) {
	t.Parallel()
	s := realHosts(t)
	s.mockAPI()
	s.expect(0, "install")
	for _, host := range []resolver.Runtime{"claude", "codex"} {
		run := "run gsd-executor go --attempts 3 --host " + string(
			host,
		) + " --bin " + string(
			host,
		) + "=" + realHost(
			t,
			host,
		)
		s.says(2, run+" -- --no-such-flag", "after 1 attempt")
		if host == "codex" {
			s.says(2, run+" --cwd ../tmp", "end the command with -- --skip-git-repo-check")
		}
	}
}

func TestWireTheReadmesOutputIsReal(t *testing.T) {
	t.Parallel()
	s := realHosts(t)
	prepareExamples(s)
	checkExamples(t, "README.md", func(args []string) (string, bool) {
		if args[0] == "verify" {
			args = append(args, "--bin", "claude="+realHost(t, "claude"))
		}
		return s.example(args), true
	})
}

func TestWireTheWalkToSpendLessIsReal(t *testing.T) {
	t.Parallel()
	walkToSpendLess(newScratch(t), "--bin", "claude="+realHost(t, "claude"))
}

func TestWireAnExtendedAgentLoadsAndGeminisKeepsItsModel(t *testing.T) {
	t.Parallel()
	s := realHosts(t)
	collection := filepath.Join(required(t, "GSD_TEST_CORPUS"), "voltagent")
	s.write("work/t/x.md", "---\nextends: python-pro\neffort: low\n---\nOur own words.\n")
	s.template("g", "kind: local\nmodel: gemini-3-flash-preview\nmax_turns: 5\ntools: [read_file]\n")
	s.expect(0, "add", collection, "python-pro", "sql-*", "--host", "claude,codex,gemini")
	s.expect(0, "add", "t")
	for _, host := range []string{"claude", "codex"} {
		sent := s.perform(&play{host: host, chain: []string{"python-pro"}}).last()
		if sent.effort != "low" || !strings.Contains(sent.body, "Our own words.") ||
			!strings.Contains(sent.body, "senior Python") {
			t.Errorf("%s sent %q and %.300s", host, sent.effort, sent.body)
		}
	}
	if r := s.verify(0, "gemini", "g")["g"]; r.Model != "gemini-3-flash-preview" {
		t.Errorf("%+v", r)
	}
}

func TestWireThePublicCollectionsAreSources(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	for _, collection := range []string{"voltagent", "agency-agents"} {
		must(0, os.CopyFS(s.path(collection), os.DirFS(filepath.Join(required(t, "GSD_TEST_CORPUS"), collection))))
		s.commit(collection)
	}
	s.says(0, "add "+s.url("voltagent")+" python-pro sql-* --local --claude", "2 created")
	s.says(0, "add "+s.url("agency-agents")+" code-reviewer", "1 created")
	s.says(1, "add "+s.url("voltagent")+" code-reviewer", "gives the agent")
	s.remove("home")
	s.says(0, "check", "3 unchanged")
}
