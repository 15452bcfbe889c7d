//go:build external && unix

package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"gsd-install/internal/text"
)

// powerShell runs a command line, and fails unless that exits 0.
func (s *scratch) powerShell(stdin string, args ...string) string {
	s.t.Helper()
	cmd := exec.Command(filepath.Join(required(s.t, "GSD_TEST_HOSTS"), "pwsh"), args...)
	cmd.Dir = s.path("work")
	cmd.Env = append(slices.Clone(s.env), "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off")
	cmd.Stdin = strings.NewReader(stdin)
	output, err := cmd.Output()
	if err != nil {
		s.t.Fatalf("pwsh %q: %v\n%s", args, err, output)
	}
	return string(output)
}

func TestWirePowerShellRunsTheHooksForWindows(t *testing.T) {
	t.Parallel()
	const program = "it's ‘a’ $folder/gsd-install"
	for host, hook := range map[string]struct {
		args             func(s *scratch) []string
		question, answer string
	}{
		"codex": {
			args: func(s *scratch) []string {
				line := gjson.Get(s.read("home/.codex/hooks.json"), "hooks.PreToolUse.0.hooks.0.commandWindows").Str
				return strings.Fields(strings.TrimPrefix(line, "powershell "))
			},
			question: `{"model": "gpt-6.3-astra", "tool_input": {"agent_type": "explorer", "message": "naïve"}}`,
			answer:   "hookSpecificOutput.updatedInput.[reasoning_effort,message]",
		},
		"copilot": {
			args: func(s *scratch) []string {
				line := gjson.Get(s.read("home/.copilot/hooks/live-effort.json"), "hooks.preToolUse.0.powershell").Str
				return []string{"-NoProfile", "-Command", line}
			},
			question: `{"toolArgs": {"agent_type": "explore", "prompt": "naïve"}}`,
			answer:   "modifiedArgs.[reasoning_effort,prompt]",
		},
	} {
		t.Run(host, func(t *testing.T) {
			s := realHosts(t)
			s.write(program, string(must(os.ReadFile(s.program))))
			s.program = s.path(program)
			s.write(homeConfig, `{"effort": {"default": "low"}}`)
			s.expect(0, "live", "on", "--host", host)
			answer := s.powerShell(hook.question, hook.args(s)...)
			if got := fmt.Sprint(gjson.Get(answer, hook.answer).Value()); got != "[low naïve]" {
				t.Errorf("the hook answered %q", answer)
			}

			must(0, os.Remove(s.program))
			if answer := s.powerShell(hook.question, hook.args(s)...); answer != "" {
				t.Errorf("with no program, the hook answered %q", answer)
			}
			s.write(program, "#!/bin/sh\necho '{'; exit 2")
			if answer := s.powerShell(hook.question, hook.args(s)...); answer != "" {
				t.Errorf("after a crash, the hook answered %q", answer)
			}
		})
	}
}

func TestWireAShownCommandRunsInItsShell(t *testing.T) {
	t.Parallel()
	s := realHosts(t)
	s.write("it's here/show", "#!/bin/sh\nprintf '<%s>' \"$@\"")
	words := []string{s.path("it's here/show"), "plain", "a b", "it's ‘so’", "$HOME;`x`", "key=\"v\""}
	want := "<" + strings.Join(words[1:], "><") + ">"
	if got := s.powerShell("", "-NoProfile", "-Command", text.CommandLine("windows", words...)); got != want {
		t.Errorf("PowerShell passed %s, want %s", got, want)
	}
	if got := must(exec.Command("sh", "-c", text.CommandLine("linux", words...)).Output()); string(got) != want {
		t.Errorf("sh passed %s, want %s", got, want)
	}
}
