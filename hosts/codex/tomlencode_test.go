package codex

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
)

func FuzzTOMLMultiline(f *testing.F) {
	for _, value := range []string{
		"plain", "\n\ttwo\nlines!\n", "a\\\nb\n\\d+ \"\"\" '''\n\"", "\"\"\n\"\"\"\"\"", "a\x04\r\nb\x7f\nc\x00é\ufeff\n\\",
	} {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		if !utf8.ValidString(value) {
			return // templates refuse it
		}
		var file struct {
			Key string `toml:"key,multiline"`
		}
		got := tomlMultiline("key", value).String()
		if err := toml.Unmarshal([]byte(got), &file); err != nil || file.Key != value {
			t.Fatalf("%q decodes as %q, %v", got, file.Key, err)
		}
		if want := encodeTOML(file); strings.Contains(value, "\n") && got != want {
			t.Fatalf("got %q, and the encoder gives %q", got, want)
		}
	})
}
