package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
)

// printJSON prints value on stdout as indented JSON.
func printJSON[T any](p *printer, value T) error { return writeJSON(p.out, value, "  ") }

// writeJSON writes value as JSON. It also escapes the unsafe characters that JSON allows in a string.
func writeJSON[T any](w *bufio.Writer, value T, indent string) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	for _, r := range encoded.String() {
		if r != '\n' && isUnsafe(r) {
			_, _ = fmt.Fprintf(w, `\u%04x`, r)
		} else {
			_, _ = w.WriteRune(r)
		}
	}
	return nil // flush reports any error in writing
}

// A nullable is a string that is encoded as JSON null when it is empty.
type nullable string

// MarshalJSON implements json.Marshaler.
func (n nullable) MarshalJSON() ([]byte, error) {
	if n == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(n))
}

// plainValue returns a JSON value as plain text: a string without its quotes, null as "", and a list with commas
// between its items. Any other value stays as JSON.
func plainValue(value json.RawMessage) string {
	var text string
	if err := json.Unmarshal(value, &text); err == nil {
		return text
	}
	var items []json.RawMessage
	if err := json.Unmarshal(value, &items); err != nil {
		return string(value)
	}
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = plainValue(item)
	}
	return strings.Join(parts, ",")
}
