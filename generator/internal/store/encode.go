package store

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// usualEntryBytes is about what one entry takes in the file.
const usualEntryBytes = 256

func (m Manifest) isEmpty() bool { return len(m.Templates)+len(m.Folders)+len(m.Files) == 0 }

// Encode gives the manifest's file, or "" for a manifest with nothing to remember. It encodes one entry at a time,
// since the encoder would otherwise hold the whole of a large manifest twice more.
func (m Manifest) Encode() string {
	if m.isEmpty() {
		return ""
	}
	const step, entryIndent = "  ", "    "
	files := m.Files
	m.Format = currentFormat
	m.Files = map[string]Entry{}
	frame := newIndenter("", step).encode(m)
	if len(files) == 0 {
		return string(frame) + "\n"
	}
	var text strings.Builder
	text.Grow(len(frame) + len(files)*usualEntryBytes)
	text.Write(bytes.TrimSuffix(frame, []byte("}\n}"))) // the files come last, so this leaves them open
	entries, separator := newIndenter(entryIndent, step), "\n"
	for _, path := range slices.Sorted(maps.Keys(files)) {
		text.WriteString(separator + entryIndent)
		text.Write(entries.encode(path))
		text.WriteString(": ")
		text.Write(entries.encode(files[path]))
		separator = ",\n"
	}
	text.WriteString("\n" + step + "}\n}\n")
	return text.String()
}

// An indenter encodes one value after another through the same buffer.
type indenter struct {
	buffer  bytes.Buffer
	encoder *json.Encoder
}

func newIndenter(prefix, step string) *indenter {
	i := &indenter{}
	i.encoder = json.NewEncoder(&i.buffer)
	i.encoder.SetEscapeHTML(false)
	i.encoder.SetIndent(prefix, step)
	return i
}

// encode gives bytes with no last line end, which are good until it is called again.
func (i *indenter) encode(value any) []byte {
	i.buffer.Reset()
	if err := i.encoder.Encode(value); err != nil {
		panic("store: encoding a manifest of plain values: " + err.Error())
	}
	return bytes.TrimSuffix(i.buffer.Bytes(), []byte("\n"))
}
