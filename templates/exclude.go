package templates

import (
	"fmt"
	"path"
	"strings"
)

// exclusions are --exclude globs, and which of them have matched something.
type exclusions struct {
	globs   []string
	matched map[string]bool
}

func newExclusions(globs []string) (exclusions, error) {
	for _, glob := range globs {
		if _, err := path.Match(glob, ""); err != nil {
			return exclusions{}, fmt.Errorf("--exclude %q is not a valid glob; close its [ or escape it as \\[", glob)
		}
	}
	return exclusions{globs, map[string]bool{}}, nil
}

// matchPath matches the end of the template's path, or of a folder's within the source.
func (e exclusions) matchPath(c candidate) bool {
	if len(e.globs) == 0 {
		return false
	}
	var forms []string
	source := strings.TrimSuffix(c.path, c.relative)
	for prefix := c.relative; prefix != "."; prefix = path.Dir(prefix) {
		for suffix, more := source+prefix, true; more; _, suffix, more = strings.Cut(suffix, "/") {
			forms = append(forms, suffix)
		}
	}
	return e.match(forms...)
}

func (e exclusions) match(forms ...string) bool {
	found := false
	for _, glob := range e.globs {
		pattern := path.Clean(strings.TrimPrefix(glob, "**/"))
		for _, form := range forms {
			if ok, _ := path.Match(pattern, form); ok {
				e.matched[glob], found = true, true
			}
		}
	}
	return found
}

func (e exclusions) unused() []Problem {
	var warnings []Problem
	for _, glob := range e.globs {
		if !e.matched[glob] {
			warnings = append(warnings, problemAt(0, "--exclude %q matches no agent name or template path", glob))
		}
	}
	return warnings
}
