//go:build external && unix

package cli

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// solvesFromMedium is a model whose replies are 1,000 tokens longer at each level.
func solvesFromMedium(edit host.ToolCall) func(*served) []host.ToolCall {
	return func(request *served) []host.ToolCall {
		rank := resolver.Effort(request.effort).Rank()
		request.Output = 1000 * int64(rank)
		hasEdited := strings.Contains(request.body, `"tool_result"`) || strings.Contains(request.body, `_call_output"`)
		switch {
		case rank < resolver.Medium.Rank() || !strings.Contains(request.body, "The prompt of scout."):
		case strings.Contains(request.body, "Edit the file") && !hasEdited:
			return []host.ToolCall{edit}
		default:
			request.answer = "It is shouldRetry."
		}
		return nil
	}
}

func TestWireTuneFindsTheLevel(t *testing.T) {
	t.Parallel()
	const tasks = "  - {name: find, prompt: Which function retries, check: grep -q shouldRetry}\n" +
		"  - {name: edit, prompt: Edit the file, check: grep -q mended file}\n"
	for h, c := range map[resolver.Runtime]struct {
		edit                      host.ToolCall
		refusing, allowing, whole string
	}{
		// A request costs 0.4 cents, and 2 for each level. An edit takes two.
		"claude": {
			host.ToolCall{Name: "Bash", Arguments: json.RawMessage(`{"command": "echo mended > file"}`)},
			"--permission-mode default", "--permission-mode acceptEdits",
			"low 2 0 0 4.80; medium 2 2 0 13.20; high 2 2 0 19.20; medium",
		},
		// Here that is 0.5 cents, and 3.
		"codex": {
			host.ToolCall{Name: "exec_command", Arguments: json.RawMessage(`{"cmd": "echo mended > file"}`)},
			"", "--sandbox workspace-write",
			"low 2 0 0 7.00; medium 2 2 0 19.50; high 2 2 0 28.50; medium",
		},
	} {
		t.Run(string(h), func(t *testing.T) {
			s := realHosts(t)
			s.toTune(tasks)
			s.write("home/.codex/agents/scout.toml",
				"name = 'scout'\ndescription = 'd'\ndeveloper_instructions = 'The prompt of scout.'\n"+
					"model = 'gpt-5.5'\nmodel_reasoning_effort = 'high'\n")
			mock := s.scriptedModel(solvesFromMedium(c.edit))
			s.pointHostsAt(mock.url)
			before, config := s.workTree(), s.read("home/.codex/config.toml")
			line := func(most, more string) string {
				return fmt.Sprintf("%s%s --repeat 1 --host %s --bin %[3]s=%s %s", tuneScout, most, h, realHost(t, h), more)
			}

			refused := regexp.MustCompile(`^low 2 0 0 .*; medium 2 1 1 .*; high 2 1 1 .*; none$`)
			if got := s.tuned(0, line("5", "-- "+c.refusing)); !refused.MatchString(got) {
				t.Errorf("with a refused tool: %s", got)
			}
			sent := len(mock.requests)
			capped := line("0.05", "--record ../log -- "+c.allowing)
			if got := s.tuned(2, capped); !strings.HasSuffix(got, "high 0 0 0 0.00; none") {
				t.Errorf("under a cap: %s", got)
			}
			killed := s.command(strings.Fields(line("5", "--record ../log -- "+c.allowing))...)
			killed.Env = append(slices.Clone(killed.Env), "TMPDIR="+t.TempDir())
			must(0, killed.Start())
			eventually(t, "a third trial", func() bool { return strings.Count(s.read("log"), "\n") >= 3 })
			must(0, killed.Process.Kill())
			_ = killed.Wait() // it was killed
			s.tunes(0, line("5", "--record ../log -- "+c.allowing), c.whole)
			// The trial that the kill cut short may have sent its two.
			if sent = len(mock.requests) - sent; sent > 8+2 || strings.Count(s.read("log"), "\n") != 6 {
				t.Errorf("the six trials took %d requests:\n%s", sent, s.read("log"))
			}
			if s.is("home/.codex/config.toml", config); !maps.Equal(before, s.workTree()) {
				t.Error("the repository has changed")
			}
		})
	}
}

func TestWireTuneTakesABuiltInAgentAndOtherModels(t *testing.T) {
	t.Parallel()
	s := realHosts(t)
	s.toTune("  - {name: find, prompt: Which function retries, check: grep -q done}\n")
	s.pointHostsAt(s.scriptedModel(callsOnce("", "")).url)
	s.says(0, "tune Explore --tasks tasks.yaml --yes --max-cost 1 --repeat 1 --levels low --models haiku --bin claude="+
		realHost(t, "claude"), "set Explore low --model haiku")
}
