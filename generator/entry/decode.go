package entry

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"gsd-install/generator/store"
	"gsd-install/hosts/host"
	"gsd-install/internal/text"
)

// A storedManifest has the fields of every format.
type storedManifest struct {
	Manifest
	earlierFields
}

// Decode reads the host's manifest, of any format up to ours. Its error starts with the path.
func Decode(h *host.Host, path string, content []byte) (Manifest, error) {
	const wayOut = "restore it, or delete it and run install again, which takes back the files that nobody changed"
	content = text.TrimBOMBytes(content)
	stored := storedManifest{Manifest: Manifest{}.Clone()}
	err := json.Unmarshal(content, &stored, jsontext.AllowDuplicateNames(true))
	if broken, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		path += fmt.Sprintf(":%d", 1+bytes.Count(content[:broken.ByteOffset], []byte("\n")))
		err = broken.Err
	}
	m := stored.withMaps()
	switch {
	case m.Format > currentFormat:
		return Manifest{}, fmt.Errorf("%s: has format %d, and this gsd-install reads up to %d; upgrade gsd-install",
			path, m.Format, currentFormat)
	case err != nil:
	case m.Format < 1:
		err = errors.New("it lacks its format")
	case m.Host != h.ID:
		return Manifest{}, fmt.Errorf("%s: belongs to the host %.40q, not %s; give each host a folder of its own",
			path, m.Host, h.ID)
	case m.Format < currentFormat:
		m, err = stored.migrate()
	}
	if err = cmp.Or(err, m.check(h)); err != nil {
		return Manifest{}, fmt.Errorf("%s: is damaged (%w); %s", path, err, wayOut)
	}
	return m, nil
}

// withMaps mends a map that the file gave as null.
func (m Manifest) withMaps() Manifest {
	if m.Agents == nil || m.Lists == nil || m.Extension == nil {
		return m.Clone()
	}
	return m
}

// check refuses an entry that we could not have written, so that a manifest which came with a cloned project names no
// file that is none of our business.
func (m Manifest) check(h *host.Host) error {
	var faults []error
	note := func(err error) {
		if err != nil {
			faults = append(faults, err)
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
		if !store.IsWithin(folder) {
			note(fmt.Errorf("the path %.200q leaves the host's folder", folder))
		}
	}
	if len(faults) == 0 {
		return nil
	}
	// The maps have no order, and the message should be the same each time.
	return slices.MinFunc(faults, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
}

func errMisplaced(path string) error {
	return fmt.Errorf("the entry %.200q is of no kind that belongs at that path", path)
}
