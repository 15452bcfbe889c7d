package workspace

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"gsd-install/generator"
	"gsd-install/generator/git"
	"gsd-install/templates"
)

// ResolveSources returns a copy of the selection with each source passed through ResolveSource, and with the cache
// folder and the environment that git needs.
func (w *Workspace) ResolveSources(selection generator.Selection) (generator.Selection, error) {
	selection.Templates = slices.Clone(selection.Templates)
	for i, source := range selection.Templates {
		if source == "" {
			return selection, errors.New("--templates is blank; name a folder, a file, a git URL or builtin")
		}
		selection.Templates[i] = w.ResolveSource(source)
	}
	selection.Git.CacheDir = w.CacheDir()
	selection.Git.Environ = w.Environ
	return selection, nil
}

// ResolveSource returns the absolute path or the full URL of a source that the user typed. A short form such as
// owner/repo means GitHub only if the working folder has no folder named owner.
func (w *Workspace) ResolveSource(typed string) string {
	first, _, _ := strings.Cut(typed, "/")
	exists := w.Disk.Exists(w.Absolute(typed))
	looksLikePath := exists || w.Disk.IsDir(w.Absolute(first))
	isURL := git.IsURL(typed)
	expanded, isShort := git.Expand(typed)
	switch {
	case isShort && isURL:
		return git.Client{Environ: w.Environ}.SettleRef(expanded)
	case isShort && !looksLikePath:
		return expanded
	case typed == templates.BuiltinName, isURL && !exists:
		return typed
	}
	return w.Absolute(typed)
}

// CacheDir returns the folder for fetched repositories, or "" if there is no place for one.
func (w *Workspace) CacheDir() string {
	if cache := cmp.Or(w.DirFromEnv("XDG_CACHE_HOME"), w.DirFromEnv("LOCALAPPDATA")); cache != "" {
		return filepath.Join(cache, "gsd-install")
	}
	if w.Home != "" {
		return filepath.Join(w.Home, ".cache", "gsd-install")
	}
	return ""
}
