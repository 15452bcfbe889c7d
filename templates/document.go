package templates

import (
	"errors"
	"slices"
	"strings"

	"gsd-install/internal/text"
)

// A Document is an installed markdown agent in which one header key can be edited. An edit keeps every other byte,
// including line ends, comments and a byte-order mark.
type Document struct {
	parts  sections
	header fields
	// YAMLError is why the header is not valid YAML, or nil. Such a header is still
	// read and edited, line by line.
	YAMLError error
}

// ReadDocument parses a file for editing. It returns an error if the file does not have a complete header.
func ReadDocument(content string) (Document, error) {
	bom, withoutBOM := text.CutBOM(content)
	parts, err := splitSections(withoutBOM)
	if errors.Is(err, errNoFrontmatter) {
		return Document{}, problemAt(1, "there is no header; an agent file is UTF-8 and starts with ---")
	}
	if err != nil {
		return Document{}, err
	}
	parts.opening = bom + parts.opening
	d := Document{parts: parts}
	d.header, d.YAMLError = yamlFields(parts.header, parts.headerLine())
	if d.YAMLError != nil {
		d.header = cutAtKeyLines(parts.header, parts.headerLine())
	}
	return d, nil
}

// Get returns the value of a top-level key, and reports whether the key is present.
func (d Document) Get(key string) (string, bool) {
	return valueOf(d.header, key).Text, d.header.index(key) >= 0
}

// Set returns the content of the file with key set to value. A new key becomes the header's first line. An empty value
// removes the key, but keeps a comment on its line.
func (d Document) Set(key, value string) (string, error) {
	header := slices.Clone(d.header)
	lineEnd := "\n"
	if strings.HasSuffix(d.parts.opening, "\r\n") {
		lineEnd = "\r\n"
	}
	switch i := header.index(key); {
	case i < 0 && value == "":
		// There is nothing to remove.
	case i < 0:
		header = slices.Insert(header, 0, field{text: key + ": " + encodeScalar(value) + lineEnd})
	case header[i+1:].index(key) >= 0:
		return "", problemAt(header[i].line, "the key %q appears twice; keep one", key)
	default:
		header[i].text = replaceValue(header[i].text, encodeScalar(value))
	}
	return d.checkedEdit(header, key, value)
}

// replaceValue returns the text of a field with the value on its first line replaced. If value is empty, it removes the
// key too.
func replaceValue(text, value string) string {
	line, _, _ := strings.Cut(text, "\n")
	_, rest, _ := cutKey(line)
	old := rest
	for _, comment := range []string{" #", "\t#"} {
		old, _, _ = strings.Cut(old, comment)
	}
	old = strings.TrimRight(old, " \t\r")
	keyEnd := len(line) - len(rest)
	after := text[keyEnd+len(old):]
	if value == "" {
		after = strings.TrimLeft(after, " \t")
		return strings.TrimPrefix(strings.TrimPrefix(after, "\r\n"), "\n")
	}
	gap := old[:len(old)-len(strings.TrimLeft(old, " \t"))]
	if gap == "" {
		gap = " "
	}
	return text[:keyEnd] + gap + value + after
}

// checkedEdit returns the file with the edited header. It parses the result again, and returns an error unless the key
// has the new value and nothing else has changed.
func (d Document) checkedEdit(header fields, key, value string) (string, error) {
	text := d.join(header)
	edited, err := ReadDocument(text)
	if err != nil || !d.isSafeEdit(edited, key, value) {
		return "", problemAt(max(valueOf(d.header, key).Line, d.parts.headerLine()),
			"%s cannot be edited safely; write the header as unindented lines, with `%[1]s: high` on one of its own", key)
	}
	return text, nil
}

func (d Document) isSafeEdit(edited Document, key, value string) bool {
	brokeYAML := d.YAMLError == nil && edited.YAMLError != nil
	if brokeYAML || d.isMultiline(key) || edited.isMultiline(key) {
		return false
	}
	got, isPresent := edited.Get(key)
	if got != value || isPresent != (value != "") {
		return false
	}
	return slices.Equal(edited.valuesExcept(key), d.valuesExcept(key))
}

// isMultiline reports whether the key's value continues below its first line.
func (d Document) isMultiline(key string) bool {
	f, _ := d.header.get(key)
	_, below, _ := strings.Cut(f.text, "\n")
	for line := range strings.Lines(below) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			return true
		}
	}
	return false
}

// valuesExcept returns each of the other keys, followed by its value.
func (d Document) valuesExcept(key string) []string {
	var values []string
	for _, f := range d.header {
		if f.key != key && f.key != "" {
			values = append(values, f.key, f.scalar())
		}
	}
	return values
}

func (d Document) join(header fields) string {
	return d.parts.opening + header.String() + d.parts.closing + d.parts.body
}

// Sections returns the file up to and including its opening --- line, its header, and its prompt.
func (d Document) Sections() (opening, header, body string) {
	return d.parts.opening, d.parts.header, d.parts.body
}
