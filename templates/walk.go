package templates

import (
	"io/fs"
	"path"
	"strings"
)

const maxTemplates = 100_000

// A candidate is a file that may hold a template. It is kept small, because a
// walk holds maxTemplates of them before it can refuse a folder.
type candidate struct {
	source   int
	relative string
	path     string // as people are shown it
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
