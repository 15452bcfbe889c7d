// Package templates finds and reads agent templates: the agent files of Claude Code, Codex, Copilot, OpenCode and
// Gemini CLI.
package templates

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// maxFileNameBytes leaves room, within a filesystem's 255, for a suffix and a backup's number.
const maxFileNameBytes = 200

// A Template is one agent as its author wrote it.
type Template struct {
	Path        string // the source's name, then the path within it
	Source      int    // its source's place among those that were read
	Format      Format
	Name        string
	FileName    string // without a suffix
	Description string
	Model       string // for the template's own host
	ListsModels bool   // Model is the first of several
	Effort      Value
	RoutingTier Value
	Tools       Tools
	Skills      []string
	Body        string // with LF line ends, otherwise untouched
	// Losses are notes for every host but the template's own, on limits that Tools cannot hold.
	Losses []string

	header fields
	// extension is set until a template that extends another has been laid over its base.
	extension *markdown
	// baseSource counts from 1. It is the source of the template that this one extends.
	baseSource int
	origin     *origin // set while Body is left on disk
}

// A Value is a header value that another package will judge, with its line.
type Value struct {
	Text string
	Line int // 0 when the key is absent
}

// Header gives the template's header for its own host, comments and unknown keys included, without effort and
// routing_tier. A non-empty model replaces its own. Of a Codex template it gives the keys that Template does not hold.
func (t Template) Header(model string) string {
	var b strings.Builder
	for _, f := range t.header {
		if f.key == keyModel && model != "" {
			_, trailer := f.cutTrailer()
			f.text = HeaderLine(keyModel, model) + trailer
			model = ""
		}
		b.WriteString(f.text)
	}
	if model != "" {
		b.WriteString(HeaderLine(keyModel, model))
	}
	return b.String()
}

// WithoutModel gives the template with no model in its header.
func (t Template) WithoutModel() Template {
	kept := make(fields, 0, len(t.header))
	for _, f := range t.header {
		if f.key != keyModel {
			kept = append(kept, f)
		}
	}
	t.header = kept
	t.Model = ""
	return t
}

// Has says that the header sets key.
func (t Template) Has(key string) bool { return t.header.index(key) >= 0 }

// OtherKeys gives the header's keys that no field of Template stands for.
func (t Template) OtherKeys() []string {
	var keys []string
	for _, f := range t.header {
		switch f.key {
		case "", keyName, keyDescription, keyModel, keyTools, keyDisallowed, keyPermission, codexSandboxKey:
		default:
			keys = append(keys, f.key)
		}
	}
	return keys
}

func (t *Template) setName(written, stem string) {
	t.Name = cmp.Or(written, stem)
	t.FileName = FileName(t.Name)
}

func (t Template) validate(lineOf func(key string) int, promptLine int) error {
	switch {
	case t.Name == "":
		return problemAt(lineOf(keyName), "the agent has no name; add `name: my-agent` to the header")
	case strings.ContainsFunc(t.Name, unicode.IsControl):
		return problemAt(lineOf(keyName), "the name %q holds a control character or a line break; remove it", t.Name)
	case t.FileName == "":
		return problemAt(lineOf(keyName), "the name %q gives no file name; put a letter or a digit in it", t.Name)
	case len(t.FileName) > maxFileNameBytes:
		return problemAt(lineOf(keyName),
			"the name gives a file name past the limit of %d bytes; shorten it", maxFileNameBytes)
	case t.Description == "":
		return problemAt(
			lineOf(keyDescription),
			"the description is missing or blank; say when the agent should be used",
		)
	case strings.TrimSpace(t.Body) == "":
		return problemAt(promptLine, "the prompt is blank; write it below the header")
	}
	return nil
}

// FileName gives the file name, without a suffix, of the agent with this name.
// It never leaves its folder, and is empty for a name with no letter or digit.
func FileName(name string) string {
	words := strings.FieldsFunc(norm.NFC.String(strings.ToLower(name)), func(r rune) bool { return !fitsFileName(r) })
	return strings.Trim(strings.Join(words, "-"), ".-")
}

func fitsFileName(r rune) bool {
	if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '_' || r == '-' {
		return true
	}
	// Marks are the vowels of many scripts.
	return unicode.Is(unicode.M, r) && !unicode.Is(unicode.Variation_Selector, r)
}
