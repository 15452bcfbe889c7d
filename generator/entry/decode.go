package entry

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"gsd-install/generator/store"
	"gsd-install/hosts/host"
	"gsd-install/internal/text"
)

// A storedManifest has the fields of every manifest format, so that a file can be decoded before its format is known.
type storedManifest struct {
	Manifest
	legacyFields
}

// Decode parses and validates the content of a manifest for the host, and migrates it if it has an older format. The
// path is used only to start error messages.
func Decode(h *host.Host, path string, content []byte) (Manifest, error) {
	content = text.TrimBOMBytes(content)
	stored := storedManifest{Manifest: Manifest{}.Clone()}
	err := json.Unmarshal(content, &stored, jsontext.AllowDuplicateNames(true))
	if syntaxErr, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		path += fmt.Sprintf(":%d", 1+bytes.Count(content[:syntaxErr.ByteOffset], []byte("\n")))
		err = syntaxErr.Err
	}
	m := stored.withoutNilMaps()
	switch {
	case m.Format > currentFormat:
		return Manifest{}, fmt.Errorf("%s: has format %d, and this gsd-install reads up to %d; upgrade gsd-install",
			path, m.Format, currentFormat)
	case err != nil:
		return Manifest{}, errDamaged(path, err)
	case m.Format < 1:
		return Manifest{}, errDamaged(path, errors.New("it lacks its format"))
	case m.Host != h.ID:
		return Manifest{}, fmt.Errorf("%s: belongs to the host %.40q, not %s; give each host a folder of its own",
			path, m.Host, h.ID)
	case m.Format < plainFormat:
		m, err = stored.migrate()
		if err != nil {
			return Manifest{}, errDamaged(path, err)
		}
	}
	if err := m.check(h); err != nil {
		return Manifest{}, errDamaged(path, err)
	}
	return m, nil
}

// NamesASource reports whether a manifest's content has a source, without decoding its agents. If so, Decode either
// finds a source or fails. A manifest of an older format names its sources in another way.
func NamesASource(content []byte) bool { return gjson.GetBytes(content, "sources.0").Exists() }

func errDamaged(path string, cause error) error {
	const advice = "restore it, or delete it and run install again, which takes back the files that nobody changed"
	return fmt.Errorf("%s: is damaged (%w); %s", path, cause, advice)
}

// withoutNilMaps returns m with an empty map in place of each one that was null in the file.
func (m Manifest) withoutNilMaps() Manifest {
	if m.Agents == nil || m.Lists == nil || m.Extension == nil {
		return m.Clone()
	}
	return m
}

// check returns an error if the manifest has an entry that we could not have written. A manifest can come with a cloned
// project, and must not be able to make us change unrelated files.
func (m Manifest) check(h *host.Host) error {
	var problems []error
	note := func(err error) {
		if err != nil {
			problems = append(problems, err)
		}
	}
	for path, file := range m.Agents {
		note(file.check(h, path))
	}
	for _, adoption := range m.Adoptions {
		note(adoption.check(h))
	}
	for path, items := range m.Lists {
		note(items.check(h, path))
	}
	for path, file := range m.Extension {
		note(file.check(h, path))
	}
	for _, folder := range m.Folders {
		if !store.IsLocalPath(folder) {
			note(fmt.Errorf("the path %.200q leaves the host's folder", folder))
		}
	}
	if len(problems) == 0 {
		return nil
	}
	// Maps are iterated in random order, so pick by text to report the same problem each time.
	return slices.MinFunc(problems, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
}

func errMisplaced(path string) error {
	return fmt.Errorf("the entry %.200q is of no kind that belongs at that path", path)
}
