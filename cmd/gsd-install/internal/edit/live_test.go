package edit_test

import (
	"strings"
	"testing"

	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/internal/testkit"
)

func TestLiveOnChoosesItsHostsAndNeedsALastingProgram(t *testing.T) {
	for _, c := range []struct {
		name                   string
		prepare                step
		options                options
		program, want, wantErr string
	}{
		{
			"the present hosts that support it", all(file("/home/.claude/", ""), file("/home/.gemini/", "")), options{}, program,
			"/home/.claude", "",
		},
		{"a named host", nil, only("codex"), program, "/home/.codex", ""},
		{"a named host without support", nil, only("gemini"), program, "", "live has no extension for Gemini CLI"},
		{"no host", nil, options{}, program, "", "found no host's folder"},
		{"--local", nil, local(only("claude")), program, "", "leave out --local"},
		{"a program from go run", nil, only("claude"), "/tmp/go-build123/exe/gsd-install", "", "is in Go's build folders"},
		{"a program in Go's cache", nil, only("claude"), "/cache/ab/gsd-install", "", "is in Go's build folders"},
		{"a folder with a similar name", nil, only("claude"), "/cargo-build/gsd-install", "/home/.claude", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, c.prepare)
			m.env = []string{"GOCACHE=/cache"}
			ws := m.open(c.options)
			job, err := edit.LiveOn(ws, m.path(c.program))
			m.has("error", message(err), c.wantErr)
			if err == nil {
				m.equal("folders", foldersOf(testkit.Must(ws.Apply(job, writeOptions{}))), c.want)
			}
		})
	}
}

func TestLiveStatusesShowWhetherTheExtensionWillLoad(t *testing.T) {
	for _, c := range []struct {
		name                string
		prepare             step
		on, found, willLoad bool
		blockedBy           string
	}{
		{"never on", nil, false, false, false, ""},
		{"on", liveIsOn, true, true, true, ""},
		{"the program is gone", all(liveIsOn, removed(program)), true, false, false, "which is gone"},
		{"off again", all(liveIsOn, liveIsOff), false, false, false, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, c.prepare)
			status := testkit.Must(edit.LiveStatuses(m.open(only("claude"))))[0]
			if status.On != c.on || status.ProgramFound != c.found || status.WillLoad() != c.willLoad {
				t.Errorf("On: %t, ProgramFound: %t, WillLoad: %t", status.On, status.ProgramFound, status.WillLoad())
			}
			m.has("BlockedBy", status.BlockedBy, c.blockedBy)
			m.equal("UnreachedAgents", strings.Join(status.UnreachedAgents, " "), "")
		})
	}
}

func liveIsOff(m machine) {
	ws := m.open(options{})
	testkit.Must(ws.Apply(testkit.Must(edit.LiveOff(ws)), writeOptions{}))
}

func TestLiveStatusesNameTheAgentsThatLiveCannotReach(t *testing.T) {
	m := inMemory(t, installed(only("codex"))) // on Codex, the effort in an agent's file beats live
	status := testkit.Must(edit.LiveStatuses(m.open(options{})))[0]
	m.equal("UnreachedAgents", strings.Join(status.UnreachedAgents, " "), "a b")
}
