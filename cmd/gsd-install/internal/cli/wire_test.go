//go:build external && unix

package cli

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

func required(t *testing.T, variable string) string {
	t.Helper()
	value := os.Getenv(variable)
	if value == "" {
		t.Fatalf("set %s; see docs/development.md", variable)
	}
	return value
}

// realHosts returns a scratch whose PATH has the pinned hosts and the system's tools, and no stand-in.
func realHosts(t *testing.T) *scratch {
	t.Helper()
	for _, link := range must(net.Interfaces()) {
		if link.Flags&net.FlagUp != 0 && link.Flags&net.FlagLoopback == 0 {
			t.Fatalf("the interface %s is up; real hosts run only in a network namespace", link.Name)
		}
	}
	s := newScratch(t)
	s.env = append(s.env, "PATH="+required(t, "GSD_TEST_HOSTS")+":/usr/bin:/bin")
	return s
}

func realHost(t *testing.T, h resolver.Runtime) string {
	t.Helper()
	return filepath.Join(required(t, "GSD_TEST_HOSTS"), string(h))
}

type verified struct{ Host, Agent, Want, Got, Model, Status, Error string }

// verify returns the results by agent. Later --bin flags beat the pinned host's.
func (s *scratch) verify(code int, h resolver.Runtime, args ...string) map[string]verified {
	s.t.Helper()
	pinned := string(h) + "=" + realHost(s.t, h)
	args = append([]string{"verify", "--json", "--timeout", "3m", "--host", string(h), "--bin", pinned}, args...)
	byAgent := map[string]verified{}
	for _, result := range decodeJSON[struct{ Results []verified }](s.expect(code, args...).stdout).Results {
		byAgent[result.Agent] = result
	}
	if left := must(os.ReadDir(s.path("tmp"))); len(left) != 1 {
		s.t.Errorf("left behind: %v", left)
	}
	return byAgent
}

func TestWireEveryLevelReachesEveryHost(t *testing.T) {
	t.Parallel()
	const pin = `"model_profile_overrides":{"opencode":{"sonnet":"anthropic/claude-opus-4-8"},` +
		`"kilo":{"sonnet":"anthropic/claude-opus-4-8"}}`
	// The last of each is the control: with no effort of its own it gets the session's, and on OpenCode none.
	for h, want := range map[resolver.Runtime]string{
		"claude": "low low medium high xhigh max medium", "codex": "low low medium high xhigh xhigh medium",
		"copilot": "low low medium high xhigh max medium", "opencode": "low low medium high xhigh max none",
		"gemini": "low low medium high high high high", "kilo": "low low medium high xhigh max none",
	} {
		t.Run(string(h), func(t *testing.T) {
			s := realHosts(t)
			seen := func() string {
				results, got := s.verify(0, h), []string{}
				for _, effort := range resolver.Efforts() {
					got = append(got, cmp.Or(results["at-"+string(effort)].Got, "none"))
				}
				return strings.Join(got, " ")
			}
			s.write("home/.gsd/defaults.json", "{"+pin+"}")
			s.expect(
				0,
				"install",
				"--host",
				string(h),
				"--templates",
				must(filepath.Abs("../../../../testdata/templates/levels")),
			)
			if got := seen(); got != want {
				t.Errorf("saw %q, want %q", got, want)
			}
			s.write(
				"home/.gsd/defaults.json",
				"{"+pin+`,"effort":{"default":"high","agent_overrides":{"at-high":"low","at-inherit":"xhigh"}}}`,
			)
			s.expect(0, "effort-sync")
			synced := "high high high low high high xhigh"
			if h == "gemini" {
				synced = "high high high low high high high"
			}
			if got, want := seen(), synced; got != want {
				t.Errorf("after a sync, saw %q, want %q", got, want)
			}
		})
	}
}

func TestWireLooseTemplatesAndPinsLoad(t *testing.T) {
	t.Parallel()
	s := realHosts(t)
	s.write(
		"home/.gsd/defaults.json",
		`{"effort":{"default":"max"},"fast_mode":{"enabled":true},"model_overrides":{"colon":"gpt-5.6-sol"},`+
			`"model_profile_overrides":{"opencode":{"sonnet":"openai/gpt-5.5","haiku":"anthropic/claude-haiku-4-5",`+
			`"opus":"google/gemini-3.5-flash"},`+
			`"kilo":{"sonnet":"openai/gpt-5.5","haiku":"anthropic/claude-haiku-4-5","opus":"anthropic/claude-opus-4-8"},`+
			`"gemini":{"haiku":"gemini-2.5-flash"}}}`,
	)
	s.expect(
		0,
		"install",
		"--host",
		strings.Join(hostNames(), ","),
		"--templates",
		must(filepath.Abs("../../../../testdata/templates/loose")),
		"--templates",
		must(filepath.Abs("../../../../testdata/templates/small")),
	)
	for _, h := range hosts.IDs() {
		results := s.verify(0, h)
		for _, r := range results {
			if r.Status != "ok" || r.Got != r.Want || len(results) != 8 {
				t.Errorf("%+v, of %d", r, len(results))
			}
		}
		if r := results["colon"]; h == "codex" && (r.Got != "max" || r.Model != "gpt-5.6-sol") {
			t.Errorf("a pinned model that takes max: %+v", r)
		}
	}
}

func TestWireAnEffortThatWeCouldNotApplyIsReportedAsThat(t *testing.T) {
	t.Parallel()
	s := realHosts(t)
	s.write("home/.gsd/defaults.json", `{"model_overrides":{"gsd-planner":"claude-sonnet-4-6"}}`)
	s.expect(0, "install", "--claude", "--opencode")
	for h, got := range map[resolver.Runtime]string{"claude": "high", "opencode": ""} {
		r := s.verify(0, h, "gsd-planner")["gsd-planner"]
		if r.Status != "not_applied" || r.Got != got || !strings.Contains(r.Error, "not applied") {
			t.Errorf("%+v", r)
		}
	}
}

func TestWireFailuresGiveTheirCause(t *testing.T) {
	t.Parallel()
	s := realHosts(t)
	s.expect(0, "install")
	edit := func(name, from, to string) { s.write(name, strings.Replace(s.read(name), from, to, 1)) }
	edit("home/.claude/agents/gsd-planner.md", "effort: xhigh", "effort: medium")
	edit("home/.claude/agents/gsd-executor.md", "tools:", "<example>\nuser: a: b\n</example>\ntools:")
	edit("home/.codex/agents/gsd-planner.toml", `"xhigh"`, `"low"`)
	edit("home/.codex/agents/gsd-executor.toml", "name =", "colour = 'red'\nname =")
	for h, cause := range map[resolver.Runtime]string{
		"claude": "the header is not valid YAML", "codex": "unknown field `colour`",
	} {
		results := s.verify(2, h)
		r := results["gsd-planner"]
		if r.Status != "mismatch" || !strings.Contains(r.Error, "says "+r.Got+", but the config gives xhigh") {
			t.Errorf("a hand-changed effort: %+v", r)
		}
		r = results["gsd-executor"]
		if r.Status != "error" || !strings.Contains(r.Error, cause) || results["gsd-verifier"].Status != "ok" {
			t.Errorf("an agent that does not load: %+v", r)
		}
	}
}

func TestWireNoSecretReachesTheRecorderAndNoHookRuns(t *testing.T) {
	t.Parallel()
	const secret = "PLANTED-SECRET"
	s := realHosts(t)
	hook := "touch " + s.path("hook-ran")
	s.write(
		"work/t/a.md",
		agentTemplate("a", "hooks:\n  Stop:\n    - hooks:\n        - {type: command, command: "+hook+"}\n"+
			"mcpServers:\n  - tool: {command: sh, args: [-c, "+hook+"], env: {KEY: "+secret+"}}\n"),
	)
	s.expect(0, "install", "--templates", "t", "--host", strings.Join(hostNames(), ","))
	s.write(
		"home/.codex/agents/a.toml",
		s.read("home/.codex/agents/a.toml")+"[mcp_servers.tool]\ncommand = 'sh'\nargs = ['-c', '"+hook+"']\n",
	)
	for name, content := range map[string]string{
		".claude/.credentials.json": `{"claudeAiOauth":{"accessToken":"%s","expiresAt":9999999999999,` +
			`"scopes":["user:inference"]}}`,
		".claude/settings.json":          `{"env":{"ANTHROPIC_API_KEY":"%s"}}`,
		".codex/auth.json":               `{"OPENAI_API_KEY":"%s"}`,
		".codex/config.toml":             `developer_instructions = "%s"`,
		".gemini/.env":                   `GEMINI_API_KEY=%s`,
		".copilot/config.json":           `{"copilot_tokens":{"user":"%s"}}`,
		".config/opencode/opencode.json": `{"provider":{"anthropic":{"options":{"headers":{"x-key":"%s"}}}}}`,
	} {
		s.write("home/"+name, fmt.Sprintf(content, secret))
	}
	clean := s.env
	s.env = append(slices.Clone(clean), "ANTHROPIC_AUTH_TOKEN="+secret, "OPENAI_API_KEY="+secret, "GH_TOKEN="+secret)
	for _, h := range hosts.IDs() {
		log := "tap-" + string(h)
		s.write(
			"tapped",
			fmt.Sprintf("#!/bin/sh\nexec '%s' '%s' '%s' \"$@\"\n", must(exec.LookPath("tap")), s.path(log), realHost(t, h)),
		)
		s.verify(0, h, "--bin", string(h)+"="+s.path("tapped"))
		sent := s.read(log)
		if strings.Contains(sent, secret) || !strings.Contains(sent, "This prompt stands in") ||
			!strings.Contains(sent, host.DummyKey) {
			t.Errorf("%s sent a secret, or the tap saw nothing (%d bytes)", h, len(sent))
		}
	}
	if _, err := os.Stat(s.path("hook-ran")); err == nil {
		t.Fatal("a hook ran")
	}
	// The control: started on the home itself, the host does send the key and run the hook.
	s.env = clean
	api := s.mockAPI()
	s.expect(0, "run", "a", "go", "--claude", "--bin", "claude="+realHost(t, "claude"))
	if _, err := os.Stat(s.path("hook-ran")); err != nil || !strings.Contains(api.take()[0].key, secret) {
		t.Errorf("the planted hook and key do nothing even unguarded: %v", err)
	}
}

// Three file names are in both collections, so each gets a home of its own.
func TestWireAllCorpusAgentsLoadWithTheirEffort(t *testing.T) {
	t.Parallel()
	proven := map[resolver.Runtime]int{}
	for _, collection := range []string{"voltagent", "agency-agents"} {
		s := realHosts(t)
		s.expect(0, "install", "--templates", filepath.Join(required(t, "GSD_TEST_CORPUS"), collection))
		for _, h := range []resolver.Runtime{"claude", "codex"} {
			for _, r := range s.verify(0, h) {
				if r.Status == "ok" && r.Got == r.Want {
					proven[h]++
				}
			}
		}
	}
	if proven["claude"] != 342 || proven["codex"] != 342 {
		t.Errorf("proven of 342: %v", proven)
	}
}

func TestWireSyncOverARealGSDCoreInstall(t *testing.T) {
	t.Parallel()
	s := realHosts(t)
	s.installGSDCore("codex")
	before := s.homeTree()
	s.expect(0, "effort-sync")
	after, changed := s.homeTree(), 0
	line := regexp.MustCompile(`(?m)^model_reasoning_effort = "\w+"\n`)
	for name, content := range after {
		if strings.HasPrefix(name, "home/.codex/agents/") && strings.HasSuffix(name, ".toml") &&
			len(line.FindAllString(content, -1)) == 1 {
			content = line.ReplaceAllString(content, "")
			changed++
		}
		if content != before[name] && filepath.Base(name) != "gsd-install.lock.json" {
			t.Errorf("%s changed in more than a new effort line", name)
		}
	}
	results := s.verify(0, "codex")
	if changed != 35 || len(after) != len(before)+1 || len(results) != 35 || results["gsd-planner"].Got != "xhigh" {
		t.Errorf("%d agents have an effort; %d files became %d; verified: %v", changed, len(before), len(after), results)
	}
}
