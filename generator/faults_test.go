//go:build heavy

package generator_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/afero"

	"gsd-install/generator/entry"
	"gsd-install/resolver"
)

const usersWords = "Words of the user's."

type scenario struct {
	arrange func(*site)
	run     command
}

func scenarios() map[string]scenario {
	withHistory := func(s *site) {
		s.write("src/stale.md", template("stale", "Old."))
		s.run(install)
		s.remove("src/stale.md")
		s.write("src/new.md", template("new", "New."))
		s.write(claudeA, s.read(claudeA)+usersWords)
		s.write("claude/agents/mine.md", template("mine", "Hand-written."))
		s.config = `{"effort":{"default":"low"}}`
	}
	// everyKind has an adopted agent, a list in each of two shared files, and the extension's own files.
	everyKind := func(isLive bool) func(*site) {
		return func(s *site) {
			s.extraHosts = []resolver.Runtime{"gemini"}
			s.remove("src/b.md")
			s.write("gemini/settings.json", "{ // "+usersWords+"\n}\n")
			s.write("codex/hooks.json", `{"hooks": {"PreToolUse": [{"matcher": "mine"}]}}`)
			s.write("claude/agents/mine.md", "---\nname: mine\neffort: 'max' # why\n---\nx\n")
			s.config = `{"effort":{"default":"medium"}}`
			if isLive {
				s.run(install)
				s.run(sync)
				s.run(liveOn)
				s.config = `{"effort":{"default":"low"}}`
			}
		}
	}
	return map[string]scenario{
		"first edit of settings": {everyKind(false), install}, "adoption": {everyKind(false), sync},
		"live on": {everyKind(false), liveOn}, "live off": {everyKind(true), liveOff},
		"sync of every kind": {everyKind(true), sync}, "uninstall of every kind": {everyKind(true), uninstall},
		"fresh install": {func(s *site) { s.write("claude/agents/mine.md", usersWords) }, install},
		"install":       {withHistory, install}, "forced install": {withHistory, forced}, "sync": {withHistory, sync},
		"uninstall": {withHistory, uninstall}, "forced uninstall": {withHistory, forcedUninstall},
	}
}

func TestFailingEveryOperationInTurn(t *testing.T) {
	for name, c := range scenarios() {
		for mode, fault := range map[string][2]bool{
			"once": {false, false}, "killed": {true, false}, "disk full": {true, true},
		} {
			t.Run(name+"/"+mode, func(t *testing.T) {
				t.Parallel()
				reference := realSite(t)
				c.arrange(reference)
				before := reference.tree()
				reference.run(c.run)
				after, failures := reference.tree(), 0
				for n := int64(1); ; n++ {
					faulty := &faultyFs{Fs: afero.NewOsFs(), failAt: n, lasting: fault[0], diskFull: fault[1]}
					if failOnce(t, c, faulty, before, after) {
						failures++
					}
					if faulty.operations.Load() < n {
						break
					}
				}
				// A plain uninstall is the one command that needs no space.
				if needsNothing := name == "uninstall" && mode == "disk full"; needsNothing != (failures == 0) {
					t.Errorf("%d faults were felt", failures)
				}
			})
		}
	}
}

// failOnce runs a scenario on the faulty disk, and then again on a working one. It reports whether the first run
// failed.
func failOnce(t *testing.T, c scenario, faulty *faultyFs, before, after map[string]string) (failed bool) {
	t.Helper()
	s := realSite(t)
	s.disk.Fs = &faultyFs{Fs: afero.NewOsFs()}
	defer os.RemoveAll(s.root) //nolint:errcheck // it only frees the space early; TempDir checks its own removal
	c.arrange(s)
	broken := *s
	broken.disk.Fs = faulty
	_, err := broken.try(c.run)
	at, now := fmt.Sprintf("fault %d (%v)", faulty.failAt, err), s.tree()
	for name := range before {
		if _, stays := after[name]; stays && now[name] == "" {
			t.Fatalf("%s: %s is gone", at, name)
		}
	}
	for name, content := range now {
		isWhole := content != "" && (content == before[name] || content == after[name])
		if isScratch := strings.Contains(name, "/.gsd-install"); !isWhole && (!isScratch || err == nil) {
			t.Fatalf("%s: %s is neither old nor new: %q", at, name, content)
		}
	}
	if !s.anyFileContains(usersWords) || err == nil && !cmp.Equal(after, now) {
		t.Fatalf("%s: the user's words are lost, or success was claimed for %v", at, now)
	}
	if s.run(c.run); !cmp.Equal(after, s.tree()) {
		t.Fatalf("%s: the rerun differs from a clean run: %s", at, cmp.Diff(after, s.tree()))
	}
	return err != nil
}

func TestFilesOfAKilledRunAreOursEvenAfterAConfigChange(t *testing.T) {
	for n := int64(1); ; n++ {
		s := realSite(t)
		faulty := &faultyFs{Fs: afero.NewOsFs(), failAt: n, lasting: true}
		broken := *s
		broken.disk.Fs, s.disk.Fs = faulty, &faultyFs{Fs: afero.NewOsFs()}
		if _, err := broken.try(install); err == nil {
			return
		}
		s.config = `{"effort":{"default":"low"}}`
		if plan := s.run(install); plan.Count(entry.Conflict) > 0 || !s.isUpToDate() || len(s.tree()) != 6 {
			t.Fatalf("killed at %d: %v", n, s.tree())
		}
	}
}
