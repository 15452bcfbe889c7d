package templates

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

// BuiltinName is the name of the embedded source.
const BuiltinName = "builtin"

//go:embed builtin/*.md
var builtinFiles embed.FS

// A Source is a folder of templates. Its name starts the path of each.
type Source struct {
	Name string
	FS   fs.FS
}

// Builtin gives the agents that ship inside the program.
func Builtin() Source {
	folder, _ := fs.Sub(builtinFiles, BuiltinName) // fails only for an invalid name
	return Source{Name: BuiltinName, FS: folder}
}

// Options narrow what Load reads.
type Options struct {
	Exclude     []string // globs on an agent's name or a template's path
	SkipInvalid bool
}

// A Set is what Load found.
type Set struct {
	Templates []Template // sorted by file name
	Skipped   []Problem  // files that are no agent, or lost to another of the same name
	Invalid   []Problem  // files that SkipInvalid passed over
	Warnings  []Problem
}

// Load reads every template in the sources. Its error joins all the problems found.
func Load(sources []Source, options Options) (Set, error) {
	exclude, err := newExclusions(options.Exclude)
	if err != nil {
		return Set{}, err
	}
	var files walk
	for i, source := range sources {
		if err := files.add(i, source); err != nil {
			return Set{}, err
		}
	}
	inUse := make([]bool, len(sources))
	candidates := slices.DeleteFunc(files.candidates, func(c candidate) bool {
		excluded := exclude.matchPath(c)
		inUse[c.source] = inUse[c.source] || excluded
		return excluded
	})
	readings := readAll(sources, candidates)

	set := Set{Skipped: files.skipped}
	var agents []*reading
	for i := range readings {
		c := &readings[i]
		inUse[c.source] = inUse[c.source] || c.err == nil
		switch {
		case errors.Is(c.err, errNoFrontmatter):
			set.Skipped = append(set.Skipped, Problem{Path: c.path, Message: c.err.Error()})
		case c.err != nil && !exclude.match(c.stem()):
			set.Invalid = append(set.Invalid, locate(c.path, c.err))
		case c.err == nil && !exclude.match(c.template.Name, c.template.FileName):
			agents = append(agents, c)
		}
	}
	clashes := set.addWinners(agents, options.SkipInvalid)
	set.Warnings = append(set.Warnings, exclude.unused()...)
	return set, set.failure(sources, inUse, clashes, options)
}

// addWinners keeps one template per file name, and returns the clashes that have no winner.
func (s *Set) addWinners(agents []*reading, firstWins bool) (clashes []Problem) {
	slices.SortStableFunc(agents, func(a, b *reading) int {
		return cmp.Or(strings.Compare(a.template.FileName, b.template.FileName), strings.Compare(a.path, b.path))
	})
	for len(agents) > 0 {
		count := 1
		for count < len(agents) && agents[count].template.FileName == agents[0].template.FileName {
			count++
		}
		winner, byName := pickWinner(agents[:count])
		for _, c := range agents[:count] {
			switch {
			case c == winner:
				s.add(c)
			case byName || firstWins:
				s.Skipped = append(s.Skipped, Problem{Path: c.path, Message: "another template has the same agent name"})
			default:
				clashes = append(clashes, Problem{Path: c.path, Message: fmt.Sprintf(
					"the agent %q would share the file name %q with %q in %s; rename one, or leave one out with --exclude",
					c.template.Name, c.template.FileName, winner.template.Name, winner.path)})
			}
		}
		agents = agents[count:]
	}
	return clashes
}

// pickWinner prefers the one rival whose file is named after the agent.
func pickWinner(rivals []*reading) (winner *reading, byName bool) {
	if len(rivals) == 1 {
		return rivals[0], true
	}
	named := slices.DeleteFunc(slices.Clone(rivals), func(c *reading) bool {
		return FileName(c.stem()) != c.template.FileName
	})
	if len(named) == 1 {
		return named[0], true
	}
	return rivals[0], false
}

func (s *Set) add(c *reading) {
	s.Templates = append(s.Templates, c.template)
	for _, warning := range c.warnings {
		s.Warnings = append(s.Warnings, locate(c.path, warning))
	}
}

func (s *Set) failure(sources []Source, inUse []bool, clashes []Problem, options Options) error {
	var errs []error
	if !options.SkipInvalid || slices.Contains(inUse, false) {
		for _, problem := range slices.Concat(s.Invalid, clashes) {
			errs = append(errs, problem)
		}
	}
	if len(errs) > 0 && !options.SkipInvalid {
		errs = append(errs, errors.New("mend these templates, or pass over them with --skip-invalid or --exclude"))
	} else if i := slices.Index(inUse, false); i >= 0 {
		errs = append(errs, Problem{Path: sources[i].Name, Message: "holds no agent: no *.md file outside hidden folders " +
			"starts with a --- header that gives a name and a description"})
	}
	return errors.Join(errs...)
}
