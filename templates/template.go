// Package templates finds and reads agent templates, which are agent files in the format of Claude Code, Codex,
// Copilot, OpenCode or Gemini CLI.
//
// Scan walks the sources, and decodes each file into a Template. The header of a markdown file is its YAML frontmatter,
// and the body is its prompt. A header that is not quite valid YAML is repaired, with a warning, unless the repair
// could lose a limit on the agent's tools. Document edits one key in the header of an installed file.
package templates

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// maxFileNameBytes leaves room for a suffix and a backup's number within a filesystem's limit of 255 bytes.
const maxFileNameBytes = 200

// A Template is one agent as its author wrote it.
type Template struct {
	Path        string // the source's name, then the path within it
	Source      int    // the index of its source in the list passed to Scan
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
	Body        string // the prompt, with LF line ends but otherwise untouched
	// Losses describes the limits that Tools cannot express. They are reported on every host but the template's own.
	Losses []string

	header fields
	// extension is the parsed file of a template that extends another. It is nil once the two have been merged.
	extension *markdown
	// baseSource is 1 plus the index of the source of the template that this one extends, or 0 if it extends none.
	baseSource   int
	bodyLocation *bodyLocation // set while Body is left on disk
}

// A Value is a header value with its line. It has not been validated; that is left to the caller.
type Value struct {
	Text string
	Line int // 0 when the key is absent
}

// Header returns the template's header for its own host, with its comments and unknown keys, and without effort and
// routing_tier. If model is not empty, it replaces the template's model. For a Codex template, the result is the TOML
// of the keys that were not decoded into the fields of Template.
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

// WithoutModel returns a copy of the template that has no model.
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

// Has reports whether the header sets key.
func (t Template) Has(key string) bool { return t.header.index(key) >= 0 }

// OtherKeys returns the keys of the header that have no corresponding field in Template.
func (t Template) OtherKeys() []string {
	decoded := []string{keyName, keyDescription, keyModel, keyTools, keyDisallowed, keyPermission, codexSandboxKey}
	var keys []string
	for _, f := range t.header {
		if f.key != "" && !slices.Contains(decoded, f.key) {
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

// FileName returns the file name, without a suffix, for the agent with this name. The result has no path separator and
// is never "..". It is empty if the name has no usable character, such as a letter or a digit.
func FileName(name string) string {
	words := strings.FieldsFunc(norm.NFC.String(strings.ToLower(name)), func(r rune) bool { return !isFileNameRune(r) })
	return strings.Trim(strings.Join(words, "-"), ".-")
}

func isFileNameRune(r rune) bool {
	if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '_' || r == '-' {
		return true
	}
	// Many scripts write their vowels as combining marks.
	return unicode.Is(unicode.M, r) && !unicode.Is(unicode.Variation_Selector, r)
}
