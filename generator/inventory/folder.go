package inventory

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"gsd-install/generator/entry"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
	"gsd-install/internal/jsonedit"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

// A Folder is a target with the records of who owns its files read.
type Folder struct {
	Target
	Stored *store.Folder
	// Manifest has the entries of the last whole run, and those that a run which was cut short got as far as writing.
	Manifest entry.Manifest
	// IsRecovered says that there are such, and Abandoned has the paths that that run meant to write.
	IsRecovered bool
	Abandoned   []string
	// GSDCoreFiles has the hash of each path in gsd-core's manifest, and GSDCoreErr why that cannot be read, if it cannot.
	GSDCoreFiles map[string]string
	GSDCoreErr   error
	// Levels has each agent's level in the settings of a host whose effort travels there, and TheirLevels the same
	// without our items.
	Levels, OriginalLevels map[string]resolver.Effort

	disk store.Disk
	// adoptions has the places in Manifest.Adoptions of each agent's name, and of each fingerprint.
	adoptions map[string][]int
}

// Open reads a target, which need not exist. With an error, the folder can still be read as one with no manifest.
func Open(disk store.Disk, target Target) (*Folder, error) {
	f := &Folder{Target: target, disk: disk, Manifest: entry.NewManifest(target.Host)}
	var err error
	if !target.Borrowed {
		if err = f.readStored(); err == nil {
			err = f.recover()
		}
		f.GSDCoreFiles, f.GSDCoreErr = gsdCoreFiles(disk, target)
	}
	f.indexAdoptions()
	f.readLevels()
	return f, err
}

func (f *Folder) readStored() (err error) {
	if f.Stored, err = store.Open(f.disk, f.Dir); err != nil {
		return err
	}
	content, exists := f.Stored.Manifest()
	if !exists {
		return nil
	}
	manifest, err := entry.Decode(f.Host, f.ManifestPath(), content)
	if err == nil {
		f.Manifest = manifest
	}
	return err
}

// recover counts as ours what a run wrote before it was cut short, and what the spare of a lost manifest knows.
func (f *Folder) recover() error {
	var errs []error
	recoverFrom := func(content []byte) []string {
		other, torn := entry.Decode(f.Host, "", content)
		if torn != nil {
			return nil // no file is written until the pending manifest is whole
		}
		isRecovered := f.Manifest.Recover(f.Host, other, func(path string) entry.File {
			file, err := f.Inspect(path, &bytes.Buffer{})
			errs = append(errs, err)
			return file
		})
		f.IsRecovered = f.IsRecovered || isRecovered
		return other.Paths()
	}
	if _, exists := f.Stored.Manifest(); !exists {
		recoverFrom([]byte(f.Stored.Spare()))
	}
	if content, exists := f.Stored.Pending(); exists {
		f.Abandoned = recoverFrom(content)
	}
	return cmp.Or(errs...)
}

// Path gives the place of a slash-separated path within the folder.
func (f *Folder) Path(relative string) string {
	return filepath.Join(f.Dir, filepath.FromSlash(relative))
}

// Inspect gives what lies at a path. The content is good until the buffer is used again.
func (f *Folder) Inspect(relative string, buffer *bytes.Buffer) (entry.File, error) {
	found, err := f.disk.Inspect(f.Path(relative), buffer)
	return entry.File{Path: relative, State: found, Content: buffer.Bytes()}, err
}

// HasInstall says that the manifest remembers templates.
func (f *Folder) HasInstall() bool { return len(f.Manifest.Sources) > 0 }

// readLevels takes a file that cannot be read for an empty one, as a host does.
func (f *Folder) readLevels() {
	carrier := f.Host.Carrier
	if carrier.Channel != host.InSettings {
		return
	}
	content, _ := f.disk.ReadFile(f.Path(carrier.SettingsFile))
	document, err := jsonedit.Parse(content)
	if err != nil {
		return
	}
	key := strings.Split(carrier.Key, ".")
	f.Levels = f.Host.SettingsLevels(document.Items(key))
	if document.Exchange(key, f.Manifest.Lists[carrier.SettingsFile].JSON(), nil) == nil {
		f.OriginalLevels = f.Host.SettingsLevels(document.Items(key))
	}
}

// gsdCoreFiles gives the paths in gsd-core's manifest.
func gsdCoreFiles(disk store.Disk, target Target) (map[string]string, error) {
	manifest := filepath.Join(target.Dir, GSDCoreManifest)
	content, err := disk.ReadFile(manifest)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	content = text.TrimBOM(content)
	if err == nil && !text.IsJSON(content) {
		err = errors.New("it is not JSON")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: cannot be read (%w); install gsd-core again, "+
			"or remove the file and name its agents with --include", manifest, err)
	}
	files := map[string]string{}
	for relative, hash := range gjson.Get(content, "files").ForEach {
		if target.Host.Layout.Loads(relative.Str) {
			files[relative.Str] = cmp.Or(hash.Str, "unknown")
		}
	}
	return files, nil
}

// ClaimItems takes for ours the items that we would write for these agents at the levels that they have.
func (f *Folder) ClaimItems(names []string) {
	if len(names) == 0 {
		return
	}
	carrier := f.Host.Carrier
	var claimed []json.RawMessage
	for _, name := range names {
		claimed = append(claimed, f.Host.SettingsItems(name, f.Levels[name])...)
	}
	if len(claimed) > 0 {
		items := entry.NewItems(carrier.Key, claimed)
		items.Original = entry.UnknownOriginal()
		f.Manifest.Lists[carrier.SettingsFile] = items
		f.readLevels()
	}
}
