package templates

import (
	"slices"
	"strings"
)

// maxExtensions is how many extensions may lie on one base. Each keeps the text of all below it, so a long chain would
// need memory by the square of its length.
const maxExtensions = 32

// An extender merges each extension, which is a template that has the key extends, with its base.
type extender[T any] struct {
	sources []Source
	// byFileName has the files by their agents' file names.
	byFileName map[string][]*parsedFile[T]
	// texts has the merged text of each extension, for use as the base of another.
	texts map[*parsedFile[T]]string
	// inProgress is the stack of extensions that are waiting for their bases. It is used to detect a cycle.
	inProgress []*parsedFile[T]
}

// extendAll merges every extension in files with its base, and computes its digest. A chosen extension that has the
// same name as its base replaces that base. Errors are stored in the files.
func extendAll[T any](sources []Source, files []parsedFile[T], digest Digest[T]) {
	var extensions []*parsedFile[T]
	for i := range files {
		if files[i].template.extension != nil {
			extensions = append(extensions, &files[i])
		}
	}
	rejectDuplicateExtensions(extensions)

	if len(extensions) == 0 {
		return
	}
	e := extender[T]{sources: sources, byFileName: map[string][]*parsedFile[T]{}, texts: map[*parsedFile[T]]string{}}
	for i := range files {
		name := files[i].template.FileName
		e.byFileName[name] = append(e.byFileName[name], &files[i])
	}
	var replaced []*parsedFile[T]
	for _, extension := range extensions {
		name := extension.template.FileName
		base := e.extend(extension)
		if base != nil && extension.isChosen && base.template.FileName == name {
			replaced = append(replaced, base)
		}
	}
	// A base is replaced even if its extension is broken, because the extension may have been meant to limit it.
	for _, base := range replaced {
		base.isChosen = false
	}
	for _, extension := range extensions {
		if extension.err == nil {
			extension.digest = digest(extension.template)
		}
	}
}

// rejectDuplicateExtensions sets an error on each chosen extension that has the same file name as an earlier one.
func rejectDuplicateExtensions[T any](extensions []*parsedFile[T]) {
	byFileName := map[string]*parsedFile[T]{}
	for _, extension := range extensions {
		if !extension.isChosen {
			continue
		}
		first := byFileName[extension.template.FileName]
		if first == nil {
			byFileName[extension.template.FileName] = extension
			continue
		}
		extension.err = problemAt(0, "takes the place of %q, as %s does; keep one, or give one a name of its own",
			extension.template.Name, first.path)
	}
}

// extend merges the extension with its base, after doing the same for that base. It does nothing if the file is not an
// extension, is already merged, or has an error. It returns the base, or nil if none was found.
func (e *extender[T]) extend(extension *parsedFile[T]) *parsedFile[T] {
	document := extension.template.extension
	if document == nil || extension.err != nil {
		return extension.base
	}
	baseName := valueOf(document.header, keyExtends)
	if extension.base != nil { // it has found its base and is not merged yet, so it is waiting for itself
		var paths []string
		for _, member := range e.inProgress[slices.Index(e.inProgress, extension):] {
			paths = append(paths, member.path)
		}
		extension.err = problemAt(baseName.Line, "these extend each other in a circle: %s", strings.Join(paths, ", "))
		return nil
	}
	extension.base = e.findBase(extension, FileName(baseName.Text))
	if extension.base == nil {
		extension.err = problemAt(
			baseName.Line,
			"extends %q, which no source has; add its source, or fix the name",
			baseName.Text,
		)
		return nil
	}
	e.inProgress = append(e.inProgress, extension)
	e.extend(extension.base)
	e.inProgress = e.inProgress[:len(e.inProgress)-1]
	if extension.base.err != nil {
		if extension.err == nil { // otherwise it is part of a cycle, and that error says more
			extension.err = problemAt(baseName.Line, "its base %s cannot be used", extension.base.path)
		}
		return extension.base
	}
	extension.depth = extension.base.depth + 1
	if extension.depth > maxExtensions {
		extension.err = problemAt(baseName.Line, "makes a chain of more than the limit of %d extensions", maxExtensions)
		return extension.base
	}
	extension.err = e.merge(extension, *document)
	return extension.base
}

// findBase returns the template with this file name that the extension extends, or nil. It prefers a template that is
// not itself an extension, and after that one that is chosen.
func (e *extender[T]) findBase(extension *parsedFile[T], fileName string) *parsedFile[T] {
	var byRank [4][]*parsedFile[T]
	for _, other := range e.byFileName[fileName] {
		if other == extension {
			continue
		}
		rank := 0
		if other.base != nil || other.template.extension != nil {
			rank = 2
		}
		if !other.isChosen {
			rank++
		}
		byRank[rank] = append(byRank[rank], other)
	}
	for _, group := range byRank {
		if len(group) > 0 {
			winner, _ := pickWinner(group)
			return winner
		}
	}
	return nil
}

// merge replaces the extension's template with the result of applying extensionFile to its base.
func (e *extender[T]) merge(extension *parsedFile[T], extensionFile markdown) error {
	base := extension.base
	content, isMerged := e.texts[base]
	if !isMerged {
		var err error
		content, err = new(Buffers).text(bodyLocation{fsys: e.sources[base.source].FS, relative: base.relative})
		if err != nil {
			return err
		}
	}
	t, warnings, merged, err := overlay(base.template, content, extensionFile)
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

// BaseSources returns the index of the base's source for each template in the set that extends another. An index may
// appear more than once.
func (s Set) BaseSources() []int {
	var sources []int
	for i := range s.Templates {
		if base := s.Templates[i].baseSource; base > 0 {
			sources = append(sources, base-1)
		}
	}
	return sources
}
