package templates

import (
	"errors"
	"path"
	"slices"
	"strings"
)

// A Set is what Scan found.
type Set struct {
	Templates []Template // sorted by file name
	Skipped   []Problem  // files that are not agents, or that lost to another of the same name
	Invalid   []Problem  // files that could not be decoded; they are an error without SkipInvalid
	Warnings  []Problem
	// Unchosen has the agents that the sources offer and that are not chosen, without their prompts.
	Unchosen []Template
	// Links has the paths of the templates that may be symbolic links.
	Links []string

	sources  []string
	choosers []chooser
	// listed has the path of every file that could be a template. The value is true if no template could be read from it.
	listed map[string]bool
	// damaged reports whether some file looks like a template and cannot be read, so that its agent is not known.
	damaged bool
}

func newSet(sources []Source, files walk) Set {
	set := Set{Skipped: files.skipped, Links: files.links, listed: make(map[string]bool, len(files.candidates))}
	for _, source := range sources {
		set.sources = append(set.sources, source.displayPath())
	}
	for _, c := range files.candidates {
		set.listed[c.path] = false
	}
	for _, unread := range files.unread {
		set.listed[unread] = true
	}
	return set
}

// addUnread records a file from which no template could be read.
func (s *Set) addUnread(path string, err error) {
	s.listed[path] = true
	switch {
	case errors.Is(err, errNoAgent):
		// TOML files of other kinds are common, and not worth a mention.
	case errors.Is(err, errNoFrontmatter):
		s.Skipped = append(s.Skipped, Problem{Path: path, Message: err.Error()})
	case errors.Is(err, errBlank):
		s.Skipped = append(s.Skipped, Problem{Path: path, Message: err.Error()})
		s.damaged = true
	default:
		s.Invalid = append(s.Invalid, problemIn(path, err))
		s.damaged = true
	}
}

// MayBeUnreadable reports whether a template that was once at this path may be among the files that could not be read.
// That is so if the file is still there and unreadable, or if it is gone and another file is damaged, since it may have
// been renamed to that one.
func (s Set) MayBeUnreadable(templatePath string) bool {
	for at := templatePath; at != path.Dir(at); at = path.Dir(at) {
		if unread, isListed := s.listed[at]; isListed {
			return unread
		}
	}
	return s.damaged && slices.ContainsFunc(s.sources, func(source string) bool {
		return source == "." || strings.HasPrefix(templatePath, source+"/")
	})
}
