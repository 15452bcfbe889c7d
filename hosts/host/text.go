package host

import (
	"bytes"
	"strings"
)

// Text is a file's content in pieces. The long ones are stretches of the
// template's own prompt, so rendering for another host costs almost no memory.
type Text []string

func (t Text) String() string { return strings.Join(t, "") }

// Into replaces what the buffer holds with the text, and gives its bytes.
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

// Equal says that data is the text, byte for byte.
func (t Text) Equal(data []byte) bool {
	for _, piece := range t {
		if len(data) < len(piece) || string(data[:len(piece)]) != piece {
			return false
		}
		data = data[len(piece):]
	}
	return len(data) == 0
}
