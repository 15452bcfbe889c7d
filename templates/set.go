package templates

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
)

// A Set is what Load found.
type Set struct {
	Templates []Template // sorted by file name
	Skipped   []Problem  // files that are no agent, or lost to another of the same name
	Invalid   []Problem  // files that SkipInvalid passed over
	Warnings  []Problem
	// Unchosen has the agents that the sources offer and that are not taken, without their prompts.
	Unchosen []Template
	// Links has the paths of the templates that may be links.
	Links []string

	sources  []string
	choosers []chooser
	// listed has the path of every file that could be a template, true if it was there but gave none.
	listed map[string]bool
	// damaged says that some file looks like a template and cannot be read, so that nobody knows which agent it is.
	damaged bool
}

func (s Source) shown() string { return path.Join(s.Name, s.File) }

func newSet(sources []Source, files walk) Set {
	set := Set{Skipped: files.skipped, Links: files.links, listed: make(map[string]bool, len(files.candidates))}
	for _, source := range sources {
		set.sources = append(set.sources, source.shown())
	}
	for _, c := range files.candidates {
		set.listed[c.path] = false
	}
	for _, unread := range files.unread {
		set.listed[unread] = true
	}
	return set
}

func (s *Set) addUnread(path string, why error) {
	s.listed[path] = true
	switch {
	case errors.Is(why, errNoAgent):
	case errors.Is(why, errNoFrontmatter):
		s.Skipped = append(s.Skipped, Problem{Path: path, Message: why.Error()})
	case errors.Is(why, errBlank):
		s.Skipped = append(s.Skipped, Problem{Path: path, Message: why.Error()})
		s.damaged = true
	default:
		s.Invalid = append(s.Invalid, locate(path, why))
		s.damaged = true
	}
}

// MayStillHold says that a template which was once at this path may be among those that could not be read: it is
// there and unreadable, or it is gone while another file is damaged, and so may have been renamed.
func (s Set) MayStillHold(templatePath string) bool {
	for at := templatePath; at != path.Dir(at); at = path.Dir(at) {
		if unread, isListed := s.listed[at]; isListed {
			return unread
		}
	}
	return s.damaged && slices.ContainsFunc(s.sources, func(source string) bool {
		return source == "." || strings.HasPrefix(templatePath, source+"/")
	})
}

// pickWinners keeps one template per file name. It lists the losers as skipped, or as clashes if none should win.
func pickWinners[T any](set *Set, agents []*reading[T], firstWins bool) (winners []*reading[T], clashes []Problem) {
	slices.SortStableFunc(agents, func(a, b *reading[T]) int {
		return cmp.Or(strings.Compare(a.template.FileName, b.template.FileName), strings.Compare(a.path, b.path))
	})
	for len(agents) > 0 {
		count := 1
		for count < len(agents) && agents[count].template.FileName == agents[0].template.FileName {
			count++
		}
		winner, isClear := pickWinner(agents[:count])
		winners = append(winners, winner)
		for _, loser := range agents[:count] {
			if loser == winner {
				continue
			}
			clash := fmt.Sprintf("the agent %q would share the file name %q with %q in %s",
				loser.template.Name, loser.template.FileName, winner.template.Name, winner.path)
			switch {
			case !isClear && !firstWins:
				clashes = append(
					clashes,
					Problem{loser.path, 0, clash + "; rename one, or leave one out with --exclude"},
				)
			case loser.template.Name == winner.template.Name:
				set.Skipped = append(set.Skipped, Problem{loser.path, 0, "another template has the same agent name"})
			default:
				set.Skipped = append(set.Skipped, Problem{loser.path, 0, clash})
			}
		}
		agents = agents[count:]
	}
	return winners, clashes
}

// pickWinner prefers markdown to TOML, and then the one rival whose file is named after the agent.
func pickWinner[T any](rivals []*reading[T]) (winner *reading[T], isClear bool) {
	if len(rivals) == 1 {
		return rivals[0], true
	}
	markdown := slices.DeleteFunc(slices.Clone(rivals), func(r *reading[T]) bool { return isTOML(r.relative) })
	if len(markdown) > 0 && len(markdown) < len(rivals) {
		return pickWinner(markdown)
	}
	named := slices.DeleteFunc(slices.Clone(rivals), func(r *reading[T]) bool {
		return FileName(r.stem()) != r.template.FileName
	})
	if len(named) == 1 {
		return named[0], true
	}
	return rivals[0], false
}
