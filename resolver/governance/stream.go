package governance

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxRecordBytes = 1 << 20
	maxNesting     = 32
)

var (
	errTooLarge = errors.New("the record is larger than the limit of 1 MiB")
	errTooDeep  = fmt.Errorf("the record is nested deeper than the limit of %d levels", maxNesting)
)

// An entry is one decoded record or slice, and the line that it starts on.
type entry struct {
	value any
	line  int
	// repeated has a fault for each key that an object has twice. The decoder keeps only the last one, so value does not
	// show them.
	repeated []Fault
}

// A readBuffer wraps the decoder's input, and keeps the bytes that the decoder has read and not yet consumed. They are
// used to find line numbers, and their length is limited so that one record cannot fill the memory.
type readBuffer struct {
	source  io.Reader
	pending []byte
	offset  int64 // where pending starts in the input
	line    int   // the line that pending starts on
}

func (b *readBuffer) Read(p []byte) (int, error) {
	room := maxRecordBytes + 1 - len(b.pending)
	if room <= 0 {
		return 0, errTooLarge
	}
	n, err := b.source.Read(p[:min(len(p), room)])
	b.pending = append(b.pending, p[:n]...)
	return n, err
}

// advance discards the input before offset.
func (b *readBuffer) advance(offset int64) {
	done := b.pending[:offset-b.offset]
	b.line += bytes.Count(done, []byte("\n"))
	b.pending = b.pending[len(done):]
	b.offset = offset
}

// nextValue returns the pending input from the first byte of the next value, and the line of that byte.
func (b *readBuffer) nextValue() ([]byte, int) {
	value := bytes.TrimLeft(b.pending, ", \t\r\n")
	return value, b.line + bytes.Count(b.pending[:len(b.pending)-len(value)], []byte("\n"))
}

// entries returns an iterator over the records in input, which is one JSON value, a list of them, or JSON Lines. It
// stops after the first error.
func entries(name string, input io.Reader) iter.Seq2[entry, error] {
	return func(yield func(entry, error) bool) {
		b := &readBuffer{source: transform.NewReader(input, unicode.BOMOverride(transform.Nop)), line: 1}
		s := stream{decoder: json.NewDecoder(b), buffer: b}
		for {
			e, err := s.next()
			if errors.Is(err, io.EOF) {
				return
			} else if err != nil {
				err = fmt.Errorf("%s:%d: %w", name, e.line, err)
			}
			if !yield(e, err) || err != nil {
				return
			}
		}
	}
}

// A stream decodes one record at a time. It steps into a top-level list instead of decoding the list as a whole.
type stream struct {
	decoder *json.Decoder
	buffer  *readBuffer
	inList  bool
}

func (s *stream) next() (entry, error) {
	for {
		more := s.decoder.More()
		s.buffer.advance(s.decoder.InputOffset())
		value, _ := s.buffer.nextValue()
		opensList := !s.inList && bytes.HasPrefix(value, []byte("["))
		closesList := s.inList && !more
		if !opensList && !closesList {
			return s.decode()
		}
		if _, err := s.decoder.Token(); errors.Is(err, io.EOF) {
			return s.failed(io.ErrUnexpectedEOF)
		} else if err != nil {
			return s.failed(err)
		}
		s.inList = opensList
	}
}

func (s *stream) decode() (entry, error) {
	var e entry
	if err := s.decoder.Decode(&e.value); errors.Is(err, io.EOF) && s.inList {
		return s.failed(io.ErrUnexpectedEOF)
	} else if err != nil {
		return s.failed(err)
	}
	text, line := s.buffer.nextValue()
	e.line = line
	s.buffer.advance(s.decoder.InputOffset())
	if nestingDepth(e.value) > maxNesting {
		return e, errTooDeep
	}
	text = text[:len(text)-len(s.buffer.pending)]
	e.repeated = repeatedKeys(gjson.ParseBytes(text))
	return e, nil
}

// failed rewords a decoder's error for the user, and returns it with the line of the value that caused it.
func (s *stream) failed(err error) (entry, error) {
	value, line := s.buffer.nextValue()
	_, isSyntax := errors.AsType[*json.SyntaxError](err)
	switch {
	case isSyntax && strings.HasSuffix(err.Error(), "exceeded max depth"): // the decoder's own, greater limit
		err = errTooDeep
	case isSyntax && bytes.IndexByte(value, 0) >= 0:
		err = errors.New("holds NUL bytes, so it is not UTF-8 text; save it as UTF-8")
	case isSyntax || errors.Is(err, io.ErrUnexpectedEOF):
		err = fmt.Errorf("broken JSON in the value that starts here: %w", err)
	}
	return entry{line: line}, err
}

func nestingDepth(value any) int {
	deepest := 0
	switch v := value.(type) {
	case map[string]any:
		for _, child := range v {
			deepest = max(deepest, nestingDepth(child))
		}
	case []any:
		for _, child := range v {
			deepest = max(deepest, nestingDepth(child))
		}
	default:
		return 0
	}
	return deepest + 1
}

// repeatedKeys returns a fault for each key that an object has twice. It does not look inside lists, because the
// contract has no object within a list.
func repeatedKeys(value gjson.Result) []Fault {
	if !value.IsObject() {
		return nil
	}
	var faults []Fault
	seen := map[string]bool{}
	for key, child := range value.ForEach {
		if seen[key.Str] {
			faults = append(faults, Fault{fmt.Sprintf("%.80s", key.Str), "appears twice; keep one"})
		}
		seen[key.Str] = true
		faults = append(faults, underField(key.Str, repeatedKeys(child))...)
	}
	return faults
}
