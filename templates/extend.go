package templates

import (
	"cmp"
	"slices"
	"strings"
)

// An extender lays each template that has `extends` over its base.
type extender[T any] struct {
	sources  []Source
	readings []reading[T]
	// texts has what each extension came to, as the text of a file in its base's format.
	texts map[*reading[T]]string
	// underWay has the extensions that wait for their bases.
	underWay []*reading[T]
}

func extendAll[T any](sources []Source, readings []reading[T], digest Digest[T]) {
	e := extender[T]{sources: sources, readings: readings, texts: map[*reading[T]]string{}}
	var extensions []*reading[T]
	places := map[string]*reading[T]{}
	for i := range readings {
		found := &readings[i]
		if found.template.extension == nil {
			continue
		}
		extensions = append(extensions, found)
		if other := places[found.template.FileName]; other != nil && found.isChosen {
			found.err = problemAt(
				0,
				"takes the place of %q, as %s does; keep one, or give one a name of its own",
				found.template.Name,
				other.path,
			)
		} else if found.isChosen {
			places[found.template.FileName] = found
		}
	}
	var replaced []*reading[T]
	for _, extension := range extensions {
		name := extension.template.FileName
		if base := e.extend(extension); base != nil && extension.isChosen && base.template.FileName == name {
			replaced = append(replaced, base)
		}
	}
	for _, base := range replaced {
		base.isChosen = false // even if its extension is broken, since that may hold a limit
	}
	for _, extension := range extensions {
		if extension.err == nil {
			extension.digest = digest(extension.template)
		}
	}
}

// extend does nothing twice. It gives the base, where it has found one.
func (e *extender[T]) extend(extension *reading[T]) *reading[T] {
	document := extension.template.extension
	if document == nil || extension.err != nil {
		return extension.base
	}
	named := valueOf(document.header, keyExtends)
	if at := slices.Index(e.underWay, extension); at >= 0 {
		var paths []string
		for _, member := range e.underWay[at:] {
			paths = append(paths, member.path)
		}
		extension.err = problemAt(named.Line, "these extend each other in a circle: %s", strings.Join(paths, ", "))
		return nil
	}
	extension.base = e.baseOf(extension, FileName(named.Text))
	if extension.base == nil {
		extension.err = problemAt(
			named.Line,
			"extends %q, which no source has; add its source, or mend the name",
			named.Text,
		)
		return nil
	}
	e.underWay = append(e.underWay, extension)
	e.extend(extension.base)
	e.underWay = e.underWay[:len(e.underWay)-1]
	if extension.base.err != nil {
		extension.err = cmp.Or[error](
			extension.err,
			problemAt(named.Line, "its base %s cannot be used", extension.base.path),
		)
		return extension.base
	}
	extension.err = e.layOver(extension, *document)
	return extension.base
}

// baseOf prefers an agent that stands by itself to an extension, and then one that is taken.
func (e *extender[T]) baseOf(extension *reading[T], fileName string) *reading[T] {
	var rivals [4][]*reading[T]
	for i := range e.readings {
		other := &e.readings[i]
		if other == extension || other.template.FileName != fileName {
			continue
		}
		rank := 0
		if other.base != nil || other.template.extension != nil {
			rank = 2
		}
		if !other.isChosen {
			rank++
		}
		rivals[rank] = append(rivals[rank], other)
	}
	for _, equals := range rivals {
		if len(equals) > 0 {
			winner, _ := pickWinner(equals)
			return winner
		}
	}
	return nil
}

func (e *extender[T]) layOver(extension *reading[T], over markdown) (err error) {
	base := extension.base
	content, isExtended := e.texts[base]
	if !isExtended {
		place := origin{fsys: e.sources[base.source].FS, relative: base.relative}
		if content, err = new(Buffers).text(place); err != nil {
			return err
		}
	}
	t, warnings, merged, err := overlay(base.template, content, over)
	if err != nil {
		return err
	}
	t.Path = extension.path
	t.Source = extension.source
	t.baseSource = base.source + 1
	extension.template = t
	extension.warnings = warnings
	e.texts[extension] = merged
	return nil
}

// BaseSources gives the sources that have a base of one of the set's templates.
func (s Set) BaseSources() []int {
	var sources []int
	for i := range s.Templates {
		if base := s.Templates[i].baseSource; base > 0 {
			sources = append(sources, base-1)
		}
	}
	return sources
}
