package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gsd-install/resolver"
)

const byteOrderMark = "\ufeff"

// An Owner is whoever a folder is kept for. It knows what the store does not.
type Owner interface {
	Host() resolver.Runtime
	// Check refuses an entry that we could not have written.
	Check(path string, entry Entry) error
	// Landed says that a file is as the next entry of a run that was cut short would have left it.
	Landed(last, next Entry, content string) bool
}

// migrate brings an entry up to date. In format 1 every entry was a whole file.
func migrate(format int, entry Entry) Entry {
	if format == 1 {
		entry.Kind = WholeFile
	}
	return entry
}

// decode reads a manifest of any format up to ours. Its error starts with the path.
func decode(path, content string, owner Owner) (Manifest, error) {
	const wayOut = "restore it, or delete it and run install again, which takes back the files that nobody changed"
	content = strings.TrimPrefix(content, byteOrderMark)
	var m Manifest
	err := json.Unmarshal([]byte(content), &m)
	if broken, ok := errors.AsType[*json.SyntaxError](err); ok {
		path += fmt.Sprintf(":%d", 1+strings.Count(content[:max(broken.Offset-1, 0)], "\n"))
	}
	switch {
	case m.Format > currentFormat:
		return m, fmt.Errorf("%s: has format %d, and this gsd-install reads up to %d; upgrade gsd-install",
			path, m.Format, currentFormat)
	case err != nil:
	case m.Format < 1 || m.Files == nil || m.Format == 1 && len(m.Templates) == 0:
		err = errors.New("it lacks its format, templates or files")
	case m.Host != owner.Host():
		return m, fmt.Errorf("%s: belongs to the host %.40q, not %s; give each host a folder of its own",
			path, m.Host, owner.Host())
	default:
		err = m.migrateAndCheck(owner)
	}
	if err != nil {
		return m, fmt.Errorf("%s: is damaged (%w); %s", path, err, wayOut)
	}
	return m, nil
}

func (m Manifest) migrateAndCheck(owner Owner) error {
	for _, path := range slices.Sorted(maps.Keys(m.Files)) {
		entry := migrate(m.Format, m.Files[path])
		m.Files[path] = entry
		if err := check(path, entry, owner); err != nil {
			return err
		}
	}
	for _, folder := range m.Folders {
		if !IsWithin(folder) {
			return fmt.Errorf("the path %.200q leaves the host's folder", folder)
		}
	}
	return nil
}

func check(path string, entry Entry, owner Owner) error {
	if err := owner.Check(path, entry); err != nil {
		return err
	}
	if !IsWithin(path) {
		return fmt.Errorf("the path %.200q leaves the host's folder", path)
	}
	return nil
}

// IsWithin says that a slash-separated path stays within its folder on every system.
func IsWithin(path string) bool {
	return path != "." && fs.ValidPath(path) && !strings.ContainsAny(path, "\\\x00") && filepath.IsLocal(path)
}

// An Index is a manifest of which an entry is decoded only when it is asked for, so that a query about one agent
// costs little however many there are.
type Index struct {
	// HasInstall says that the manifest remembers templates.
	HasInstall bool

	format  int
	entries map[string]string
	owner   Owner
}

// ReadIndex reads the manifest in dir. A folder without one has an empty index.
func ReadIndex(disk Disk, dir string, owner Owner) (Index, error) {
	path := filepath.Join(dir, ManifestName)
	found, content, err := readManifest(disk, path)
	if err != nil || found.Info == nil {
		return Index{}, err
	}
	index := Index{owner: owner, entries: make(map[string]string, len(content)/usualEntryBytes)}
	var host resolver.Runtime
	for key, value := range gjson.Parse(strings.TrimPrefix(content, byteOrderMark)).ForEach {
		switch key.Str {
		case "format":
			index.format = int(value.Int())
		case "host":
			host = resolver.Runtime(value.Str)
		case "templates":
			index.HasInstall = true
		case "files":
			for path, entry := range value.ForEach {
				index.entries[path.Str] = entry.Raw
			}
		}
	}
	isKnown := index.format >= 1 && index.format <= currentFormat && host == owner.Host()
	if !isKnown || !gjson.Valid(strings.TrimPrefix(content, byteOrderMark)) {
		_, err = decode(path, content, owner) // for its message
		return Index{}, err
	}
	return index, nil
}

// Lists says that the path has an entry, and whether that is a whole file of ours.
func (x Index) Lists(path string) (listed, whole bool) {
	raw, listed := x.entries[path]
	return listed, listed && (x.format == 1 || gjson.Get(raw, "kind").Str == string(WholeFile))
}

// Names gives the agent of a path's entry, and its name on the host where that is another.
func (x Index) Names(path string) (agent, onHost string) {
	return gjson.Get(x.entries[path], "agent").Str, gjson.Get(x.entries[path], "name").Str
}

// Paths gives the paths whose entries hold the text, in no order.
func (x Index) Paths(holding string) []string {
	var paths []string
	for path, raw := range x.entries {
		if strings.Contains(raw, holding) {
			paths = append(paths, path)
		}
	}
	return paths
}

// Entry decodes one entry. A damaged one counts as absent; the commands that write report it.
func (x Index) Entry(path string) (Entry, bool) {
	var entry Entry
	raw, listed := x.entries[path]
	if !listed || json.Unmarshal([]byte(raw), &entry) != nil {
		return Entry{}, false
	}
	entry = migrate(x.format, entry)
	return entry, check(path, entry, x.owner) == nil
}

func readManifest(disk Disk, path string) (Found, string, error) {
	found, content, err := disk.LookText(path)
	if err == nil && found.Info != nil && !found.Readable {
		err = fmt.Errorf("%s: %s; put the manifest itself there, or remove it", path, found.Obstacle)
	}
	return found, content, err
}
