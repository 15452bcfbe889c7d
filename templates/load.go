package templates

import (
	"embed"
	"errors"
	"io/fs"
	"math"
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
}

// Load reads every template in the sources. Its error joins all the problems found.
func Load(sources []Source, options Options) (Set, error) {
	set, _, err := Scan(sources, options, Room{Bytes: math.MaxInt64}, func(Template) struct{} { return struct{}{} })
	return set, err
}

// A Room is the memory that Scan may keep prompts in: Bytes, less PerTemplate for each file that it reads.
type Room struct{ Bytes, PerTemplate int64 }

// A Digest takes what a caller needs of a template while its prompt is in memory. Several run at once.
type Digest[T any] func(Template) T

// Scan is Load in memory that does not grow with the prompts. Those that do not fit the room are left out of their
// templates, and Template.WithBody reads them again. The digests are in the order of the templates.
func Scan[T any](sources []Source, options Options, room Room, digest Digest[T]) (Set, []T, error) {
	exclude, err := newFilter("--exclude", options.Exclude)
	if err != nil {
		return Set{}, nil, err
	}
	only, err := newFilter("--only", options.Only)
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
	inUse := make([]bool, len(sources))
	candidates := slices.DeleteFunc(files.candidates, func(c candidate) bool {
		excluded := exclude.fitsPath(c)
		inUse[c.source] = inUse[c.source] || excluded
		return excluded
	})
	readings := readAll(sources, candidates, room.Bytes-room.PerTemplate*int64(len(candidates)), digest)

	var agents []*reading[T]
	for i := range readings {
		found := &readings[i]
		inUse[found.source] = inUse[found.source] || found.err == nil
		names := []string{found.template.Name, found.template.FileName}
		if found.err != nil {
			names = []string{found.stem()}
		}
		byPath, byName := only.fitsPath(found.candidate), only.fitsName(names...)
		switch {
		case exclude.fitsName(names...) || !only.isEmpty() && !byPath && !byName:
		case found.err != nil:
			set.addUnread(found.path, found.err)
		default:
			agents = append(agents, found)
		}
	}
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
	set.Warnings = append(set.Warnings, exclude.unused()...)
	if err := set.failure(sources, inUse, clashes, options); err != nil {
		return set, digests, err
	}
	return set, digests, only.checkUsed()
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
