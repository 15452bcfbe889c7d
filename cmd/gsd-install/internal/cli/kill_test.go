//go:build heavy && unix

package cli

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func (s *scratch) holds(text string) bool {
	for _, content := range s.homeTree() {
		if strings.Contains(content, text) {
			return true
		}
	}
	return false
}

func TestKillingARealInstallAtRandomMoments(t *testing.T) {
	s := newScratch(t)
	s.writeManyTemplates(60)
	install := []string{"install", "--templates", "t", "--force", "--quiet"}
	// Odd rounds start from nothing, even ones from an older install with an edit.
	arrange := func(round int) {
		must(0, os.RemoveAll(s.path("home")))
		if round%2 == 0 {
			s.expect(0, install...)
		}
		s.write("home/.claude/agents/a7.md", usersWords)
		s.setEffort("low")
	}
	var before, after [2]map[string]string
	var span [2]time.Duration
	for round := range 2 {
		arrange(round)
		before[round] = s.homeTree()
		started := time.Now()
		must(0, s.command(install...).Run())
		span[round], after[round] = time.Since(started), s.homeTree()
	}
	random, midway := rand.New(rand.NewPCG(4, 43)), 0
	for round := 0; round < 30 || midway < 5; round++ {
		if round == 500 {
			t.Fatal("hardly any kill fell within the writing")
		}
		arrange(round)
		cmd := s.command(install...)
		must(0, cmd.Start())
		time.Sleep(time.Duration(random.Int64N(int64(span[round%2]))))
		_, _ = cmd.Process.Kill(), cmd.Wait() // it may have finished first
		old, finished, now := before[round%2], after[round%2], s.homeTree()
		for name, content := range now {
			isTemporary := strings.Contains(filepath.ToSlash(name), "/.gsd-install")
			if !isTemporary && (content == "" || content != old[name] && content != finished[name]) {
				t.Fatalf("round %d: %s is neither old nor new", round, name)
			}
		}
		if !cmp.Equal(old, now) && !cmp.Equal(finished, now) {
			midway++
		}
		if !s.holds(usersWords) {
			t.Fatalf("round %d: the user's words are lost", round)
		}
		if round%3 == 0 {
			s.undoesTo(old)
		}
		if s.expect(0, install...); !cmp.Equal(finished, s.homeTree()) {
			t.Fatalf("round %d: the rerun differs from a clean run: %.2000s", round, cmp.Diff(finished, s.homeTree()))
		}
	}
}

func TestEightInstallsAtOnce(t *testing.T) {
	s := newScratch(t)
	s.writeManyTemplates(100)
	s.write("home/.codex/agents/a7.toml", usersWords)
	var running []*exec.Cmd
	for i, level := range strings.Fields("minimal low medium high xhigh max inherit low") {
		s.write(fmt.Sprintf("work/%d.json", i), `{"effort":{"default":"`+level+`"}}`)
		cmd := s.command(
			"install",
			"--templates",
			"t",
			"--force",
			"--host",
			[]string{"claude,codex", "codex,claude"}[i%2],
			"--config",
			fmt.Sprintf("%d.json", i),
		)
		cmd.Stderr = &strings.Builder{}
		must(0, cmd.Start())
		running = append(running, cmd)
	}
	inStep := 0
	for _, cmd := range running {
		if err := cmd.Wait(); err != nil {
			t.Errorf("%v: %s", err, cmd.Stderr)
		}
	}
	for i := range running {
		r := s.call("check", "--config", fmt.Sprintf("%d.json", i))
		if r.code == 0 && r.stderr == "" {
			inStep++
		}
	}
	// 200 agents, two manifests, and one backup with its .gitignore: no run took another's files for a user's.
	files := s.homeTree()
	if inStep == 0 || len(files) != 204 || files["home/.codex/gsd-install-backups/a7.toml"] != usersWords {
		t.Errorf("in step with %d of the configs, with %d files", inStep, len(files))
	}
}

// undoesTo has nothing to do after a kill that came before the first change.
func (s *scratch) undoesTo(old map[string]string) {
	if cmp.Equal(old, s.homeTree()) {
		return
	}
	if s.expect(0, "undo"); !cmp.Equal(old, s.homeTree()) {
		s.t.Fatalf("undo did not give the home back: %.2000s", cmp.Diff(old, s.homeTree()))
	}
}
