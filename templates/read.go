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

// A parsedFile is the result of reading one candidate.
type parsedFile[T any] struct {
	candidate
	template Template
	digest   T
	warnings []Problem
	isChosen bool
	// base is the template that this one extends, once it has been found.
	base *parsedFile[T]
	// depth is the number of bases below this template.
	depth int
	err   error // a Problem, an I/O error, errNoFrontmatter, errBlank or errNoAgent
}

// names returns the names to match globs against. A file that could not be decoded has only its stem.
func (r *parsedFile[T]) names() []string {
	if r.err != nil {
		return []string{r.stem()}
	}
	return []string{r.template.Name, r.template.FileName}
}

// errBlank is the error for an empty file, which may be a template that an editor or a crash has emptied.
var errBlank = errors.New("it is empty")

// readAll reads and decodes the candidates in parallel, and computes the digest of each that is not an extension. Once
// the files read exceed budget bytes, it drops their prompts and records where to read them again.
func readAll[T any](sources []Source, candidates []candidate, budget int64, digest Digest[T]) []parsedFile[T] {
	files := make([]parsedFile[T], len(candidates))
	seed := maphash.MakeSeed()
	var used atomic.Int64
	_ = parallel.With(len(candidates), func(i int, buffers *Buffers) error {
		file := &files[i]
		file.candidate = candidates[i]
		from := bodyLocation{fsys: sources[file.source].FS, relative: file.relative, seed: seed}
		content := file.read(buffers, from)
		if file.err != nil || file.template.extension != nil {
			return nil //nolint:nilerr // every template's problem is listed, not only the first
		}
		file.digest = digest(file.template)
		if used.Add(int64(len(content))) > budget {
			from.sum = maphash.String(seed, content)
			from.bodyBytes = len(file.template.Body)
			file.template.Body = ""
			file.template.bodyLocation = &from
		}
		return nil
	})
	return files
}

// read reads and decodes the file into r, and returns its text.
func (r *parsedFile[T]) read(buffers *Buffers, from bodyLocation) (text string) {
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

// A bodyLocation says where to read a template's prompt again, and has a checksum to detect that the file has changed.
type bodyLocation struct {
	fsys      fs.FS
	relative  string
	seed      maphash.Seed
	sum       uint64
	bodyBytes int
}

// Buffers are reused to read one template file after another. They are not safe for concurrent use.
type Buffers struct{ raw, decoded []byte }

// WithBody returns the template with its prompt, which it reads again if Scan left it on disk. It returns an error if
// the file has changed since then.
func (t Template) WithBody(buffers *Buffers) (Template, error) {
	if t.bodyLocation == nil {
		return t, nil
	}
	text, err := buffers.text(*t.bodyLocation)
	if err != nil {
		return t, problemIn(t.Path, err)
	}
	if maphash.String(t.bodyLocation.seed, text) != t.bodyLocation.sum {
		return t, fmt.Errorf("the template %s changed during this run; run the command again", t.Path)
	}
	if t.Format == CodexFormat {
		again, _, err := decode(t.Path, text)
		t.Body = again.Body
		return t, err
	}
	t.Body = text[len(text)-t.bodyLocation.bodyBytes:]
	return t, nil
}

// text returns a file's content as UTF-8 with LF line ends.
func (b *Buffers) text(from bodyLocation) (string, error) {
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
	size := int(info.Size())
	b.raw = slices.Grow(b.raw[:0], size)
	b.raw = b.raw[:size]
	if _, err := io.ReadFull(file, b.raw); err != nil {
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
