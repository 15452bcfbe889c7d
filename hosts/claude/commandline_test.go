package claude

import (
	"fmt"
	"testing"

	"gsd-install/hosts/host"
)

func TestWhatALineOfTheShellNeeds(t *testing.T) {
	for line, want := range map[string]string{
		`grep "a > b; make" x 2>/dev/null | wc -l`:  " [] [] diff:false sandbox:false",
		"cd src && cat -n a.go ../b/* ~/c":          " [src/a.go /~/c] [] diff:false sandbox:false",
		"git -C x diff --cached -- main":            " [] [] diff:true sandbox:true",
		"git diff origin/main...HEAD ../a":          " [] [{origin/main true true}] diff:false sandbox:false",
		"git show v1~2:a":                           " [] [{v1 true false}] diff:false sandbox:false",
		"git log $(git merge-base main HEAD)..HEAD": " [] [{main false true}] diff:false sandbox:true",
		"B=$(git merge-base HEAD main)":             " [] [{main false true}] diff:false sandbox:true",
		`git log "größe..fix/#12"`:                  " [] [{größe true true} {fix/#12 true false}] diff:false sandbox:false",
		"ls | xargs -0 wc":                          " [] [] diff:false sandbox:true",
		"find . -exec rm {} +":                      "program [] [] diff:false sandbox:true",
		"sed -ni p a":                               "edited [] [] diff:false sandbox:false",
		"git show stash@{0}":                        "diff [] [{stash false false}] diff:false sandbox:false",
	} {
		var needs host.Needs
		obstacle := readCommandLine(line, &needs)
		got := fmt.Sprintf(
			"%s %v %v diff:%t sandbox:%t",
			obstacle,
			needs.Read,
			needs.Revisions,
			needs.SawDiff,
			needs.NeedsSandbox,
		)
		if got != want {
			t.Errorf("%s: %q, want %q", line, got, want)
		}
	}
}

func FuzzALineThatWritesIsNeverUsable(f *testing.F) {
	f.Add("git -C x diff HEAD | head -5")
	f.Fuzz(func(t *testing.T, line string) {
		var needs host.Needs
		if readCommandLine("echo > x\n"+line, &needs) == "" {
			t.Errorf("%q hides a write", line)
		}
		readCommandLine(line, &needs)
		for _, revision := range needs.Revisions {
			if revision.Name == "" || revision.Name[0] == '-' {
				t.Errorf("%q gives git the name %q", line, revision.Name)
			}
		}
	})
}
