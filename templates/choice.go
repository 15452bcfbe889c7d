package templates

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"gsd-install/resolver"
)

// A Choice is what is taken from one source. The zero value takes every agent.
type Choice struct {
	// Only and Exclude are as in Options.
	Only, Exclude []string
	// Agents has names and globs that are taken, beside those of Only. Removed has names that never are.
	Agents, Removed []string
	// Newly has the globs of Agents that must fit something. IsNew says that no other source may give the same names.
	Newly []string
	IsNew bool
}

// A chooser is a Choice with its globs compiled. Sources with equal lists share their filters, so that a glob counts
// as used if it fits in any of them.
type chooser struct {
	Choice
	only, exclude, agents filter
}

func newChoosers(options Options, count int) ([]chooser, error) {
	shared := map[string]filter{}
	var errs []error
	share := func(flag string, globs []string) filter {
		key := fmt.Sprintf("%s%q", flag, globs)
		if _, isMade := shared[key]; !isMade {
			made, err := newFilter(flag, globs)
			errs = append(errs, err)
			shared[key] = made
		}
		return shared[key]
	}
	choosers := make([]chooser, count)
	for i := range choosers {
		choice := Choice{Only: options.Only, Exclude: options.Exclude}
		if i < len(options.BySource) {
			choice = options.BySource[i]
		}
		agents, err := newFilter("the name", choice.Agents)
		errs = append(errs, err)
		choosers[i] = chooser{choice, share("--only", choice.Only), share("--exclude", choice.Exclude), agents}
	}
	return choosers, cmp.Or(errs...)
}

// takes asks every filter, so that each knows which of its globs were used.
func (c chooser) takes(file candidate, names ...string) bool {
	byPath, byName, isExcluded := c.only.fitsPath(file), c.only.fitsName(names...), c.exclude.fitsName(names...)
	switch isAdded := c.agents.fitsName(names...); {
	case slices.ContainsFunc(names, func(name string) bool { return slices.Contains(c.Removed, name) }):
		return false
	case isAdded:
		return true
	}
	return !isExcluded && (byPath || byName || c.only.isEmpty() && c.agents.isEmpty())
}

// checkNewlyAdded refuses a name that the source does not have.
func (c chooser) checkNewlyAdded(source Source, offered []string) error {
	var errs []error
	for _, pattern := range c.agents.patterns {
		if written := c.agents.written[pattern]; !c.agents.matched[pattern] && slices.Contains(c.Newly, written) {
			errs = append(errs, fmt.Errorf("%s: has no agent %q%s", source.shown(), written,
				cmp.Or(resolver.Suggest(written, offered), "; --list shows those that it has")))
		}
	}
	return errors.Join(errs...)
}

// Misses says that an agent was asked of the source by its name or a glob, and that the source no longer has it.
func (s Set) Misses(source int, name string) bool {
	c, names := s.choosers[source], []string{name, FileName(name)}
	isOffered := slices.ContainsFunc(
		s.Unchosen,
		func(t Template) bool { return t.Source == source && t.FileName == names[1] },
	)
	return !isOffered && len(c.Agents)+len(c.Only) > 0 && c.takes(candidate{relative: "."}, names...)
}
