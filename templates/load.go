package templates

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"slices"
)

// BuiltinName is the name of the embedded source.
const BuiltinName = "builtin"

//go:embed builtin/*.md
var builtinFiles embed.FS

// A Source is a folder of templates. Its name starts the path of each.
type Source struct {
	Name string
	FS   fs.FS
	// File narrows the source to one file of the folder.
	File string
}

// Builtin gives the agents that ship inside the program.
func Builtin() Source {
	folder, _ := fs.Sub(builtinFiles, BuiltinName) // fails only for an invalid name
	return Source{Name: BuiltinName, FS: folder}
}

// Options narrow what Load reads. Their globs are on an agent's name or a template's path.
type Options struct {
	Exclude     []string
	Only        []string
	SkipInvalid bool
	// BySource has a choice for each source, in the place of Exclude and Only. Only is then checked for globs that fit
	// nothing.
	BySource []Choice
}

// A PromptBudget is the memory that Scan may keep prompts in: Bytes, less PerTemplate for each file that it reads.
type PromptBudget struct{ Bytes, PerTemplate int64 }

// A Digest takes what a caller needs of a template while its prompt is in memory. Several run at once.
type Digest[T any] func(Template) T

// Scan is Load in memory that does not grow with the prompts. Those that do not fit the room are left out of their
// templates, and Template.WithBody reads them again. The digests are in the order of the templates.
func Scan[T any](sources []Source, options Options, room PromptBudget, digest Digest[T]) (Set, []T, error) {
	choosers, err := newChoosers(options, len(sources))
	if err != nil {
		return Set{}, nil, err
	}
	var files walk
	for i, source := range sources {
		if err := files.add(i, source); err != nil {
			return Set{}, nil, err
		}
	}
	set := newSet(sources, files)
	set.choosers = choosers
	inUse := make([]bool, len(sources))
	candidates := slices.DeleteFunc(files.candidates, func(c candidate) bool {
		excluded := choosers[c.source].exclude.fitsPath(c)
		inUse[c.source] = inUse[c.source] || excluded
		return excluded
	})
	readings := readAll(sources, candidates, room.Bytes-room.PerTemplate*int64(len(candidates)), digest)
	for i := range readings {
		found := &readings[i]
		inUse[found.source] = inUse[found.source] || found.err == nil
		found.isChosen = choosers[found.source].takes(found.candidate, found.names()...)
	}
	extendAll(sources, readings, digest)
	agents := choose(&set, readings)
	taken := takenNames(choosers, agents)
	winners, clashes := pickWinners(&set, agents, options.SkipInvalid)
	set.Templates = make([]Template, len(winners))
	digests := make([]T, len(winners))
	for i, winner := range winners {
		set.Templates[i] = winner.template
		digests[i] = winner.digest
		for _, warning := range winner.warnings {
			set.Warnings = append(set.Warnings, locate(winner.path, warning))
		}
	}
	return set, digests, cmp.Or(
		taken,
		set.failure(sources, inUse, clashes, options),
		set.checkChoices(sources, options),
	)
}

// choose gives the agents to install, and notes the rest in the set.
func choose[T any](set *Set, readings []reading[T]) []*reading[T] {
	var agents []*reading[T]
	for i := range readings {
		switch found := &readings[i]; {
		case found.err != nil && found.isChosen:
			set.addUnread(found.path, found.err)
		case found.err != nil:
		case found.isChosen:
			agents = append(agents, found)
		default:
			found.template.Body = ""
			set.Unchosen = append(set.Unchosen, found.template)
		}
	}
	return agents
}

// takenNames refuses an agent of a new source's whose name another source gives already.
func takenNames[T any](choosers []chooser, agents []*reading[T]) error {
	newcomer := slices.IndexFunc(choosers, func(c chooser) bool { return c.IsNew })
	if newcomer < 0 {
		return nil
	}
	givers := map[string]string{}
	for _, agent := range agents {
		if agent.source != newcomer {
			givers[agent.template.FileName] = agent.path
		}
	}
	var errs []error
	for _, agent := range agents {
		if giver := givers[agent.template.FileName]; giver != "" && agent.source == newcomer {
			errs = append(errs, Problem{Path: agent.path, Message: fmt.Sprintf(
				"%s gives the agent %q already; remove that one first, or name the others",
				giver,
				agent.template.Name,
			)})
		}
	}
	return errors.Join(errs...)
}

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
		errs = append(errs, Problem{Path: sources[i].shown(), Message: "holds no agent: no *.md file outside hidden " +
			"folders starts with a --- header that gives a description, and no *.toml file has " + codexPromptKey})
	}
	return errors.Join(errs...)
}
