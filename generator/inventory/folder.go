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

// A Folder is a target whose manifests have been read, so that it is known who owns each file.
type Folder struct {
	Target
	Stored *store.Folder
	// Manifest has the entries of the last completed run, plus any that were recovered from an interrupted run or from
	// the spare of a lost manifest.
	Manifest entry.Manifest
	// IsRecovered reports whether any entries were recovered.
	IsRecovered bool
	// PendingPaths lists the paths in the pending manifest of an interrupted run.
	PendingPaths []string
	// GSDCoreFiles maps each agent file in gsd-core's manifest to its hash.
	GSDCoreFiles map[string]string
	// GSDCoreErr is set if gsd-core's manifest exists but cannot be read.
	GSDCoreErr error
	// Levels maps each agent's name to its level, on a host that keeps efforts in its settings. OriginalLevels is the
	// same without the items that we added.
	Levels, OriginalLevels map[string]resolver.Effort

	disk store.Disk
	// adoptions maps an agent's name, fingerprint or path to the indexes of the matching Manifest.Adoptions.
	adoptions map[string][]int
}

// Open reads the manifests of a target, which need not exist. It returns a Folder even with an error: if the manifest
// cannot be read, the Folder behaves as if there were none.
func Open(disk store.Disk, target Target) (*Folder, error) {
	f := &Folder{Target: target, disk: disk, Manifest: entry.NewManifest(target.Host).WithHome(target.Home)}
	var err error
	if !target.Borrowed {
		err = f.readStored()
		if err == nil {
			err = f.recoverEntries()
		}
		f.GSDCoreFiles, f.GSDCoreErr = gsdCoreFiles(disk, target)
	}
	f.indexAdoptions()
	f.readLevels()
	return f, err
}

func (f *Folder) readStored() (err error) {
	f.Stored, err = store.Open(f.disk, f.Dir)
	if err != nil {
		return err
	}
	content, exists := f.Stored.Manifest()
	if !exists {
		return nil
	}
	manifest, err := entry.Decode(f.Host, f.ManifestPath(), content)
	if err == nil {
		f.Manifest = manifest.WithHome(f.Home)
		f.followMovedHome()
	}
	return err
}

// followMovedHome corrects the paths in a manifest that an earlier release wrote in a home folder with another path.
// That folder is one above a missing source: it is gone too, and this home has the source's templates in its place.
func (f *Folder) followMovedHome() {
	if f.Home == "" {
		return
	}
	for _, source := range f.Manifest.Sources {
		for old := filepath.FromSlash(source.Name); filepath.IsAbs(old) && !f.disk.Exists(old); old = filepath.Dir(old) {
			if moved := f.Manifest.MovedFrom(old); f.hasTemplatesOf(moved, source.Name) {
				f.Manifest = moved
				return
			}
			if old == filepath.Dir(old) {
				break
			}
		}
	}
}

// hasTemplatesOf reports whether agents were installed from the source, and each has its template where moved says.
func (f *Folder) hasTemplatesOf(moved entry.Manifest, source string) bool {
	found := false
	for path, agent := range f.Manifest.Agents {
		if strings.HasPrefix(agent.Template+"/", source+"/") {
			if !f.disk.Exists(filepath.FromSlash(moved.Agents[path].Template)) {
				return false
			}
			found = true
		}
	}
	return found
}

// recoverEntries adds to the manifest the entries of an interrupted run that reached the disk. If the manifest is
// missing, it does the same with the entries of its spare.
func (f *Folder) recoverEntries() error {
	var firstErr error
	recoverFrom := func(content []byte) []string {
		other, err := entry.Decode(f.Host, "", content)
		if err != nil {
			return nil // a run writes no file until its pending manifest is complete
		}
		isRecovered := f.Manifest.Recover(f.Host, other.WithHome(f.Home), func(path string) entry.File {
			file, err := f.Inspect(path, &bytes.Buffer{})
			if firstErr == nil {
				firstErr = err
			}
			return file
		})
		f.IsRecovered = f.IsRecovered || isRecovered
		return other.Paths()
	}
	if _, exists := f.Stored.Manifest(); !exists && f.disk.IsDir(f.Dir) {
		if spare := f.Stored.Spare(); spare != "" {
			recoverFrom([]byte(spare))
		}
	}
	if content, exists := f.Stored.Pending(); exists {
		f.PendingPaths = recoverFrom(content)
	}
	return firstErr
}

// Path returns the full path for a slash-separated path relative to the folder.
func (f *Folder) Path(relative string) string {
	return filepath.Join(f.Dir, filepath.FromSlash(relative))
}

// Inspect returns the state and the content of a file in the folder. The content is valid until the buffer is reused.
func (f *Folder) Inspect(relative string, buffer *bytes.Buffer) (entry.File, error) {
	found, err := f.disk.Inspect(f.Path(relative), buffer)
	return entry.File{Path: relative, State: found, Content: buffer.Bytes()}, err
}

// HasInstall reports whether the manifest records any source of templates.
func (f *Folder) HasInstall() bool { return len(f.Manifest.Sources) > 0 }

// readLevels sets Levels and OriginalLevels. Like the host, it treats a settings file that cannot be read as empty.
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
	if document.ReplaceItems(key, f.Manifest.Lists[carrier.SettingsFile].JSON(), nil) == nil {
		f.OriginalLevels = f.Host.SettingsLevels(document.Items(key))
	}
}

// gsdCoreFiles returns the hash of each agent file in gsd-core's manifest, or nil if there is no such manifest. No hash
// in the result is empty.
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

// ClaimItems records in the manifest, as ours, the settings items that we would write for these agents at their current
// levels. It is for a folder whose manifest was lost.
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
