package templates

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"gsd-install/internal/glob"
)

// A filter is the globs of --exclude or --only, and which of them have matched something.
type filter struct {
	flag     string
	patterns []string // as they are matched
	written  map[string]string
	index    glob.Index
	matched  map[string]bool
}

func newFilter(flag string, globs []string) (filter, error) {
	f := filter{flag: flag, written: map[string]string{}, matched: map[string]bool{}}
	for _, written := range globs {
		// On Windows a backslash parts folders, and escapes nothing.
		pattern := norm.NFC.String(filepath.ToSlash(written))
		if !glob.Valid(pattern) {
			return filter{}, fmt.Errorf("%s %q is not a valid glob; close its [ or escape it as \\[", flag, written)
		}
		pattern = path.Clean(strings.TrimPrefix(pattern, "**/"))
		f.patterns = append(f.patterns, pattern)
		f.written[pattern] = written
	}
	f.index = glob.NewIndex(f.patterns)
	return f, nil
}

func (f filter) isEmpty() bool { return len(f.patterns) == 0 }

// fitsPath matches the end of the template's path, or of a folder's within the source.
func (f filter) fitsPath(c candidate) bool {
	if f.isEmpty() {
		return false
	}
	var forms []string
	source := strings.TrimSuffix(c.path, c.relative)
	for prefix := c.relative; prefix != "."; prefix = path.Dir(prefix) {
		for suffix, more := source+prefix, true; more; _, suffix, more = strings.Cut(suffix, "/") {
			forms = append(forms, suffix)
		}
	}
	return f.fits(glob.MatchPath, forms)
}

func (f filter) fitsName(names ...string) bool { return !f.isEmpty() && f.fits(glob.MatchName, names) }

func (f filter) fits(match func(pattern, text string) bool, forms []string) bool {
	found := false
	for _, form := range forms {
		form = norm.NFC.String(form)
		for _, pattern := range f.index.Candidates(form) {
			if match(pattern, form) {
				f.matched[pattern] = true
				found = true
			}
		}
	}
	return found
}

func (f filter) unused() []Problem {
	var problems []Problem
	for _, pattern := range f.patterns {
		if !f.matched[pattern] {
			problems = append(problems, problemAt(0, "%s %q matches no agent name or template path", f.flag, f.written[pattern]))
		}
	}
	return problems
}

// checkUsed is for --only, where a glob that fits nothing would leave the user without an agent that they asked for.
func (f filter) checkUsed() error {
	var errs []error
	for _, problem := range f.unused() {
		errs = append(errs, fmt.Errorf("%w; mend it, or clear the list with %s ''", problem, f.flag))
	}
	return errors.Join(errs...)
}
