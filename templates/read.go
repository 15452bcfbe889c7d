package templates

import (
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"gsd-install/internal/parallel"
	"gsd-install/internal/text"
)

const maxFileBytes = 4 << 20

// A reading is what was found in a candidate.
type reading[T any] struct {
	candidate
	template Template
	digest   T
	warnings []Problem
	isChosen bool
	// base is what an extension was laid over.
	base *reading[T]
	err  error // a Problem, errNoFrontmatter, errBlank or errNoAgent
}

// names gives those that a glob may fit.
func (r *reading[T]) names() []string {
	if r.err != nil {
		return []string{r.stem()}
	}
	return []string{r.template.Name, r.template.FileName}
}

// errBlank is for a file with nothing in it, which may be a template that an editor or a crash emptied.
var errBlank = errors.New("it is empty")

// readAll keeps prompts in memory only until they fill the room.
func readAll[T any](sources []Source, candidates []candidate, room int64, digest Digest[T]) []reading[T] {
	readings := make([]reading[T], len(candidates))
	seed := maphash.MakeSeed()
	var used atomic.Int64
	_ = parallel.With(len(candidates), func(i int, buffers *Buffers) error {
		found := &readings[i]
		found.candidate = candidates[i]
		from := origin{fsys: sources[found.source].FS, relative: found.relative, seed: seed}
		content := found.read(buffers, from)
		if found.err != nil || found.template.extension != nil {
			return nil //nolint:nilerr // every template's problem is listed, not only the first
		}
		found.digest = digest(found.template)
		if used.Add(int64(len(content))) > room {
			from.sum = maphash.String(seed, content)
			from.bodyBytes = len(found.template.Body)
			found.template.Body = ""
			found.template.origin = &from
		}
		return nil
	})
	return readings
}

func (r *reading[T]) read(buffers *Buffers, from origin) (text string) {
	text, r.err = buffers.text(from)
	if r.err == nil && strings.TrimSpace(text) == "" {
		r.err = errBlank
	}
	if r.err == nil {
		r.template, r.warnings, r.err = decode(r.path, text)
	}
	r.template.Path = r.path
	r.template.Source = r.source
	return text
}

// An origin is where a template's prompt was left, and how to know that it is still the same.
type origin struct {
	fsys      fs.FS
	relative  string
	seed      maphash.Seed
	sum       uint64
	bodyBytes int
}

// Buffers are reused from one template's file to the next. They are for one goroutine.
type Buffers struct{ raw, decoded []byte }

// WithBody gives a template from Scan with its prompt. It fails if the file has changed since it was checked.
func (t Template) WithBody(buffers *Buffers) (Template, error) {
	if t.origin == nil {
		return t, nil
	}
	text, err := buffers.text(*t.origin)
	if err != nil {
		return t, locate(t.Path, err)
	}
	if maphash.String(t.origin.seed, text) != t.origin.sum {
		return t, fmt.Errorf("the template %s changed during this run; run the command again", t.Path)
	}
	if t.Format == CodexFormat {
		again, _, err := decode(t.Path, text)
		t.Body = again.Body
		return t, err
	}
	t.Body = text[len(text)-t.origin.bodyBytes:]
	return t, nil
}

// text gives a file's content as UTF-8 with LF line ends.
func (b *Buffers) text(from origin) (string, error) {
	file, err := from.fsys.Open(from.relative)
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	if info.Size() > maxFileBytes {
		return "", problemAt(0, "is larger than the limit of 4 MiB; shorten it, or leave it out with --exclude")
	}
	b.raw = slices.Grow(b.raw[:0], int(info.Size()))[:info.Size()]
	if _, err = io.ReadFull(file, b.raw); err != nil {
		return "", err
	}
	b.decoded, err = text.AppendDecoded(b.decoded[:0], b.raw)
	return text.WithLF(string(b.decoded)), err
}

func checkUTF8(text string) error {
	if utf8.ValidString(text) {
		return nil
	}
	number := 1
	for line := range strings.Lines(text) {
		if !utf8.ValidString(line) {
			break
		}
		number++
	}
	return problemAt(number, "is not valid UTF-8; save it as UTF-8")
}
