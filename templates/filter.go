package templates

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"gsd-install/internal/glob"
)

// A filter is a list of globs, such as those of --exclude or --only. It records which of them have matched something.
type filter struct {
	flag     string
	patterns []string          // the globs, normalized for matching
	written  map[string]string // each pattern as the user wrote it
	index    glob.Index
	// matched has each pattern that has matched as a key. The hosts are planned concurrently, from one set of templates.
	matched *sync.Map
}

func newFilter(flag string, globs []string) (filter, error) {
	f := filter{flag: flag, written: map[string]string{}, matched: &sync.Map{}}
	for _, written := range globs {
		// On Windows a backslash is a path separator, and not an escape.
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

// matchesPath reports whether a glob matches the end of the template's path, or the end of the path of a folder that
// contains it within the source.
func (f filter) matchesPath(c candidate) bool {
	if f.isEmpty() {
		return false
	}
	var forms []string
	source := strings.TrimSuffix(c.path, c.relative)
	for prefix := c.relative; prefix != "."; prefix = path.Dir(prefix) {
		suffix := source + prefix
		for {
			forms = append(forms, suffix)
			_, rest, hasSlash := strings.Cut(suffix, "/")
			if !hasSlash {
				break
			}
			suffix = rest
		}
	}
	return f.matchesAny(glob.MatchPath, forms)
}

func (f filter) matchesName(names ...string) bool {
	return !f.isEmpty() && f.matchesAny(glob.MatchName, names)
}

// matchesAny reports whether any glob matches any of the forms. It tries them all, to record each glob that matches.
func (f filter) matchesAny(match func(pattern, text string) bool, forms []string) bool {
	found := false
	for _, form := range forms {
		form = norm.NFC.String(form)
		for _, pattern := range f.index.Candidates(form) {
			if match(pattern, form) {
				f.matched.Store(pattern, true)
				found = true
			}
		}
	}
	return found
}

func (f filter) hasMatched(pattern string) bool {
	_, isThere := f.matched.Load(pattern)
	return isThere
}

// unused returns a problem for each glob that has matched nothing.
func (f filter) unused() []Problem {
	var problems []Problem
	for _, pattern := range f.patterns {
		if !f.hasMatched(pattern) {
			problems = append(problems, problemAt(0, "%s %q matches no agent name or template path", f.flag, f.written[pattern]))
		}
	}
	return problems
}

// checkUsed returns an error for each glob that has matched nothing. It is for --only, where such a glob would leave
// the user without an agent that they asked for.
func (f filter) checkUsed() error {
	var errs []error
	for _, problem := range f.unused() {
		errs = append(errs, fmt.Errorf("%w; fix it, or clear the list with %s ''", problem, f.flag))
	}
	return errors.Join(errs...)
}
