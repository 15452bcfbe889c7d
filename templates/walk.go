package templates

import (
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxFileBytes = 4 << 20
	maxTemplates = 100_000
)

// A candidate is a file that may hold a template, and then what was found in it.
type candidate struct {
	source   int
	relative string
	path     string // as people are shown it

	template Template
	warnings []Problem
	err      error // a Problem, or errNoFrontmatter
}

func (c candidate) stem() string {
	base := path.Base(c.relative)
	return strings.TrimSuffix(base, path.Ext(base))
}

// A walk lists the markdown files of the sources. It follows no link to a
// folder, so no loop can hold it, and passes over hidden files and folders.
type walk struct {
	candidates []candidate
	skipped    []Problem
}

func (w *walk) add(index int, source Source) error {
	return fs.WalkDir(source.FS, ".", func(relative string, entry fs.DirEntry, err error) error {
		shown := path.Join(source.Name, relative)
		hidden := relative != "." && strings.HasPrefix(path.Base(relative), ".")
		switch {
		case err != nil:
			return Problem{Path: shown, Message: "cannot be read as a folder of templates: " + rootCause(err).Error()}
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir():
			return nil
		}
		isMarkdown := strings.EqualFold(path.Ext(relative), ".md")
		if reason := whyNotAFile(source.FS, relative, entry, isMarkdown); reason != "" {
			w.skipped = append(w.skipped, Problem{Path: shown, Message: reason})
		} else if isMarkdown {
			w.candidates = append(w.candidates, candidate{source: index, relative: relative, path: shown})
		}
		if len(w.candidates) > maxTemplates {
			return Problem{Path: source.Name, Message: "holds more than the limit of 100,000 templates; name a smaller folder"}
		}
		return nil
	})
}

func whyNotAFile(fsys fs.FS, relative string, entry fs.DirEntry, isMarkdown bool) string {
	if entry.Type().IsRegular() {
		return ""
	}
	// A broken link is left for the read to report: it may stand for an agent.
	switch info, err := fs.Stat(fsys, relative); {
	case err == nil && info.IsDir():
		return "a link to a folder; name it with its own --templates"
	case err == nil && isMarkdown && !info.Mode().IsRegular():
		return "not a regular file"
	}
	return ""
}

// A reader reads one file after another through the same buffers.
type reader struct{ raw, decoded []byte }

func (r *reader) load(c *candidate, fsys fs.FS) {
	text, err := r.text(fsys, c.relative)
	if err == nil {
		c.template, c.warnings, err = parse(text)
	}
	c.template.Path, c.err = c.path, err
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
