//go:build heavy

package cli

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// These tests of tune wait for a timeout or a kill, or run dozens of trials.

func TestATrialThatDoesNotEndStillCounts(t *testing.T) {
	t.Parallel()
	rows(t, map[string]func(*scratch){
		"running out of turns or time is a failure": func(s *scratch) {
			s.toTune(strings.Replace(findTask, "Which", "Loop", 1))
			s.tunes(2, tuneScout+"5 --repeat 1", "low 0 0 0 0.00; medium 0 0 0 0.00; high 1 0 0 12.00; none")
			s.write("work/tasks.yaml", "tasks:\n"+findTask)
			s.env = append(s.env, "FAKE_HANGS_AT=3")
			s.tunes(0, tuneScout+"5 --repeat 1 --levels medium --timeout 2s", "medium 1 0 0 8.00; high 1 1 0 12.00; none")
			s.tunes(0, tuneScout+"5 --repeat 1 --levels medium", "medium 2 1 1 16.00; high 1 1 0 12.00; none")
		},
		"a second run is refused, and a killed trial's cost counts": func(s *scratch) {
			s.toTune(findTask)
			killed := s.command(strings.Fields(tuneScout + "5")...)
			killed.Env = append(slices.Clone(killed.Env), "FAKE_HANGS_AT=1", "TMPDIR="+s.path("home"))
			must(0, killed.Start())
			running := s.path("home/.local/state/gsd-install/trials/*/running-*")
			eventually(s.t, "a cost", func() bool { return len(must(filepath.Glob(running))) > 0 })
			s.says(1, tuneScout+"5", "another tune of this agent is running")
			must(0, killed.Process.Kill())
			_ = killed.Wait() // it was killed
			s.says(0, tuneScout+"5 --dry-run", "$0.12 is spent already")
		},
	})
}

func TestAJudgeIsTestedOnAnotherAnswerTheNextTime(t *testing.T) {
	t.Parallel()
	s := withFiveSpawns(t)
	s.replace(claudeLogs+"s/subagents/agent-4.jsonl", `"Task `, `"Look `)
	const tune = "tune Explore --max-cost 5 --levels low --repeat 1 --jobs 1 --yes"
	s.says(2, tune, "could not tell a real answer from none")
	s.says(0, tune, "Lost at low")
}

func TestAnswersThatAreTooLongToJudgeCountAsALoss(t *testing.T) {
	t.Parallel()
	s := withFiveSpawns(t)
	s.env = append(s.env, "FAKE_TOO_LONG=1")
	s.says(0, "tune Explore --max-cost 0.9 --levels low --repeat 1 --yes", "worse", "too long for the judge")
}

func TestAStoppedTuningRepeatsNoFinishedTrial(t *testing.T) {
	t.Parallel()
	signals := []os.Signal{os.Interrupt, os.Kill}
	if runtime.GOOS == "windows" {
		signals = []os.Signal{os.Kill} // the only one that can be sent there
	}
	for _, signal := range signals {
		s := newScratch(t)
		s.toTune(findTask)
		s.env = append(s.env, "FAKE_HANGS_AT=3")
		const line = tuneScout + "5 --repeat 1"
		cmd := s.command(strings.Fields(line)...)
		must(0, cmd.Start())
		eventually(t, "the third trial", func() bool { return strings.Contains(s.read("home/starts"), "low") })
		must(0, cmd.Process.Signal(signal))
		if _ = cmd.Wait(); signal == os.Kill {
			s.remove("tmp") // nothing can clean up after a kill
			s.write("tmp/.keep", "")
		}
		if got := s.tuned(0, line); !strings.HasSuffix(got, "medium 1 1 0 8.00; high 1 1 0 12.00; none") {
			t.Error(got)
		}
		s.is("home/starts", "high medium low low ")
	}
}
