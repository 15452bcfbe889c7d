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
	// bufferBytes fits the processor's cache. A longer line that is wanted is gathered beside it.
	bufferBytes  = 256 << 10
	maxLineBytes = 32 << 20
	// headBytes is as far into a line as a host writes its type, unless a message comes first.
	headBytes = 400
)

// A logFile is one log, and what has been read of it.
type logFile struct {
	disk   afero.Fs
	host   resolver.Runtime
	format *logs.Format
	path   string
	seed   maphash.Seed

	requests    []Request
	ids         []uint64
	unreadLines int
	lacksUsage  bool
	last        *logs.Context
}

// add keeps a request. It says false for one that lacks its id or its time.
func (f *logFile) add(record logs.Record) bool {
	context := record.Context
	at, err := time.Parse(time.RFC3339, record.Timestamp)
	if record.ID == "" || err != nil {
		return false
	}
	context.Host = f.host
	if f.last == nil || *f.last != context {
		// Copies, so that no request keeps its whole line in memory.
		f.last = &logs.Context{
			Host:     f.host,
			Agent:    strings.Clone(context.Agent),
			Model:    resolver.Model(strings.Clone(string(context.Model))),
			Effort:   resolver.Effort(strings.Clone(string(context.Effort))),
			Dir:      strings.Clone(context.Dir),
			Spawn:    strings.Clone(context.Spawn),
			Skill:    strings.Clone(context.Skill),
			Provider: strings.Clone(context.Provider),
		}
	}
	request := Request{
		Context: f.last, Tokens: record.Tokens, UnixMilli: at.UnixMilli(),
		billing: record.Billing, isCopy: record.IsCopy, isDoubtful: record.IsDoubtful,
	}
	if record.Echo != "" {
		request.echo = maphash.String(f.seed, record.Echo)
	}
	f.ids = append(f.ids, maphash.String(f.seed, string(f.host)+record.ID))
	f.requests = append(f.requests, request)
	return true
}

// A scanner reads one file after another through the same buffers.
type scanner struct {
	buffer       *bufio.Reader
	long         []byte
	decompressor *zstd.Decoder
}

func (s *scanner) scan(file *logFile) error {
	if info, err := file.disk.Stat(file.path); err == nil && !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	format, view := file.format, logs.File{Disk: file.disk, Path: file.path, Add: file.add}
	if format.Database != nil {
		return file.query(format.Database, view)
	}
	opened, err := file.disk.Open(file.path)
	if err != nil {
		return err
	}
	defer opened.Close()
	if err := s.start(opened, strings.HasSuffix(file.path, ".zst")); err != nil {
		return err
	}
	reader := format.Open(view)
	for err == nil {
		var isRead bool
		if isRead, err = s.readLine(reader); !isRead {
			file.unreadLines++
		}
	}
	file.lacksUsage = len(file.requests) == 0 && reader.SawReply()
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (s *scanner) start(source io.Reader, isCompressed bool) (err error) {
	if isCompressed && s.decompressor == nil {
		// With no concurrency it starts no goroutine, and so need not be closed.
		s.decompressor, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(true),
			zstd.WithDecoderMaxWindow(maxLineBytes))
	}
	if isCompressed && err == nil {
		err = s.decompressor.Reset(source)
		source = s.decompressor
	}
	if s.buffer == nil {
		s.buffer = bufio.NewReaderSize(nil, bufferBytes)
	}
	s.buffer.Reset(source)
	return err
}

// readLine passes over a line that its start shows to be of no interest, without parsing or gathering it.
func (s *scanner) readLine(reader logs.LineReader) (isRead bool, err error) {
	line, err := s.buffer.ReadSlice('\n')
	line = text.TrimBOMBytes(line)
	head := line[:min(len(line), headBytes)]
	kind := gjson.GetBytes(head, "type")
	isKnown := kind.Type == gjson.String && len(kind.Raw) > 1 && strings.HasSuffix(kind.Raw, `"`)
	isSkipped := isKnown && !reader.Wants(kind.Str, head)
	if errors.Is(err, bufio.ErrBufferFull) {
		line, err = s.rest(line, isSkipped)
	}
	switch line = bytes.TrimSpace(line); {
	case len(line) == 0:
		return !isSkipped, err
	case isSkipped:
		return line[len(line)-1] == '}', err
	}
	whole := string(line)
	if !text.IsJSON(whole) {
		return false, err
	}
	parsed := gjson.Parse(whole)
	if !isKnown {
		kind = parsed.Get("type")
	}
	return kind.Str != "" && reader.Read(kind.Str, parsed), err
}

// rest gives the whole of a line that is longer than the buffer or, if it is skipped or too long, only its end.
func (s *scanner) rest(start []byte, isSkipped bool) ([]byte, error) {
	const endBytes = 16
	err := bufio.ErrBufferFull
	s.long = s.long[:0]
	for piece := start; ; piece, err = s.buffer.ReadSlice('\n') {
		if isSkipped = isSkipped || len(s.long) > maxLineBytes; isSkipped {
			s.long = append(s.long[:0], s.long[max(len(s.long)-endBytes, 0):]...)
			piece = piece[max(len(piece)-endBytes, 0):]
		}
		s.long = append(s.long, piece...)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return s.long, err
		}
	}
}
