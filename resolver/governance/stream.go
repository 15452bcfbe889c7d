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
	// repeated has a fault for a key that an object has twice, of which a decoder keeps only the last.
	repeated []Fault
}

// A window is the input that the decoder has read and not yet been through. It
// finds line numbers, and keeps one record from filling the memory.
type window struct {
	source  io.Reader
	pending []byte
	offset  int64 // of pending in the input
	line    int   // of pending
}

func (w *window) Read(p []byte) (int, error) {
	room := maxRecordBytes + 1 - len(w.pending)
	if room <= 0 {
		return 0, errTooLarge
	}
	n, err := w.source.Read(p[:min(len(p), room)])
	w.pending = append(w.pending, p[:n]...)
	return n, err
}

// advance forgets the input before offset.
func (w *window) advance(offset int64) {
	done := w.pending[:offset-w.offset]
	w.line += bytes.Count(done, []byte("\n"))
	w.pending = w.pending[len(done):]
	w.offset = offset
}

// nextValue gives the pending input from the first byte of the next value, and its line.
func (w *window) nextValue() ([]byte, int) {
	value := bytes.TrimLeft(w.pending, ", \t\r\n")
	return value, w.line + bytes.Count(w.pending[:len(w.pending)-len(value)], []byte("\n"))
}

// entries streams one JSON value, a list of them, or JSON Lines. It ends at the first error.
func entries(name string, input io.Reader) iter.Seq2[entry, error] {
	return func(yield func(entry, error) bool) {
		w := &window{source: transform.NewReader(input, unicode.BOMOverride(transform.Nop)), line: 1}
		s := stream{json.NewDecoder(w), w, false}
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

type stream struct {
	decoder *json.Decoder
	window  *window
	inList  bool
}

func (s *stream) next() (entry, error) {
	for {
		more := s.decoder.More()
		s.window.advance(s.decoder.InputOffset())
		value, _ := s.window.nextValue()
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
	text, line := s.window.nextValue()
	e.line = line
	s.window.advance(s.decoder.InputOffset())
	if nesting(e.value) > maxNesting {
		return e, errTooDeep
	}
	text = text[:len(text)-len(s.window.pending)]
	e.repeated = repeatedKeys(gjson.ParseBytes(text))
	return e, nil
}

func (s *stream) failed(err error) (entry, error) {
	value, line := s.window.nextValue()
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

func nesting(value any) int {
	deepest := 0
	switch v := value.(type) {
	case map[string]any:
		for _, child := range v {
			deepest = max(deepest, nesting(child))
		}
	case []any:
		for _, child := range v {
			deepest = max(deepest, nesting(child))
		}
	default:
		return 0
	}
	return deepest + 1
}

// repeatedKeys looks through objects alone: the contract has no object within a list.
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
		faults = append(faults, within(key.Str, repeatedKeys(child))...)
	}
	return faults
}
