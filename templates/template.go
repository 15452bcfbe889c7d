// Package templates finds and reads agent templates: Claude Code subagent files,
// with YAML frontmatter and then a prompt.
package templates

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// A Template is one agent as its author wrote it.
type Template struct {
	Path        string // the source's name, then the path within it
	Name        string
	FileName    string // without a suffix
	Description string
	Model       string
	Effort      Value
	RoutingTier Value
	Tools       Tools
	Body        string // with LF line ends, otherwise untouched

	header fields
}

// A Value is a header value that another package will judge, with its line.
type Value struct {
	Text string
	Line int // 0 when the key is absent
}

// Header gives the template's header as valid YAML, comments and unknown keys
// included, without effort and routing_tier. A non-empty model replaces its own.
func (t Template) Header(model string) string {
	var b strings.Builder
	for _, f := range t.header {
		if f.key == keyModel && model != "" {
			_, trailer := f.cutTrailer()
			f.text, model = HeaderLine(keyModel, model)+trailer, ""
		}
		b.WriteString(f.text)
	}
	if model != "" {
		b.WriteString(HeaderLine(keyModel, model))
	}
	return b.String()
}

// Has says that the header sets key.
func (t Template) Has(key string) bool { return t.header.index(key) >= 0 }

// FileName gives the file name, without a suffix, of the agent with this name.
// It never leaves its folder, and is empty for a name with no letter or digit.
func FileName(name string) string {
	words := strings.FieldsFunc(norm.NFC.String(strings.ToLower(name)), func(r rune) bool {
		// Marks are the vowels of many scripts.
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.Is(unicode.M, r) && !strings.ContainsRune("._-", r) ||
			unicode.Is(unicode.Variation_Selector, r)
	})
	return strings.Trim(strings.Join(words, "-"), ".-")
}
