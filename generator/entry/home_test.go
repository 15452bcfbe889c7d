package entry

import (
	"path/filepath"
	"testing"

	"gsd-install/hosts"
	"gsd-install/internal/testkit"
)

func TestPathsUnderTheHomeAreStoredRelativeToIt(t *testing.T) {
	native := filepath.FromSlash
	for source, want := range map[string]struct{ stored, moved string }{
		"/home/a/agents":        {"~/agents", "/Users/b/agents"},
		"/home/a":               {"~/", "/Users/b"},
		"/home/ab/agents":       {"/home/ab/agents", "/home/ab/agents"},
		"file:///home/a/src#v1": {"file://~/src#v1", "file:///Users/b/src#v1"},
		"builtin":               {"builtin", "builtin"},
	} {
		h := hosts.ForRuntime("claude")
		m := NewManifest(h).WithHome(native("/home/a"))
		m.Sources = []Source{{Name: source}}
		stored := testkit.Must(Decode(h, "", []byte(m.Encode())))
		wantFormat := plainFormat
		if want.stored != source {
			wantFormat = currentFormat
		}
		if stored.Sources[0].Name != want.stored || stored.Format != wantFormat {
			t.Errorf("%s is stored as %s in format %d", source, stored.Sources[0].Name, stored.Format)
		}
		if moved := stored.WithHome(native("/Users/b")).Sources[0].Name; moved != want.moved {
			t.Errorf("%s has moved to %s", source, moved)
		}
		if stored.Encode() != m.Encode() {
			t.Errorf("%s: without a home folder, the manifest is written as\n%s", source, stored.Encode())
		}
	}
}

func TestTheProgramOfAHookMovesWithTheHome(t *testing.T) {
	native := filepath.FromSlash
	m := NewManifest(hosts.ForRuntime("codex")).WithHome(native("/home/a"))
	m.Lists = map[string]Items{"hooks.json": {Program: native("/home/a/bin/gsd-install")}}
	moved := m.relativeToHome().WithHome(native("/Users/b"))
	if got := moved.Lists["hooks.json"].Program; got != native("/Users/b/bin/gsd-install") {
		t.Errorf("the program has moved to %s", got)
	}
}
