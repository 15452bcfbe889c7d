package templates

import (
	"io/fs"
	"path"
	"slices"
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
	stem, _ := stemOf(c.relative)
	return stem
}

// A walk lists the files of the sources that could be templates. It follows no link to a
// folder, so no loop can hold it, and passes over hidden files and folders.
type walk struct {
	candidates []candidate
	skipped    []Problem
	// unread has the paths that could hold templates, and that the walk would not open.
	unread []string
	links  []string
}

func (w *walk) add(index int, source Source) error {
	root := "."
	if source.File != "" {
		root = source.File
	}
	plugins := pluginFolders{fsys: source.FS, known: map[string]bool{}}
	return fs.WalkDir(source.FS, root, func(relative string, entry fs.DirEntry, err error) error {
		shown := path.Join(source.Name, relative)
		hidden := relative != root && strings.HasPrefix(path.Base(relative), ".")
		switch {
		case err != nil:
			return Problem{Path: shown, Message: "cannot be read as a folder of templates: " + rootCause(err).Error()}
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir():
			return nil
		}
		if reason := whyNotAFile(source.FS, relative, entry); reason != "" {
			w.skipped = append(w.skipped, Problem{Path: shown, Message: reason})
			w.unread = append(w.unread, shown)
			return nil
		}
		switch {
		case !isTemplateFile(relative):
		case relative != root && plugins.holdsNoAgent(relative):
			w.skipped = append(w.skipped, Problem{Path: shown, Message: "a skill or a command, not an agent"})
		case len(w.candidates) == maxTemplates:
			return Problem{Path: source.Name, Message: "holds more than the limit of 100,000 templates; name a smaller folder"}
		default:
			w.candidates = append(w.candidates, candidate{source: index, relative: relative, path: shown})
			if !entry.Type().IsRegular() || relative == root {
				w.links = append(w.links, shown)
			}
		}
		return nil
	})
}

func whyNotAFile(fsys fs.FS, relative string, entry fs.DirEntry) string {
	if entry.Type().IsRegular() {
		return ""
	}
	// A broken link is left for the read to report: it may stand for an agent.
	switch info, err := fs.Stat(fsys, relative); {
	case err == nil && info.IsDir():
		return "a link to a folder; name it with its own --templates"
	case err == nil && isTemplateFile(relative) && !info.Mode().IsRegular():
		return "not a regular file"
	}
	return ""
}

// pluginFolders remembers which folders of a source are a Claude plugin or marketplace.
type pluginFolders struct {
	fsys  fs.FS
	known map[string]bool
}

// holdsNoAgent says that the file is a skill, or lies in a plugin's skills/ or commands/.
func (p pluginFolders) holdsNoAgent(relative string) bool {
	if strings.EqualFold(path.Base(relative), "SKILL.md") {
		return true
	}
	folders := strings.Split(path.Dir(relative), "/")
	i := slices.IndexFunc(folders, func(name string) bool {
		return name == "agents" || name == "skills" || name == "commands"
	})
	if i < 0 || folders[i] == "agents" {
		return false
	}
	parent := path.Join(folders[:i]...)
	return p.has(".claude-plugin") || p.has(path.Join(parent, ".claude-plugin")) || p.has(path.Join(parent, "agents"))
}

func (p pluginFolders) has(folder string) bool {
	exists, asked := p.known[folder]
	if !asked {
		_, err := fs.Stat(p.fsys, folder)
		exists = err == nil
		p.known[folder] = exists
	}
	return exists
}
