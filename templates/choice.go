package templates

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"gsd-install/resolver"
)

// A Choice says which agents to take from one source. The zero value takes every agent.
type Choice struct {
	// Only and Exclude are as in Options.
	Only, Exclude []string
	// Agents has names and globs to take, in addition to those of Only. Removed has names that are never taken.
	Agents, Removed []string
	// JustAdded has the elements of Agents that the user has just added. It is an error if one of them matches no agent.
	JustAdded []string
	// IsNew reports whether the user is adding this source now. It is then an error if another source already provides
	// an agent of the same name.
	IsNew bool
}

// A chooser is a Choice with its globs compiled. Sources with equal lists share their filters, so that a glob counts as
// used if it matches in any of them.
type chooser struct {
	Choice
	only, exclude, agents filter
}

// newChoosers returns a chooser for each of count sources. Its error is about the first invalid glob.
func newChoosers(options Options, count int) ([]chooser, error) {
	shared := map[string]filter{}
	sharedFilter := func(flag string, globs []string) (filter, error) {
		key := fmt.Sprintf("%s%q", flag, globs)
		if f, ok := shared[key]; ok {
			return f, nil
		}
		f, err := newFilter(flag, globs)
		shared[key] = f
		return f, err
	}
	choosers := make([]chooser, count)
	for i := range choosers {
		choice := Choice{Only: options.Only, Exclude: options.Exclude}
		if i < len(options.BySource) {
			choice = options.BySource[i]
		}
		agents, err := newFilter("the name", choice.Agents)
		if err != nil {
			return nil, err
		}
		only, err := sharedFilter("--only", choice.Only)
		if err != nil {
			return nil, err
		}
		exclude, err := sharedFilter("--exclude", choice.Exclude)
		if err != nil {
			return nil, err
		}
		choosers[i] = chooser{Choice: choice, only: only, exclude: exclude, agents: agents}
	}
	return choosers, nil
}

// accepts reports whether the agent in file, which has these names, is chosen.
func (c chooser) accepts(file candidate, names ...string) bool {
	// Every filter is run before any result is used, because each records which of its globs have matched.
	isOnlyByPath := c.only.matchesPath(file)
	isOnlyByName := c.only.matchesName(names...)
	isExcluded := c.exclude.matchesName(names...)
	isAdded := c.agents.matchesName(names...)

	isRemoved := slices.ContainsFunc(names, func(name string) bool { return slices.Contains(c.Removed, name) })
	switch {
	case isRemoved:
		return false
	case isAdded:
		return true
	case isExcluded:
		return false
	}
	takesAll := c.only.isEmpty() && c.agents.isEmpty()
	return isOnlyByPath || isOnlyByName || takesAll
}

// checkNewlyAdded returns an error for each name in JustAdded that matched no agent of the source. offered has the
// names to suggest instead.
func (c chooser) checkNewlyAdded(source Source, offered []string) error {
	var errs []error
	for _, pattern := range c.agents.patterns {
		written := c.agents.written[pattern]
		if !c.agents.hasMatched(pattern) && slices.Contains(c.JustAdded, written) {
			errs = append(errs, fmt.Errorf("%s: has no agent %q%s", source.displayPath(), written,
				cmp.Or(resolver.Suggest(written, offered), "; --list shows those that it has")))
		}
	}
	return errors.Join(errs...)
}

// NoLongerOffers reports whether the choice for a source asks for the agent, by its name or by a glob, and the source
// no longer has it. It is only meaningful for an agent that is not in Templates.
func (s Set) NoLongerOffers(source int, name string) bool {
	fileName := FileName(name)
	isOffered := slices.ContainsFunc(s.Unchosen, func(t Template) bool {
		return t.Source == source && t.FileName == fileName
	})
	c := s.choosers[source]
	takesAll := len(c.Agents) == 0 && len(c.Only) == 0
	if isOffered || takesAll {
		return false
	}
	noFile := candidate{relative: "."} // matches no path glob
	return c.accepts(noFile, name, fileName)
}
