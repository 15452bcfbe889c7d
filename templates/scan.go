package templates

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
)

// BuiltinName is the name of the embedded source.
const BuiltinName = "builtin"

//go:embed builtin/*.md
var builtinFiles embed.FS

// A Source is a folder of templates. Its Name is the start of each template's path.
type Source struct {
	Name string
	FS   fs.FS
	// File limits the source to one file of the folder, if it is not empty.
	File string
	// Folder limits the source to a folder that HiddenFolder has returned, if it is not empty.
	Folder string
}

// Builtin returns the source of the agents that are embedded in the program.
func Builtin() Source {
	folder, _ := fs.Sub(builtinFiles, BuiltinName) // fails only for an invalid name
	return Source{Name: BuiltinName, FS: folder}
}

// Options say which templates Scan takes.
type Options struct {
	// Exclude and Only are globs that match an agent's name or a template's path.
	Exclude []string
	Only    []string
	// SkipInvalid lists invalid templates in the Set instead of failing on them.
	SkipInvalid bool
	// BySource has a choice for each source, which is used instead of Exclude and Only. If Only is not empty, it is still
	// an error for a glob in the first source's Only to match nothing.
	BySource []Choice
}

// A PromptBudget is the memory that Scan may keep prompts in: Bytes, less PerTemplate for each file that it reads.
type PromptBudget struct{ Bytes, PerTemplate int64 }

// A Digest extracts what a caller needs from a template while its prompt is in memory. It is called concurrently.
type Digest[T any] func(Template) T

// Scan finds and reads the templates in the sources. It also returns the digest of each, in the order of Set.Templates.
// If the error is about particular templates or globs, the Set still has all that was found.
//
// Its memory use does not grow with the size of the prompts. A prompt that does not fit in the budget is left out of
// its template, and Template.WithBody reads it again.
func Scan[T any](sources []Source, options Options, budget PromptBudget, digest Digest[T]) (Set, []T, error) {
	choosers, err := newChoosers(options, len(sources))
	if err != nil {
		return Set{}, nil, err
	}
	var found walk
	for i, source := range sources {
		if err := found.add(i, source); err != nil {
			return Set{}, nil, err
		}
	}
	set := newSet(sources, found)
	set.choosers = choosers

	// A source with no agent is an error. An excluded file is never read, so it counts as an agent.
	hasAgent := make([]bool, len(sources))
	candidates := found.candidates[:0]
	for _, c := range found.candidates {
		if choosers[c.source].exclude.matchesPath(c) {
			hasAgent[c.source] = true
		} else {
			candidates = append(candidates, c)
		}
	}
	files := readAll(sources, candidates, budget.Bytes-budget.PerTemplate*int64(len(candidates)), digest)
	for i := range files {
		file := &files[i]
		if file.err == nil {
			hasAgent[file.source] = true
		}
		file.isChosen = choosers[file.source].accepts(file.candidate, file.names()...)
	}
	extendAll(sources, files, digest)

	agents := choose(&set, files)
	conflictErr := checkNameConflicts(choosers, agents)
	winners, clashes := pickWinners(&set, agents, options.SkipInvalid)
	set.Templates = make([]Template, len(winners))
	digests := make([]T, len(winners))
	for i, winner := range winners {
		set.Templates[i] = winner.template
		digests[i] = winner.digest
		for _, warning := range winner.warnings {
			set.Warnings = append(set.Warnings, problemIn(winner.path, warning))
		}
	}

	choicesErr := set.checkChoices(sources, options) // this also adds warnings, so it runs whatever else has failed
	if conflictErr != nil {
		return set, digests, conflictErr
	}
	if err := set.checkTemplates(sources, hasAgent, clashes, options); err != nil {
		return set, digests, err
	}
	return set, digests, choicesErr
}

// choose returns the valid agents that are chosen. It records in the set the chosen files that could not be read, and
// the valid agents that are not chosen.
func choose[T any](set *Set, files []parsedFile[T]) []*parsedFile[T] {
	var agents []*parsedFile[T]
	for i := range files {
		file := &files[i]
		switch {
		case file.err != nil:
			if file.isChosen {
				set.addUnread(file.path, file.err)
			}
		case file.isChosen:
			agents = append(agents, file)
		default:
			file.template.Body = ""
			set.Unchosen = append(set.Unchosen, file.template)
		}
	}
	return agents
}

// checkNameConflicts returns an error for each agent of a newly added source whose file name another source already
// provides.
func checkNameConflicts[T any](choosers []chooser, agents []*parsedFile[T]) error {
	newSource := slices.IndexFunc(choosers, func(c chooser) bool { return c.IsNew })
	if newSource < 0 {
		return nil
	}
	pathByFileName := map[string]string{}
	for _, agent := range agents {
		if agent.source != newSource {
			pathByFileName[agent.template.FileName] = agent.path
		}
	}
	var errs []error
	for _, agent := range agents {
		if otherPath := pathByFileName[agent.template.FileName]; otherPath != "" && agent.source == newSource {
			errs = append(errs, Problem{Path: agent.path, Message: fmt.Sprintf(
				"%s gives the agent %q already; remove that one first, or name the others",
				otherPath,
				agent.template.Name,
			)})
		}
	}
	return errors.Join(errs...)
}

// checkChoices returns an error for each glob that had to match and did not. For a glob of Exclude that matched
// nothing, it adds a warning to the set.
func (s *Set) checkChoices(sources []Source, options Options) error {
	var errs []error
	for i, c := range s.choosers {
		if i == 0 || !slices.Equal(c.Exclude, s.choosers[i-1].Exclude) {
			s.Warnings = append(s.Warnings, c.exclude.unused()...)
		}
		if i == 0 && len(options.Only) > 0 {
			errs = append(errs, c.only.checkUsed())
		}
		var offered []string
		for _, t := range s.Unchosen {
			offered = append(offered, t.Name)
		}
		errs = append(errs, c.checkNewlyAdded(sources[i], offered))
	}
	return errors.Join(errs...)
}

// checkTemplates returns an error for the invalid templates and the name clashes, or for a source with no agent. With
// SkipInvalid, invalid templates are reported only together with such a source.
func (s *Set) checkTemplates(sources []Source, hasAgent []bool, clashes []Problem, options Options) error {
	var errs []error
	if !options.SkipInvalid || slices.Contains(hasAgent, false) {
		for _, problem := range slices.Concat(s.Invalid, clashes) {
			errs = append(errs, problem)
		}
	}
	if len(errs) > 0 && !options.SkipInvalid {
		errs = append(errs, errors.New("fix these templates, or pass over them with --skip-invalid or --exclude"))
	} else if i := slices.Index(hasAgent, false); i >= 0 {
		errs = append(errs, Problem{Path: sources[i].displayPath(), Message: "holds no agent: no *.md file outside hidden " +
			"folders starts with a --- header that gives a description, and no *.toml file has " + codexPromptKey})
	}
	return errors.Join(errs...)
}

func (s Source) displayPath() string { return path.Join(s.Name, s.File) }
