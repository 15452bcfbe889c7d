// Package text is the one way from a file's bytes to text, and from plain values to JSON.
package text

import (
	"bytes"
	"encoding/json"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const byteOrderMark = "\ufeff"

// TrimBOM gives UTF-8 text without the byte-order mark that Windows editors start it with.
func TrimBOM(content string) string { return strings.TrimPrefix(content, byteOrderMark) }

// TrimBOMBytes is Unmarked for bytes.
func TrimBOMBytes(content []byte) []byte { return bytes.TrimPrefix(content, []byte(byteOrderMark)) }

// CutBOM is Unmarked for an editor, which must put the mark back.
func CutBOM(content string) (mark, rest string) {
	rest = TrimBOM(content)
	return content[:len(content)-len(rest)], rest
}

// AppendDecoded appends a file that is only read, never edited, as UTF-8. It may be UTF-16 with a mark.
func AppendDecoded(to, file []byte) ([]byte, error) {
	decoded, _, err := transform.Append(unicode.BOMOverride(transform.Nop), to, file)
	return decoded, err
}

// WithLF gives the text with LF line ends.
func WithLF(content string) string { return strings.ReplaceAll(content, "\r\n", "\n") }

// JSON encodes strings, numbers and booleans, and lists, maps and structs of them, which cannot fail.
func JSON[T any](value T) json.RawMessage { return bytes.TrimSpace(encode(value, "")) }

// IndentedJSON is JSON for a whole file, which ends in a line break.
func IndentedJSON[T any](value T) string { return string(encode(value, "  ")) }

func encode[T any](value T, indent string) []byte {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		panic("text: encoding plain values as JSON: " + err.Error())
	}
	return encoded.Bytes()
}
