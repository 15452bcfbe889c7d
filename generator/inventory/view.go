package inventory

import (
	"bytes"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"gsd-install/generator/entry"
	"gsd-install/generator/store"
	"gsd-install/internal/parallel"
	"gsd-install/internal/text"
	"gsd-install/templates"
)

// A Listing is a target's agent files, listed and not yet read.
type Listing struct {
	folder *Folder
	paths  []string
}

// ListFiles lists the target's agent files. With an error, the view still has all that could be listed.
func ListFiles(disk store.Disk, target Target) (*Listing, error) {
	var view Listing
	var manifestErr, listErr error
	var listing sync.WaitGroup
	listing.Go(func() { view.paths, listErr = AgentFiles(disk, target) })
	view.folder, manifestErr = Open(disk, target)
	listing.Wait()
	return &view, errors.Join(manifestErr, view.folder.GSDCoreErr, listErr)
}

// All reads every agent, and has a row too for each file of ours that is missing. The winner of a clash comes first.
func (v *Listing) All() []HostAgent {
	return v.read(slices.AppendSeq(slices.Clone(v.paths), maps.Keys(v.folder.Manifest.Agents)))
}

func (v *Listing) read(paths []string) []HostAgent {
	slices.SortFunc(paths, v.folder.Host.Layout.Compare)
	return v.folder.readAll(slices.Compact(paths))
}

// Named is All for one name. A file that a manifest lists is known by that, so it opens few of those.
func (v *Listing) Named(name string) []HostAgent {
	fileName := templates.FileName(name)
	var paths, unlisted []string
	if ours := entry.PathFor(v.folder.Host, fileName); v.isOurs(ours) {
		paths = append(paths, ours)
	}
	for relative, ours := range v.folder.Manifest.Agents {
		if ours.Name == name {
			paths = append(paths, relative)
		}
	}
	for _, relative := range v.paths {
		switch {
		case strings.HasPrefix(path.Base(relative), fileName+"."):
			paths = append(paths, relative)
		case !v.isOurs(relative) && v.folder.GSDCoreFiles[relative] == "":
			unlisted = append(unlisted, relative)
		}
	}
	paths = append(paths, v.mentioning(unlisted, fileName)...)
	return slices.DeleteFunc(v.read(paths), func(agent HostAgent) bool { return !agent.IsNamed(name) })
}

func (v *Listing) isOurs(relative string) bool {
	_, isOurs := v.folder.Manifest.Agents[relative]
	return isOurs
}

// mentioning gives the files that could be the agent's, without parsing any.
func (v *Listing) mentioning(paths []string, fileName string) []string {
	mentions := make([]bool, len(paths))
	_ = parallel.With(len(paths), func(i int, buffer *bytes.Buffer) error {
		// A file that cannot be read is nobody's.
		_, _ = v.folder.Inspect(paths[i], buffer)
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
	for line := range bytes.Lines(text.TrimBOMBytes(content)) {
		rest, isName := bytes.CutPrefix(bytes.TrimLeft(line, " \t\"'"), []byte("name"))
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
func (v *Listing) Names() []HostAgent {
	var agents []HostAgent
	var unlisted []string
	for _, relative := range v.paths {
		if v.isOurs(relative) {
			agents = append(agents, v.folder.identify(relative))
		} else {
			unlisted = append(unlisted, relative)
		}
	}
	agents = append(agents, v.read(unlisted)...)
	slices.SortFunc(agents, func(a, b HostAgent) int { return v.folder.Host.Layout.Compare(a.Relative, b.Relative) })
	return agents
}

// IsEmpty says that the target has no agent file.
func (v *Listing) IsEmpty() bool { return len(v.paths) == 0 }

// IsAllOurs says that we wrote every agent file of the target.
func (v *Listing) IsAllOurs() bool {
	return !slices.ContainsFunc(v.paths, func(relative string) bool { return !v.isOurs(relative) })
}

// Stems gives the name of each file without its suffix, which for nearly every agent is its file-name form.
func (v *Listing) Stems() []string {
	stems := make([]string, len(v.paths))
	for i, relative := range v.paths {
		stems[i] = strings.TrimSuffix(path.Base(relative), v.folder.Host.Suffix)
	}
	return stems
}
