package host

import (
	"bytes"
	"strings"
)

// Text is a file's content, in pieces. The long pieces share memory with the template's prompt, so rendering one
// template for several hosts costs almost no memory.
type Text []string

// String returns the pieces joined together.
func (t Text) String() string { return strings.Join(t, "") }

// Into replaces the buffer's content with the text, and returns the buffer's bytes.
func (t Text) Into(buffer *bytes.Buffer) []byte {
	size := 0
	for _, piece := range t {
		size += len(piece)
	}
	buffer.Reset()
	buffer.Grow(size)
	for _, piece := range t {
		buffer.WriteString(piece)
	}
	return buffer.Bytes()
}

// Equal reports whether data has exactly the bytes of the text.
func (t Text) Equal(data []byte) bool {
	for _, piece := range t {
		if len(data) < len(piece) || string(data[:len(piece)]) != piece {
			return false
		}
		data = data[len(piece):]
	}
	return len(data) == 0
}
