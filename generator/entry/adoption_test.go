package entry

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"gsd-install/generator/store"
	"gsd-install/hosts"
	"gsd-install/internal/testkit"
)

func existingFile(content string) File {
	disk := afero.NewMemMapFs()
	testkit.Must(0, afero.WriteFile(disk, "a", []byte(content), 0o644))
	return File{
		Path:    "agents/a.md",
		State:   store.FileState{Info: testkit.Must(disk.Stat("a")), Readable: true},
		Content: []byte(content),
	}
}

func contentAfter(edit Edit, content string) string {
	if edit.Change == nil {
		return content
	}
	var written bytes.Buffer
	testkit.Must(0, edit.Change.Content(&written))
	return written.String()
}

func TestAnySequenceOfKeysGivesTheAuthorsBytesBack(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 43))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 500 {
		host, opening, closing := hosts.ForRuntime("claude"), "---\n", "---\nx\n"
		lines := []string{
			"name: a\n", "description: d\n", pick("", "model: opus\n", "model:  'opus' # best\n"),
			pick("", "effort: high\n", "effort:  \"High\" # why\n", "effort:\n", "effort: 9000\n"),
		}
		if random.IntN(2) == 0 {
			host, opening, closing = hosts.ForRuntime("codex"), "", "developer_instructions = 'x'\n"
			lines = []string{
				"name = 'a'\n", pick("", "model='m' # best\n"),
				pick("", "model_reasoning_effort = 'high'\n", "  model_reasoning_effort = \"\" # why\n"),
			}
		}
		random.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
		original := strings.ReplaceAll(opening+strings.Join(lines, "")+closing, "\n", pick("\n", "\r\n"))
		content, adoption := original, Adoption{}
		for range 4 {
			values := map[KeyName]string{EffortKey: pick("", "low", "high"), ModelKey: pick("haiku", "opus")}
			delete(values, KeyName(pick("", "effort", "model")))
			var edit Edit
			edit, adoption = adoption.Plan(host, existingFile(content), values)
			content = contentAfter(edit, content)
			if !adoption.IsApplied(host, testkit.Must(host.Read(content))) || len(adoption.Keys) != len(values) {
				t.Fatalf("%q did not get %q: %+v", content, values, edit)
			}
		}
		if back := contentAfter(adoption.Revert(host, existingFile(content)), content); back != original {
			t.Fatalf("%q came back as %q", original, back)
		}
	}
}
