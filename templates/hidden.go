package templates

import (
	"io/fs"
	"path"
	"slices"
)

// HiddenFolder returns the host's own agents folder to take a source's agents from, for a source that has none outside
// hidden folders. It returns "" for any other source. A repository that serves several hosts has the same agents in
// each folder, so only the first that has any is taken.
func HiddenFolder(source Source) string {
	folders := hostsFoldersIn(source)
	if source.File != "" || len(folders) == 0 || hasAgent(source) {
		return ""
	}
	for _, folder := range folders {
		source.Folder = folder
		if hasAgent(source) {
			return folder
		}
	}
	return ""
}

func hasAgent(source Source) bool {
	// An error means that the source has no agent, or is one that the real scan reports.
	set, _, _ := Scan([]Source{source}, Options{SkipInvalid: true}, PromptBudget{}, func(Template) bool { return true })
	return len(set.Templates) > 0
}

// hostsFoldersIn returns the hosts' agents folders that the source has. It leaves out one that is behind a link, which
// could lead to the user's own agents.
func hostsFoldersIn(source Source) []string {
	root, _ := fs.ReadDir(source.FS, ".") // what cannot be listed has no folder
	lacks := func(folder string) bool {
		parent, name := path.Dir(folder), path.Base(folder)
		if !hasFolder(root, parent) {
			return true
		}
		entries, _ := fs.ReadDir(source.FS, parent)
		return !hasFolder(entries, name)
	}
	folders := []string{
		".claude/agents", ".github/agents", ".codex/agents", ".opencode/agents", ".opencode/agent", ".gemini/agents",
	}
	return slices.DeleteFunc(folders, lacks)
}

func hasFolder(entries []fs.DirEntry, name string) bool {
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name && entry.IsDir() })
}
