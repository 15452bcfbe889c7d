package usage

import (
	"bufio"
	"bytes"
	"errors"
	"hash/maphash"
	"io"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/spf13/afero"
	"github.com/tidwall/gjson"

	"gsd-install/hosts/logs"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

const (
	// bufferBytes is small enough for the processor's cache. A longer line that is needed is collected in a second
	// buffer.
	bufferBytes  = 256 << 10
	maxLineBytes = 32 << 20
	// headBytes is how far into a line to look for its type. Hosts write the type within this many bytes, unless a
	// message comes before it.
	headBytes = 400
)

// A logFile is one log, and what has been read from it so far.
type logFile struct {
	disk   afero.Fs
	host   resolver.Runtime
	format *logs.Format
	path   string
	seed   maphash.Seed

	requests []Request
	// ids has the hash of each request's ID, at the same index.
	ids         []uint64
	unreadLines int
	// lacksUsage reports whether the file shows replies but has no usage records.
	lacksUsage bool
	// lastContext is the context of the last request. Consecutive requests with equal contexts share it.
	lastContext *logs.Context
}

// add stores a record as a request. It returns false if the record lacks an ID or a valid time.
func (f *logFile) add(record logs.Record) bool {
	context := record.Context
	at, err := time.Parse(time.RFC3339, record.Timestamp)
	if record.ID == "" || err != nil {
		return false
	}
	context.Host = f.host
	if f.lastContext == nil || *f.lastContext != context {
		// The strings are cloned so that no request keeps its whole line in memory.
		f.lastContext = &logs.Context{
			Host:     f.host,
			Agent:    strings.Clone(context.Agent),
			Model:    resolver.Model(strings.Clone(string(context.Model))),
			Effort:   resolver.Effort(strings.Clone(string(context.Effort))),
			Dir:      strings.Clone(context.Dir),
			Spawn:    strings.Clone(context.Spawn),
			Skill:    strings.Clone(context.Skill),
			Provider: strings.Clone(context.Provider),

			IsModelNamed:  context.IsModelNamed,
			IsEffortNamed: context.IsEffortNamed,
		}
	}
	request := Request{
		Context: f.lastContext, Tokens: record.Tokens, UnixMilli: at.UnixMilli(),
		billing: record.Billing, isCopy: record.IsCopy, isDoubtful: record.HasAmbiguousID,
	}
	if record.Fingerprint != "" {
		request.echo = maphash.String(f.seed, record.Fingerprint)
	}
	f.ids = append(f.ids, maphash.String(f.seed, string(f.host)+record.ID))
	f.requests = append(f.requests, request)
	return true
}

// A scanner reads a series of log files, and reuses its buffers for all of them.
type scanner struct {
	buffer       *bufio.Reader
	longLine     []byte
	decompressor *zstd.Decoder
}

// scan reads all the requests in a log into file. If it returns an error, file keeps those that were read before it.
func (s *scanner) scan(file *logFile) error {
	if info, err := file.disk.Stat(file.path); err == nil && !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	format := file.format
	view := logs.File{Disk: file.disk, Path: file.path, Add: file.add}
	if format.Database != nil {
		return file.readDatabase(format.Database, view)
	}
	opened, err := file.disk.Open(file.path)
	if err != nil {
		return err
	}
	defer opened.Close()
	if err := s.reset(opened, strings.HasSuffix(file.path, ".zst")); err != nil {
		return err
	}
	reader := format.Open(view)
	for err == nil {
		var ok bool
		ok, err = s.readLine(reader)
		if !ok {
			file.unreadLines++
		}
	}
	file.lacksUsage = len(file.requests) == 0 && reader.SawReply()
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// reset makes the scanner read from source.
func (s *scanner) reset(source io.Reader, isCompressed bool) error {
	if isCompressed {
		if err := s.resetDecompressor(source); err != nil {
			return err
		}
		source = s.decompressor
	}
	if s.buffer == nil {
		s.buffer = bufio.NewReaderSize(nil, bufferBytes)
	}
	s.buffer.Reset(source)
	return nil
}

// resetDecompressor makes the decompressor read from source, and creates it on first use.
func (s *scanner) resetDecompressor(source io.Reader) error {
	if s.decompressor == nil {
		// With a concurrency of 1 the decoder starts no goroutine, so it does not need to be closed.
		decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(true),
			zstd.WithDecoderMaxWindow(maxLineBytes))
		if err != nil {
			return err
		}
		s.decompressor = decoder
	}
	return s.decompressor.Reset(source)
}

// readLine reads one line, and passes it to the reader. If the start of the line shows that the reader does not want
// it, the line is neither parsed nor collected. ok is false for a line that is broken or lacks a required field.
func (s *scanner) readLine(reader logs.LineReader) (ok bool, err error) {
	line, err := s.buffer.ReadSlice('\n')
	line = text.TrimBOMBytes(line)
	head := line[:min(len(line), headBytes)]
	kind := gjson.GetBytes(head, "type")
	// The head may end in the middle of the type, so check for the closing quote.
	headHasType := kind.Type == gjson.String && len(kind.Raw) > 1 && strings.HasSuffix(kind.Raw, `"`)
	isSkipped := headHasType && !reader.Wants(kind.Str, head)
	if errors.Is(err, bufio.ErrBufferFull) {
		line, err = s.readLongLine(line, isSkipped)
	}
	line = bytes.TrimSpace(line)
	switch {
	case len(line) == 0:
		return !isSkipped, err
	case isSkipped:
		return line[len(line)-1] == '}', err // a cheap check that the line was not cut off
	}
	whole := string(line)
	if !text.IsJSON(whole) {
		return false, err
	}
	parsed := gjson.Parse(whole)
	if !headHasType {
		kind = parsed.Get("type")
	}
	if kind.Str == "" {
		return false, err
	}
	return reader.Read(kind.Str, parsed), err
}

// readLongLine reads the rest of a line that did not fit in the buffer, and returns the whole line. If the line is
// skipped, or grows past maxLineBytes, it returns only the last few bytes.
func (s *scanner) readLongLine(start []byte, isSkipped bool) ([]byte, error) {
	const endBytes = 16
	s.longLine = s.longLine[:0]
	piece := start
	err := bufio.ErrBufferFull
	for {
		if len(s.longLine) > maxLineBytes {
			isSkipped = true
		}
		if isSkipped {
			s.longLine = append(s.longLine[:0], lastBytes(s.longLine, endBytes)...)
			piece = lastBytes(piece, endBytes)
		}
		s.longLine = append(s.longLine, piece...)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return s.longLine, err
		}
		piece, err = s.buffer.ReadSlice('\n')
	}
}

// lastBytes returns the last n bytes of data, or all of it if it is shorter.
func lastBytes(data []byte, n int) []byte { return data[max(len(data)-n, 0):] }
