package generator_test

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gsd-install/generator/entry"
)

func TestSyncCoversOursGSDCoresAndTheIncludedOnly(t *testing.T) {
	s := realSite(t)
	s.run(install)
	s.must(os.RemoveAll(s.path("src")))
	s.write(claudeA, strings.ReplaceAll(s.read(claudeA)+"An edit.\n", "\n", "\r\n"))
	s.write("claude/agents/hand.md", "---\nname: mine\nmodel: haiku\neffort: max\n---\nx\n")
	s.write("claude/agents/stranger.md", "---\nname: stranger\n---\nx\n")
	s.write("codex/agents/p.toml", "name = \"gsd-planner\"\nmodel = \"gpt-5.6-sol\"\ndeveloper_instructions = 'x'\n")
	s.write("codex/agents/p.md", "---\nname: gsd-planner\n---\nx\n")
	s.write("codex/outside.toml", "name = \"gsd-planner\"\n")
	s.write(
		"codex/gsd-file-manifest.json",
		`{"files":{"agents/p.toml":"h","agents/p.md":"h","agents/gone.toml":"h","agents/../outside.toml":"h"}}`,
	)
	want := s.tree()
	s.config = `{"effort":{"agent_overrides":{"a":"inherit","gsd-planner":"max"}}}`
	s.run(sync)

	want[claudeA] = strings.Replace(want[claudeA], "effort: high\r\n", "", 1)
	want[codexA] = strings.Replace(want[codexA], "model_reasoning_effort = \"high\"\n", "", 1)
	want[manifest] = s.read(manifest) // it has adopted hand.md, whose author's effort stays
	want["codex/agents/p.toml"] = "name = \"gsd-planner\"\nmodel = \"gpt-5.6-sol\"\nmodel_reasoning_effort = \"max\"\n" +
		"developer_instructions = 'x'\n"
	want["codex/gsd-install.lock.json"] = s.read("codex/gsd-install.lock.json")
	if diff := cmp.Diff(want, s.tree()); diff != "" {
		t.Fatal(diff)
	}
	// The edited file still counts as edited, and the adopted files never count as installed.
	plan := s.run(uninstall)
	if plan.Count(entry.Keep) != 1 || plan.Count(entry.Delete) != 3 || !s.anyFileContains("An edit.") ||
		!s.anyFileContains("name: mine") {
		t.Errorf("after uninstall: %v", s.tree())
	}
}

func TestSyncTakesBackAFileWhoseEffortAloneWasChanged(t *testing.T) {
	s := realSite(t)
	s.run(install)
	s.write(claudeA, strings.Replace(s.read(claudeA), "high", "max", 1))
	s.config = `{"effort":{"default":"low"}}`
	s.run(sync)
	if s.run(uninstall); len(s.tree()) > 0 {
		t.Errorf("left: %v", s.tree())
	}
}

func TestSyncLeavesAloneWhatItCannotEdit(t *testing.T) {
	s := realSite(t)
	s.run(install)
	s.must(os.Rename(s.path(claudeA), s.path("dotfile")))
	s.link(s.path("dotfile"), s.path(claudeA))
	s.write(codexA, "name = \n")
	s.write(claudeB, "")
	s.config = `{"effort":{"default":"low"},"model_overrides":{"b":"gpt-5.5"}}`
	plan := s.run(sync)
	if plan.Count(entry.Conflict) != 2 || plan.Count(entry.Update) != 1 ||
		!strings.Contains(s.read("dotfile"), "effort: high") ||
		s.read(codexA) != "name = \n" {
		t.Errorf("plan %+v, tree %v", plan, s.tree())
	}
	for i, want := range []string{"is missing or empty", "only install applies that"} {
		if notes := plan.Folders[i].Notes.List; len(notes) != 1 || !strings.Contains(notes[0].Message, want) {
			t.Errorf("notes %v, want %q", notes, want)
		}
	}
}
