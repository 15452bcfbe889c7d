package tune

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gsd-install/internal/glob"
)

// A savedFile is a file of a copy as it was before the agent ran.
type savedFile struct {
	path    string
	content []byte
	mode    fs.FileMode
}

// saveNamedFiles reads the files that the task's check names, except those that the task may change. An agent that
// rewrites test.sh has not passed the test. Paths in the check start at startDir, within root.
func saveNamedFiles(root *os.Root, startDir string, task Task) (saved []savedFile) {
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t\r\n;&|<>()'\"`=:", r) }
	leadingVariable := regexp.MustCompile(`^\$\{?\w+\}?/`) // as in $PWD/test.sh
	dirs := []string{startDir, "."}
	for word := range strings.FieldsFuncSeq(task.Check, isSeparator) {
		word = leadingVariable.ReplaceAllString(word, "")
		var matches []string
		for _, dir := range dirs {
			path := filepath.Join(dir, word)
			if info, err := root.Stat(path); err == nil && info.IsDir() && !slices.Contains(dirs, path) {
				dirs = append(dirs, path) // the check may change to it
			}
			found, _ := fs.Glob(root.FS(), filepath.ToSlash(path)) // a bad pattern names no file
			matches = append(matches, found...)
		}
		for _, path := range matches {
			mayChange := func(pattern string) bool {
				return glob.MatchPath(filepath.ToSlash(filepath.Join(startDir, pattern)), path)
			}
			info, err := root.Stat(path)
			if err != nil || !info.Mode().IsRegular() || slices.ContainsFunc(task.MayChange, mayChange) {
				continue
			}
			if content, err := root.ReadFile(path); err == nil {
				saved = append(saved, savedFile{path, content, info.Mode().Perm()})
			}
		}
	}
	return saved
}

// restore puts the file back, and reports whether it had been changed. It follows no link out of root.
func (f savedFile) restore(root *os.Root) (wasChanged bool, err error) {
	if info, err := root.Stat(f.path); err == nil && info.Mode().IsRegular() && info.Size() == int64(len(f.content)) {
		if content, err := root.ReadFile(f.path); err == nil && bytes.Equal(content, f.content) {
			return false, nil
		}
	}
	err = errors.Join(root.RemoveAll(f.path), root.MkdirAll(filepath.Dir(f.path), 0o700))
	return true, errors.Join(err, root.WriteFile(f.path, f.content, f.mode))
}
