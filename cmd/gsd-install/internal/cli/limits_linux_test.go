//go:build heavy && !race

package cli

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// capped runs the program with at most 320 MiB of writable memory, and stops it at a CPU time that only a hang reaches.
func (s *scratch) capped(stdin io.Reader, args ...string) (code int, output string) {
	// Each thread's stack counts against the cap, and a busy or large machine starts more threads, so both are kept
	// small.
	limits := "ulimit -d 327680 && ulimit -s 1024 && ulimit -t 300"
	if os.Getenv("GSD_EXEC") != "" { // under .ci/emulate, qemu's own memory and time count too
		limits = "ulimit -d 524288 && ulimit -s 1024 && ulimit -t 3000"
	}
	cmd := exec.Command("sh", append([]string{"-c", limits + ` && exec gsd-install "$@"`, "sh"}, args...)...)
	cmd.Dir, cmd.Env, cmd.Stdin = s.path("work"), append([]string{"GOMAXPROCS=2", "MALLOC_ARENA_MAX=1"}, s.env...), stdin
	printed, _ := cmd.CombinedOutput()
	return cmd.ProcessState.ExitCode(), string(printed)
}

// huge makes a sparse file far larger than the cap.
func (s *scratch) huge(name, start string) {
	s.write(name, start)
	must(0, os.Truncate(s.path(name), 8<<30))
}

// A repeater yields its text over and over.
type repeater struct {
	text string
	at   int
}

func (r *repeater) Read(p []byte) (int, error) {
	n := copy(p, r.text[r.at:])
	r.at = (r.at + n) % len(r.text)
	return n, nil
}

func TestEachLimitRefusesUnderAMemoryCap(t *testing.T) {
	const install = "install --templates t"
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 40; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	template := func(extra string) func(*scratch) {
		return func(s *scratch) { s.write("work/t/a.md", agentTemplate("a", extra)) }
	}
	for want, c := range map[string]struct {
		arrange     func(*scratch)
		args, stdin string
		code        int
	}{
		"a.md: is larger than the limit of 4 MiB":  {func(s *scratch) { s.huge("work/t/a.md", "---\n") }, install, "", 1},
		"a.md:1: the header does not end within":   {template(strings.Repeat("k: v\n", 700_000)), install, "", 1},
		"aliases expand the header past the limit": {template(bomb), install, "", 1},
		"a.md:4: tools cannot be read": {
			template("tools: " + strings.Repeat("[", 200_000) + "\n"), install, "", 1,
		},
		"more than the limit of 100,000 templates": {linkManyTemplates, install, "", 1},
		"skipped 1 file (not a regular file)":      {addLoopsAndAPipe, install, "", 0},
		"defaults.json: is larger than the limit": {
			func(s *scratch) { s.huge("home/.gsd/defaults.json", "{") }, "install", "", 1,
		},
		"lock.json: is larger than the limit": {
			func(s *scratch) { s.huge("home/.claude/gsd-install.lock.json", "{") }, "install", "", 1,
		},
		"gsd-planner.md: is larger than the limit": {
			func(s *scratch) { s.huge("home/.claude/agents/gsd-planner.md", "x") }, "install --force", "", 2,
		},
		"stdin:1: the record is larger than the limit": {nil, "govern validate -", `{"a":"` + strings.Repeat("x", 4<<20), 1},
		"stdin:1: the record is nested deeper":         {nil, "govern decide", `{"a":`, 1},
		"the prompt is larger than the limit": {
			func(s *scratch) { s.expect(0, "install") }, "run gsd-planner -", "endless ", 1,
		},
	} {
		t.Run(want, func(t *testing.T) {
			s := newScratch(t)
			if c.arrange != nil {
				c.arrange(s)
			}
			code, output := s.capped(
				&repeater{text: c.stdin + " "},
				strings.Fields(c.args)...)
			if code != c.code || !strings.Contains(output, want) {
				t.Errorf("exit code %d, want %d:\n%.1000s", code, c.code, output)
			}
		})
	}
}

func linkManyTemplates(s *scratch) {
	for i := range 100_001 {
		first := fmt.Sprintf("work/t/%d/0.md", i/1000)
		if i%1000 == 0 {
			s.write(first, agentTemplate("a", ""))
		} else {
			must(0, os.Link(s.path(first), s.path(fmt.Sprintf("work/t/%d/%d.md", i/1000, i))))
		}
	}
}

func addLoopsAndAPipe(s *scratch) {
	s.write("work/t/a.md", agentTemplate("a", ""))
	must(0, os.Symlink(".", s.path("work/t/here")))
	must(0, os.Symlink("round", s.path("work/t/round")))
	must(0, syscall.Mkfifo(s.path("work/t/pipe.md"), 0o600))
}

func TestAMillionRecordsFitInFlatMemory(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.expect(0, "install")
	s.write("work/slice.json", trivialSlice)
	s.expect(0, "run", "gsd-planner", "go", "--slice", "slice.json", "--record", "log")
	line := s.read("work/log")
	// The log is more than twice the cap.
	code, output := s.capped(
		io.LimitReader(&repeater{text: line}, int64(len(line))*1_000_000),
		"govern",
		"validate",
		"--strict",
		"-",
	)
	if want := "1000000 records: 1000000 valid, 0 invalid, 0 warnings\n"; code != 0 || output != want {
		t.Errorf("exit code %d:\n%.1000s", code, output)
	}
}

func TestEveryReaderSurvivesDeepAndOversizedInput(t *testing.T) {
	const size = 30 << 20
	inputs := []string{
		strings.Repeat("[", size),
		strings.Repeat(`{"a":`, size/5),
		"a = " + strings.Repeat("[", size),
		strings.Repeat(
			"a.",
			size/2,
		),
		"[" + strings.Repeat("0,", size/2) + "0]",
		"---\na: " + strings.Repeat("[", 200_000) + "\n---\n",
		"developer_instructions = " + strings.Repeat(
			"[",
			3<<20,
		),
		`{"type":"assistant","message":` + strings.Repeat("[", size),
	}
	for file, line := range map[string]string{
		"home/.claude/projects/p/s.jsonl": "usage", "home/.codex/sessions/rollout-1.jsonl": "usage",
		"work/prices.json": "usage --prices prices.json", "work/.gemini/settings.json": "install --local --gemini",
		codexHooks: "live on --codex", "home/.codex/config.toml": "list", "home/.codex/agents/a.toml": "list",
		"home/.claude/settings.json": "list", "home/.claude/plugins/installed_plugins.json": "list",
		"home/.claude/gsd-file-manifest.json": "list", "home/.claude/gsd-install.lock.json": "list",
		"home/.copilot/settings.json": "list", "home/.config/opencode/opencode.json": "list", claudeAgents + "a.md": "list",
		projectConfig: "set gsd-planner low", "work/t/a.toml": "install --templates t",
		"work/slice.json": "govern decide slice.json",
		"home/.local/state/gsd-install/history/1.step": "undo",
	} {
		s := newScratch(t)
		for _, input := range inputs {
			s.write(file, input)
			if code, output := s.capped(nil, strings.Fields(line)...); code < 0 || strings.Contains(output, "goroutine ") {
				t.Errorf("%s with %.40q in %s: exit code %d\n%.300s", line, input, file, code, output)
			}
		}
		s.remove(file)
	}
}
