package generator

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gsd-install/generator/internal/store"
	"gsd-install/hosts"
	"gsd-install/internal/parallel"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// maxAgentFiles bounds the search of an agents folder, which could link to anything.
const maxAgentFiles = 200_000

// A View is a target's agent files, listed and not yet read.
type View struct {
	reader *agentReader
	index  store.Index
	paths  []string
}

// Look lists the target's agent files. With an error, the view still has all that could be listed.
func Look(disk Disk, target Target) (*View, error) {
	view := &View{}
	var indexErr, gsdCoreErr, listErr error
	if !target.Borrowed {
		view.index, indexErr = store.ReadIndex(store.Disk(disk), target.Dir, owner{target.Host})
	}
	view.reader, gsdCoreErr = newAgentReader(store.Disk(disk), target, view.index.Entry)
	view.paths, listErr = agentFiles(store.Disk(disk), target)
	return view, errors.Join(indexErr, gsdCoreErr, listErr)
}

// All reads every agent, and has a row too for each file of ours that is missing. The winner of a clash comes first.
func (v *View) All() []Installed {
	paths := slices.Clone(v.paths)
	for _, relative := range v.index.Paths("") {
		if _, whole := v.index.Lists(relative); whole {
			paths = append(paths, relative)
		}
	}
	return v.read(paths)
}

func (v *View) read(paths []string) []Installed {
	slices.SortFunc(paths, v.reader.Host.Layout.Compare)
	agents, _ := v.reader.readAll(slices.Compact(paths), false) // without content, a failure is an agent's Problem
	return agents
}

// Named is All for one name. A file that a manifest lists is known by its path, so it opens few of those.
func (v *View) Named(name string) []Installed {
	fileName := templates.FileName(name)
	var paths, unlisted []string
	if ours := pathFor(v.reader.Host, fileName); v.isWhole(ours) {
		paths = append(paths, ours)
	}
	for _, relative := range v.paths {
		switch {
		case strings.HasPrefix(path.Base(relative), fileName+"."):
			paths = append(paths, relative)
		case !v.isWhole(relative) && !v.reader.gsdCores[relative]:
			unlisted = append(unlisted, relative)
		}
	}
	if len(paths) == 0 {
		quoted, _ := json.Marshal(name) // a string always encodes
		paths = v.index.Paths(`"name": ` + string(quoted))
	}
	paths = append(paths, v.mentioning(unlisted, fileName)...)
	return slices.DeleteFunc(v.read(paths), func(agent Installed) bool { return !agent.IsNamed(name) })
}

func (v *View) isWhole(relative string) bool {
	_, whole := v.index.Lists(relative)
	return whole
}

// mentioning gives the files that could be the agent's, without parsing any.
func (v *View) mentioning(paths []string, fileName string) []string {
	mentions := make([]bool, len(paths))
	_ = parallel.With(len(paths), func(i int, buffer *bytes.Buffer) error {
		// A file that cannot be read is nobody's.
		_, _ = v.reader.disk.Look(filepath.Join(v.reader.Dir, filepath.FromSlash(paths[i])), buffer)
		mentions[i] = strings.Contains(templates.FileName(paths[i]), fileName) || mayBeNamed(buffer.Bytes(), fileName)
		return nil
	})
	var found []string
	for i, relative := range paths {
		if mentions[i] {
			found = append(found, relative)
		}
	}
	return found
}

// mayBeNamed says that some line which sets a name has this one, or has one that only a parser could read.
func mayBeNamed(content []byte, fileName string) bool {
	for line := range bytes.Lines(content) {
		rest, isName := bytes.CutPrefix(bytes.TrimLeft(line, "\ufeff \t\"'"), []byte("name"))
		if !isName {
			continue
		}
		written := templates.FileName(string(rest))
		if written == "" || strings.Contains(written, fileName) || bytes.ContainsAny(rest, `\*`) {
			return true
		}
	}
	return false
}

// Names is All with nothing but each agent's names, origin and path. It opens only the files that no manifest lists.
func (v *View) Names() []Installed {
	var agents []Installed
	var unlisted []string
	for _, relative := range v.paths {
		if !v.isWhole(relative) {
			unlisted = append(unlisted, relative)
			continue
		}
		name, onHost := v.index.Names(relative)
		agents = append(agents, Installed{
			Agent:    resolver.Agent{Name: name, FileName: templates.FileName(name)},
			Name:     cmp.Or(onHost, name),
			Origin:   OursInstalled,
			Relative: relative,
			Path:     filepath.Join(v.reader.Dir, filepath.FromSlash(relative)),
		})
	}
	agents = append(agents, v.read(unlisted)...)
	slices.SortFunc(agents, func(a, b Installed) int { return v.reader.Host.Layout.Compare(a.Relative, b.Relative) })
	return agents
}

// IsEmpty says that the target has no agent file.
func (v *View) IsEmpty() bool { return len(v.paths) == 0 }

// IsAllOurs says that we wrote every agent file of the target.
func (v *View) IsAllOurs() bool {
	return !slices.ContainsFunc(v.paths, func(relative string) bool { return !v.isWhole(relative) })
}

// Stems gives the name of each file without its suffix, which for nearly every agent is its file-name form.
func (v *View) Stems() []string {
	stems := make([]string, len(v.paths))
	for i, relative := range v.paths {
		stems[i] = strings.TrimSuffix(path.Base(relative), v.reader.Host.Suffix)
	}
	return stems
}

// agentFiles lists, in no order, the files that the host would load from the target.
func agentFiles(disk store.Disk, target Target) ([]string, error) {
	layout := target.Host.Layout
	var paths []string
	var errs []error
	for _, folder := range layout.Folders {
		found, err := FilesBelow(Disk(disk), filepath.Join(target.Dir, folder), layout.Extension, layout.Subfolders)
		errs = append(errs, err)
		for _, file := range found {
			if relative := folder + "/" + file; layout.Loads(relative) {
				paths = append(paths, relative)
			}
		}
	}
	return paths, errors.Join(errs...)
}

// FilesBelow gives the slash-separated paths within dir that end in the extension. As the hosts do, it follows links
// to folders, each folder once.
func FilesBelow(disk Disk, dir, extension string, subfolders bool) ([]string, error) {
	var files []string
	seen := map[string]bool{}
	for pending := []string{""}; len(pending) > 0; pending = pending[1:] {
		prefix := pending[0]
		names, err := store.Disk(disk).Names(filepath.Join(dir, prefix))
		if err != nil && prefix == "" {
			return nil, err
		}
		for _, name := range names {
			if strings.HasSuffix(name, extension) {
				files = append(files, prefix+name)
				continue
			}
			below := filepath.Join(dir, prefix, name)
			if info, err := disk.Fs.Stat(below); !subfolders || err != nil || !info.IsDir() || store.IsTemp(name) {
				continue
			}
			seen[store.Disk(disk).Real(dir)] = true
			if resolved := store.Disk(disk).Real(below); !seen[resolved] {
				seen[resolved] = true
				pending = append(pending, prefix+name+"/")
			}
		}
		if len(files)+len(seen) > maxAgentFiles {
			return files, fmt.Errorf("%s: holds more than the limit of %d files and folders", dir, maxAgentFiles)
		}
	}
	return files, nil
}

// gsdCoreFiles gives the paths in gsd-core's manifest.
func gsdCoreFiles(disk store.Disk, target Target) (map[string]bool, error) {
	manifest := filepath.Join(target.Dir, gsdManifestName)
	content, err := disk.ReadFile(manifest)
	if errors.Is(err, fs.ErrNotExist) || target.Borrowed {
		return nil, nil
	}
	content = strings.TrimPrefix(content, "\ufeff")
	if err == nil && !gjson.Valid(content) {
		err = errors.New("it is not JSON")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: cannot be read (%w); install gsd-core again, "+
			"or remove the file and name its agents with --include", manifest, err)
	}
	files := map[string]bool{}
	for relative := range gjson.Get(content, "files").ForEach {
		if target.Host.Layout.Loads(relative.Str) {
			files[relative.Str] = true
		}
	}
	return files, nil
}

// Manifests gives the files, by name, with which another folder's copies of the agents are known as these are.
func Manifests(host *hosts.Host, agents []Installed) map[string]string {
	ours := store.Manifest{Host: host.ID, Files: map[string]store.Entry{}}
	gsdCores := map[string]string{}
	for _, agent := range agents {
		if agent.entry.Kind != "" {
			ours.Files[agent.Relative] = agent.entry
		} else if agent.Origin == GSDCore {
			gsdCores[agent.Relative] = ""
		}
	}
	listed, _ := json.Marshal(map[string]map[string]string{"files": gsdCores}) // strings always encode
	files := map[string]string{gsdManifestName: string(listed)}
	if text := ours.Encode(); text != "" {
		files[store.ManifestName] = text
	}
	return files
}
