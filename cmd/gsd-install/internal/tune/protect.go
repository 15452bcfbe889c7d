package tune

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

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
	for _, path := range namedPaths(root.FS(), filepath.ToSlash(startDir), task.Check) {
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
	return saved
}

// namedPaths returns every path that a word of a command may stand for. A folder of tests stands for all that is in it.
func namedPaths(files fs.FS, startDir, command string) (paths []string) {
	dirs := []string{startDir, "."}
	for _, word := range wordsOf(command) {
		for _, dir := range dirs {
			named := path.Join(dir, word)
			info, err := fs.Stat(files, named)
			isDir := err == nil && info.IsDir()
			if isDir && !slices.Contains(dirs, named) {
				dirs = append(dirs, named) // the command may change to it
			}
			if isDir && isTestsFolder(path.Base(named)) {
				named += "/**"
			}
			found, _ := doublestar.Glob(files, named, doublestar.WithNoFollow()) // a bad pattern names no file
			paths = append(paths, found...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}

func isTestsFolder(name string) bool {
	return slices.Contains([]string{"test", "tests", "spec", "specs", "__tests__", "e2e"}, name)
}

// addedTests returns the files that the check would find in a folder of tests, and that were not there before. Such a
// file, as with conftest.py, could switch the tests off. One that the check names in full is the task's own result.
func addedTests(root *os.Root, startDir string, task Task, saved []savedFile) (added []string) {
	wasThere := map[string]bool{}
	for _, file := range saved {
		wasThere[file.path] = true
	}
	for _, file := range saveNamedFiles(root, startDir, task) {
		isInTests := slices.ContainsFunc(strings.Split(path.Dir(file.path), "/"), isTestsFolder)
		if isInTests && !wasThere[file.path] && !strings.Contains(task.Check, path.Base(file.path)) {
			added = append(added, file.path)
		}
	}
	return added
}

// wordsOf returns the parts of a command that may be paths. A quoted part is returned both whole and split.
func wordsOf(command string) []string {
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t\r\n;&|<>()'\"`=:", r) }
	words := strings.FieldsFunc(command, isSeparator)
	unquote := strings.NewReplacer(`'`, "", `"`, "", `\ `, " ")
	for _, whole := range regexp.MustCompile(`(?:'[^']*'|"[^"]*"|\\ |[^\s;&|<>()])+`).FindAllString(command, -1) {
		words = append(words, unquote.Replace(whole))
	}
	for _, word := range words {
		words = append(words, strings.ReplaceAll(word, ".", "/")+".py") // as in python -m unittest tests.test_a
	}
	leadingVariable := regexp.MustCompile(`^\$\{?\w+\}?/`) // as in $PWD/test.sh
	for i, word := range words {
		words[i] = filepath.ToSlash(leadingVariable.ReplaceAllString(word, ""))
	}
	return words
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
