// Package text has the text helpers that the whole program shares: decoding a file's bytes, encoding JSON, limiting the
// size of JSON and TOML input, and quoting for shells.
package text

import (
	"bytes"
	"encoding/json"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const byteOrderMark = "\ufeff"

// TrimBOM returns UTF-8 text without the byte-order mark that some Windows editors put at its start.
func TrimBOM(content string) string { return strings.TrimPrefix(content, byteOrderMark) }

// TrimBOMBytes is like [TrimBOM], but for bytes.
func TrimBOMBytes(content []byte) []byte { return bytes.TrimPrefix(content, []byte(byteOrderMark)) }

// CutBOM is like [TrimBOM], but also returns the mark, if any, so that an editor can put it back.
func CutBOM(content string) (mark, rest string) {
	rest = TrimBOM(content)
	return content[:len(content)-len(rest)], rest
}

// AppendDecoded appends a file's content to dst as UTF-8, without a byte-order mark. The file may be UTF-16 if it
// starts with such a mark. The encoding is lost, so this is not for files that will be written back.
func AppendDecoded(dst, file []byte) ([]byte, error) {
	decoded, _, err := transform.Append(unicode.BOMOverride(transform.Nop), dst, file)
	return decoded, err
}

// WithLF returns the text with each CRLF replaced by LF.
func WithLF(content string) string { return strings.ReplaceAll(content, "\r\n", "\n") }

// JSON encodes value as compact JSON, without escaping HTML. It is for strings, numbers and booleans, and for slices,
// maps and structs of them, whose encoding cannot fail. It panics if encoding does fail.
func JSON[T any](value T) json.RawMessage { return bytes.TrimSpace(encode(value, "")) }

// IndentedJSON is like [JSON], but for a whole file: the result is indented, and ends in a line break.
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

// SplitErrors returns each error that err joins, at any depth, so that each can have a line of its own. It returns nil
// if err is nil.
func SplitErrors(err error) []error {
	joined, isJoined := err.(interface{ Unwrap() []error })
	if err == nil {
		return nil
	} else if !isJoined {
		return []error{err}
	}
	var all []error
	for _, each := range joined.Unwrap() {
		all = append(all, SplitErrors(each)...)
	}
	return all
}
