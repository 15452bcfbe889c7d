package templates

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"
)

const maxTemplates = 100_000

// A candidate is a file that may be a template. The struct is kept small, because a walk collects maxTemplates of them
// before it can refuse a folder as too large.
type candidate struct {
	source   int    // the index of its source
	relative string // within the source
	path     string // as it is shown to the user
}

func (c candidate) stem() string {
	stem, _ := stemOf(c.relative)
	return stem
}

// A walk lists the files of the sources that could be templates. It skips hidden files and folders. It does not follow
// links to folders, so it cannot loop.
type walk struct {
	candidates []candidate
	skipped    []Problem
	// unread has the skipped links and special files, which could be or contain templates.
	unread []string
	links  []string
}

func (w *walk) add(index int, source Source) error {
	if source.Folder != "" && !slices.Contains(hostsFoldersIn(source), source.Folder) {
		return Problem{
			Path:    source.Name,
			Message: "no longer has the folder " + source.Folder + "; remove it and add it again",
		}
	}
	return w.addBelow(cmp.Or(source.File, source.Folder, "."), index, source)
}

func (w *walk) addBelow(root string, index int, source Source) error {
	plugins := pluginFolders{fsys: source.FS, known: map[string]bool{}}
	return fs.WalkDir(source.FS, root, func(relative string, entry fs.DirEntry, err error) error {
		displayPath := path.Join(source.Name, relative)
		hidden := relative != root && strings.HasPrefix(path.Base(relative), ".")
		switch {
		case err != nil:
			return Problem{Path: displayPath, Message: "cannot be read as a folder of templates: " + rootCause(err).Error()}
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir():
			return nil
		}
		if reason := skipReason(source.FS, relative, entry); reason != "" {
			w.skipped = append(w.skipped, Problem{Path: displayPath, Message: reason})
			w.unread = append(w.unread, displayPath)
			return nil
		}
		if !isTemplateFile(relative) {
			return nil
		}
		switch {
		case relative != root && plugins.isSkillOrCommand(relative):
			w.skipped = append(w.skipped, Problem{Path: displayPath, Message: "a skill or a command, not an agent"})
		case len(w.candidates) == maxTemplates:
			return Problem{Path: source.Name, Message: "holds more than the limit of 100,000 templates; name a smaller folder"}
		default:
			w.candidates = append(w.candidates, candidate{source: index, relative: relative, path: displayPath})
			if !entry.Type().IsRegular() || relative == root {
				w.links = append(w.links, displayPath)
			}
		}
		return nil
	})
}

// skipReason returns why the entry is skipped, if it is a link to a folder or a special file. Otherwise it returns "".
func skipReason(fsys fs.FS, relative string, entry fs.DirEntry) string {
	if entry.Type().IsRegular() {
		return ""
	}
	info, err := fs.Stat(fsys, relative)
	switch {
	case err != nil:
		return "" // a broken link may have been an agent, so reading it is left to fail with an error
	case info.IsDir():
		return "a link to a folder; name it with its own --templates"
	case isTemplateFile(relative) && !info.Mode().IsRegular():
		return "not a regular file"
	}
	return ""
}

// pluginFolders recognizes the layout of a Claude Code plugin or marketplace in a source. It caches which folders
// exist.
type pluginFolders struct {
	fsys  fs.FS
	known map[string]bool
}

// isSkillOrCommand reports whether the file is a SKILL.md, or is in the skills or commands folder of a plugin.
func (p pluginFolders) isSkillOrCommand(relative string) bool {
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
	exists, isCached := p.known[folder]
	if !isCached {
		_, err := fs.Stat(p.fsys, folder)
		exists = err == nil
		p.known[folder] = exists
	}
	return exists
}
