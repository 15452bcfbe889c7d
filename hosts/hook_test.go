//go:build unix

package hosts_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"gsd-install/hosts"
)

func TestAHooksCommandExitsZeroAndPrintsOnlyAWholeAnswer(t *testing.T) {
	program := filepath.Join(t.TempDir(), "it's a program")
	codex := hosts.ForRuntime("codex").Live
	copilot := hosts.ForRuntime("copilot").Live
	commands := []string{
		gjson.GetBytes(codex.Extension(program).Lists[0].Items[0], "hooks.0.command").Str,
		gjson.Get(copilot.Extension(program).Files["hooks/live-effort.json"], "hooks.preToolUse.0.bash").Str,
	}
	for script, want := range map[string]string{"echo whole": "whole", "echo half; exit 3": ""} {
		if err := os.WriteFile(program, []byte("#!/bin/sh\n"+script), 0o755); err != nil {
			t.Fatal(err)
		}
		for _, command := range commands {
			if output, err := exec.Command("/bin/sh", "-c", command).Output(); err != nil || string(output) != want {
				t.Errorf("%s, around %q: printed %q, %v", command, script, output, err)
			}
		}
	}
}
