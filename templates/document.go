package templates

import (
	"errors"
	"slices"
	"strings"

	"gsd-install/internal/text"
)

// A Document is an installed markdown agent, open for an edit of one header key
// that keeps every other byte: line ends, comments and a byte-order mark too.
type Document struct {
	parts  sections
	header fields
	// Fault is why the header is not valid YAML, or nil. Such a header is still
	// read and edited, line by line.
	Fault error
}

// ReadDocument opens a file for editing. It fails if there is no whole header.
func ReadDocument(content string) (Document, error) {
	mark, unmarked := text.CutBOM(content)
	parts, err := splitSections(unmarked)
	if errors.Is(err, errNoFrontmatter) {
		return Document{}, problemAt(1, "there is no header; an agent file is UTF-8 and starts with ---")
	} else if err != nil {
		return Document{}, err
	}
	parts.opening = mark + parts.opening
	d := Document{parts: parts}
	if d.header, d.Fault = yamlFields(parts.header, parts.headerLine()); d.Fault != nil {
		d.header = cutAtKeyLines(parts.header, parts.headerLine())
	}
	return d, nil
}

// Get gives the text of a top-level key, and whether the key is there.
func (d Document) Get(key string) (string, bool) {
	return valueOf(d.header, key).Text, d.header.index(key) >= 0
}

// Set gives the file with key set to word. A new key is
// the header's first line. An empty word removes the key, but not its comment.
func (d Document) Set(key, word string) (string, error) {
	header := slices.Clone(d.header)
	lineEnd := "\n"
	if strings.HasSuffix(d.parts.opening, "\r\n") {
		lineEnd = "\r\n"
	}
	switch i := header.index(key); {
	case i < 0 && word == "":
	case i < 0:
		header = slices.Insert(header, 0, field{text: key + ": " + scalarOf(word) + lineEnd})
	case header[i+1:].index(key) >= 0:
		return "", problemAt(header[i].line, "the key %q appears twice; keep one", key)
	default:
		header[i].text = replaceWord(header[i].text, scalarOf(word))
	}
	return d.checkedEdit(header, key, word)
}

// replaceWord swaps the value on a field's first line.
func replaceWord(text, word string) string {
	line, _, _ := strings.Cut(text, "\n")
	_, rest, _ := cutKey(line)
	value := rest
	for _, comment := range []string{" #", "\t#"} {
		value, _, _ = strings.Cut(value, comment)
	}
	value = strings.TrimRight(value, " \t\r")
	keyEnd := len(line) - len(rest)
	after := text[keyEnd+len(value):]
	if word == "" {
		after = strings.TrimLeft(after, " \t")
		return strings.TrimPrefix(strings.TrimPrefix(after, "\r\n"), "\n")
	}
	gap := value[:len(value)-len(strings.TrimLeft(value, " \t"))]
	if gap == "" {
		gap = " "
	}
	return text[:keyEnd] + gap + word + after
}

// checkedEdit reads the edited file back, and refuses unless the key alone changed.
func (d Document) checkedEdit(header fields, key, word string) (string, error) {
	text := d.join(header)
	edited, err := ReadDocument(text)
	if err == nil && (d.Fault != nil || edited.Fault == nil) && !d.continues(key) && !edited.continues(key) {
		value, present := edited.Get(key)
		if value == word && present == (word != "") && slices.Equal(edited.valuesBut(key), d.valuesBut(key)) {
			return text, nil
		}
	}
	return "", problemAt(max(valueOf(d.header, key).Line, d.parts.headerLine()),
		"%s cannot be edited safely; write the header as unindented lines, with `%[1]s: high` on one of its own", key)
}

// continues says that the key's value goes on below its first line.
func (d Document) continues(key string) bool {
	f, _ := d.header.get(key)
	_, below, _ := strings.Cut(f.text, "\n")
	for line := range strings.Lines(below) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			return true
		}
	}
	return false
}

func (d Document) valuesBut(key string) []string {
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

// Sections gives the file up to and including its first fence, its header, and its prompt.
func (d Document) Sections() (opening, header, body string) {
	return d.parts.opening, d.parts.header, d.parts.body
}
