package entry

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gsd-install/generator/store"
	"gsd-install/hosts"
	"gsd-install/internal/testkit"
)

const hash = "0123456789012345678901234567890123456789012345678901234567890123"

func legacyManifests() []string {
	return []string{
		`{"format":1,"host":"codex","templates":["t"],"files":{"agents/a.toml":{"sha256":"` + hash + `","agent":"a"}}}`,
		`{"format":2,"host":"codex","templates":["t","u"],"commits":{"u":"c"},"only":["a"],"files":{
			"agents/a.toml":{"kind":"file","sha256":"` + hash + `","agent":"a"},
			"agents/b.toml":{"kind":"key","agent":"b","key":{"value":"low","earlier":{"value":"max","text":"t","line":2}}},
			"hooks.json":{"kind":"key","program":"p","key":{"name":"hooks.PreToolUse","items":["{}"],"earlier":{"depth":1}}}}}`,
	}
}

func TestEarlierFormatsOpenWhole(t *testing.T) {
	agents := map[string]AgentFile{"agents/a.toml": {SHA256: hash, Agent: "a"}}
	for i, want := range []Manifest{
		{Selection: Selection{Sources: []Source{{Name: "t"}}}, Agents: agents},
		{
			Selection: Selection{Sources: []Source{
				{Name: "t", Only: []string{"a"}}, {Name: "u", Commit: "c", Only: []string{"a"}},
			}},
			Agents: agents,
			Adoptions: []Adoption{
				{Path: "agents/b.toml", Agent: "b", Keys: map[KeyName]Key{
					EffortKey: {"low", Line{Value: "max", Text: "t", Number: 2}},
				}},
			},
			Lists: map[string]Items{"hooks.json": {"hooks.PreToolUse", []string{"{}"}, OriginalList{Depth: 1}, "p"}},
		},
	} {
		want.Host = "codex"
		got := testkit.Must(Decode(hosts.ForRuntime("codex"), "m", []byte(legacyManifests()[i])))
		if diff := cmp.Diff(want.Encode(), got.Encode()); diff != "" {
			t.Errorf("format %d:\n%s", i+1, diff)
		}
	}
}

func TestAnEntryHasOnlyAnEffortThatWeCouldHaveWritten(t *testing.T) {
	for efforts, isValid := range map[string]bool{
		`"effort":"minimal"`:          true,
		`"effort":"ultra"`:            true,
		`"effort":"inherit"`:          false,
		`"effort":"huge"`:             false,
		`"template_effort":"ultra"`:   true,
		`"template_effort":"inherit"`: true,
		`"template_effort":"huge"`:    false,
	} {
		content := `{"format":3,"host":"codex","agents":{"agents/a.toml":{"sha256":"` + hash + `","agent":"a",` +
			efforts + `}}}`
		if _, err := Decode(hosts.ForRuntime("codex"), "m", []byte(content)); (err == nil) != isValid {
			t.Errorf("with %s the error is %v", efforts, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range legacyManifests() {
		f.Add(seed)
	}
	host := hosts.ForRuntime("codex")
	f.Fuzz(func(t *testing.T, content string) {
		manifest, err := Decode(host, "m", []byte(content))
		if err != nil || manifest.Encode() == "" {
			return
		}
		if again, err := Decode(host, "m", []byte(manifest.Encode())); err != nil || again.Encode() != manifest.Encode() {
			t.Errorf("what we would write does not open as it was: %v", err)
		}
		if slices.ContainsFunc(manifest.Paths(), func(path string) bool { return !store.IsLocalPath(path) }) {
			t.Errorf("a path leaves the folder: %q", manifest.Paths())
		}
	})
}
