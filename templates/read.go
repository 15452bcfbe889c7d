package templates

import (
	"io"
	"io/fs"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxFileBytes = 4 << 20

// A reading is what was found in a candidate.
type reading struct {
	candidate
	template Template
	warnings []Problem
	err      error // a Problem, or errNoFrontmatter
}

func readAll(sources []Source, candidates []candidate) []reading {
	readings := make([]reading, len(candidates))
	var group sync.WaitGroup
	workers := runtime.GOMAXPROCS(0)
	for worker := range workers {
		group.Go(func() {
			var r reader
			for i := worker; i < len(candidates); i += workers {
				readings[i] = r.read(sources[candidates[i].source].FS, candidates[i])
			}
		})
	}
	group.Wait()
	return readings
}

// A reader reads one file after another through the same buffers.
type reader struct{ raw, decoded []byte }

func (r *reader) read(fsys fs.FS, c candidate) reading {
	found := reading{candidate: c}
	text, err := r.text(fsys, c.relative)
	if err == nil {
		found.template, found.warnings, err = parse(text)
	}
	found.template.Path, found.err = c.path, err
	return found
}

func (r *reader) text(fsys fs.FS, name string) (string, error) {
	file, err := fsys.Open(name)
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
	r.raw = slices.Grow(r.raw[:0], int(info.Size()))[:info.Size()]
	if _, err = io.ReadFull(file, r.raw); err == nil {
		r.decoded, _, err = transform.Append(unicode.BOMOverride(transform.Nop), r.decoded[:0], r.raw)
	}
	return string(r.decoded), err
}
