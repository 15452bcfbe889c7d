//go:build external && unix

package cli

import (
	"bufio"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// codexHooks asks the real program for its list of hooks.
func (s *scratch) codexHooks() []gjson.Result {
	s.t.Helper()
	cmd := exec.Command(realHost(s.t, "codex"), "-c", "features.plugins=false", "-c", "features.hooks=true", "app-server")
	cmd.Dir, cmd.Env = s.path("work"), append(slices.Clone(s.env), "TMPDIR="+s.t.TempDir())
	stdin, stdout := must(cmd.StdinPipe()), must(cmd.StdoutPipe())
	must(0, cmd.Start())
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
	must(fmt.Fprintf(stdin, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}
{"method":"initialized"}
{"id":2,"method":"hooks/list","params":{"cwds":[%q]}}
`, cmd.Dir))
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if answer := gjson.Parse(lines.Text()); answer.Get("id").Int() == 2 {
			return answer.Get("result.data.0.hooks").Array()
		}
	}
	s.t.Fatal("Codex listed no hooks")
	return nil
}

// trustHooks does what a user does under /hooks.
func (s *scratch) trustHooks() {
	const config = "home/.codex/config.toml"
	for _, hook := range s.codexHooks() {
		if !strings.Contains(s.read(config), hook.Get("key").Str) {
			state := fmt.Sprintf("\n[hooks.state.%q]\ntrusted_hash = %q\n", hook.Get("key").Str, hook.Get("currentHash").Str)
			s.write(config, s.read(config)+state)
		}
	}
}

func TestWireWeJudgeTrustAsCodexDoesAndCostNoHookItsOwn(t *testing.T) {
	t.Parallel()
	s := realHosts(t)
	agree := func(step, want string) {
		var states []string
		isOursTrusted := false
		for _, hook := range s.codexHooks() {
			states = append(states, hook.Get("trustStatus").Str)
			isOursTrusted = isOursTrusted || strings.Contains(hook.Raw, "hook codex") && hook.Get("trustStatus").Str == "trusted"
		}
		willLoad := gjson.Get(s.expect(0, "live", "status", "--codex", "--json").stdout, "hosts.0.will_load").Bool()
		if got := strings.Join(states, " "); got != want || willLoad != isOursTrusted {
			t.Fatalf("%s: Codex has %q, want %q; we say that ours will load: %v", step, got, want, willLoad)
		}
	}
	s.expect(0, "live", "on", "--codex")
	agree("before any trust", "untrusted")
	s.addCodexGroup(usersGroup)
	s.trustHooks()
	agree("once trusted", "trusted trusted")
	s.expect(0, "live", "off", "--codex")
	agree("with live off", "trusted")
	s.expect(0, "live", "on", "--codex")
	agree("with live on again", "trusted trusted")
	s.write("moved/gsd-install", "")
	s.program = s.path("moved/gsd-install")
	s.expect(0, "live", "on", "--codex")
	agree("after a move", "modified trusted")
}
