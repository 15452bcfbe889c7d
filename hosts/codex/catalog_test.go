package codex

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

func catalogIn(content string) catalog {
	return fileCatalog(host.Surroundings{
		ReadFile: func(string) []byte { return []byte(content) },
		Open:     func(string) (io.ReadSeekCloser, error) { return textFile{strings.NewReader(content)}, nil },
	}, "models.json")
}

func TestACatalogGivesTheSameInAnyLayout(t *testing.T) {
	const levels = `"default_reasoning_level": "high",
		"supported_reasoning_levels": [{"effort": "high"}, {"effort": "ultra"}]`
	const decoy = `{"slug": "m", "supported_reasoning_levels": [], "prompt": "{\"slug\": \"m-1\"}"}`
	prompt := fmt.Sprintf(`"prompt": %q`, strings.Repeat("Some words. ", 9000))
	for _, keys := range [][]string{
		{`"slug": "m-1"`, levels, prompt}, {`"slug" : "m-1"`, levels}, {`"slug": "m-1"`, prompt, levels},
		{levels, `"slug": "m-1"`},
	} {
		c := catalogIn(`{"models": [` + decoy + ",\r\n{\r\n" + strings.Join(keys, ",") + `, "` + ultraKey + `": "low"}]}`)
		for _, model := range []resolver.Model{"m-1", "m-1-mini", "acme/m-1"} {
			got := fmt.Sprint([]resolver.Effort{c.defaultLevel(model), c.sentLevel("low", model), c.sentLevel("ultra", model)})
			if got != "[high  low]" {
				t.Errorf("%s in %.90q: %s", model, keys, got)
			}
		}
	}
}

func FuzzCatalog(f *testing.F) {
	f.Add(
		`{"models": [{"slug": "m", "default_reasoning_level": "low", "supported_reasoning_levels": [{"effort": "low"}]}]}`,
	)
	f.Fuzz(func(t *testing.T, content string) {
		if entry, isListed := catalogIn(content)("m-1"); isListed && !covers(entry.slug, "m-1") {
			t.Errorf("the entry %q is taken for m-1", entry.slug)
		}
	})
}

type textFile struct{ *strings.Reader }

func (textFile) Close() error { return nil }
