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

// A Listing has the paths of a target's agent files, which it reads on demand.
type Listing struct {
	folder *Folder
	paths  []string
	// byName remembers the results of Named. It is nil unless the listing is shared.
	byName map[string][]HostAgent
}

// ListFiles lists the target's agent files and reads its manifests. Even with an error, it returns a Listing of
// everything that could be listed.
func ListFiles(disk store.Disk, target Target) (*Listing, error) {
	var listing Listing
	var manifestErr, listErr error
	var group sync.WaitGroup
	group.Go(func() { listing.paths, listErr = AgentFiles(disk, target) })
	listing.folder, manifestErr = Open(disk, target)
	group.Wait()
	return &listing, errors.Join(manifestErr, listing.folder.GSDCoreErr, listErr)
}

// All returns every agent, including those in our manifest whose files are missing. Of two agents with the same name,
// the one that the host prefers comes first.
func (l *Listing) All() []HostAgent {
	return l.read(slices.AppendSeq(slices.Clone(l.paths), maps.Keys(l.folder.Manifest.Agents)))
}

func (l *Listing) read(paths []string) []HostAgent {
	slices.SortFunc(paths, l.folder.Host.Layout.Compare)
	return l.folder.readAll(slices.Compact(paths))
}

// Named is like All, but returns only the agents with the given name. It opens a file that a manifest lists only if its
// file name or its entry matches.
func (l *Listing) Named(name string) []HostAgent {
	if l.byName == nil {
		return l.findNamed(name)
	}
	if _, isKnown := l.byName[name]; !isKnown {
		l.byName[name] = l.findNamed(name)
	}
	return slices.Clone(l.byName[name])
}

func (l *Listing) findNamed(name string) []HostAgent {
	fileName := templates.FileName(name)
	var paths, unlisted []string
	if ours := entry.PathFor(l.folder.Host, fileName); l.isOurs(ours) {
		paths = append(paths, ours)
	}
	for relative, ours := range l.folder.Manifest.Agents {
		if ours.Name == name {
			paths = append(paths, relative)
		}
	}
	for _, relative := range l.paths {
		switch {
		case strings.HasPrefix(path.Base(relative), fileName+"."):
			paths = append(paths, relative)
		case !l.isOurs(relative) && l.folder.GSDCoreFiles[relative] == "":
			unlisted = append(unlisted, relative)
		}
	}
	paths = append(paths, l.candidatesFor(unlisted, fileName)...)
	return slices.DeleteFunc(l.read(paths), func(agent HostAgent) bool { return !agent.IsNamed(name) })
}

func (l *Listing) isOurs(relative string) bool {
	_, isOurs := l.folder.Manifest.Agents[relative]
	return isOurs
}

// candidatesFor returns the paths whose file could contain the agent, going by the path and by a quick scan of the
// text. It parses no file.
func (l *Listing) candidatesFor(paths []string, fileName string) []string {
	isCandidate := make([]bool, len(paths))
	_ = parallel.With(len(paths), func(i int, buffer *bytes.Buffer) error {
		// A file that cannot be read can only match by its path.
		_, _ = l.folder.Inspect(paths[i], buffer)
		isCandidate[i] = strings.Contains(templates.FileName(paths[i]), fileName) || mayBeNamed(buffer.Bytes(), fileName)
		return nil
	})
	var found []string
	for i, relative := range paths {
		if isCandidate[i] {
			found = append(found, relative)
		}
	}
	return found
}

// mayBeNamed reports whether the content could name its agent fileName. That is so if a line that starts with "name"
// contains fileName, or needs a parser: its value is on the next line, or has an escape or a YAML alias.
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

// AllNamesOnly returns the agents whose files exist, in the order of All. It does not open the files that we wrote, so
// those agents have only what the manifest records.
func (l *Listing) AllNamesOnly() []HostAgent {
	var agents []HostAgent
	var unlisted []string
	for _, relative := range l.paths {
		if l.isOurs(relative) {
			agents = append(agents, l.folder.identify(relative))
		} else {
			unlisted = append(unlisted, relative)
		}
	}
	agents = append(agents, l.read(unlisted)...)
	slices.SortFunc(agents, func(a, b HostAgent) int { return l.folder.Host.Layout.Compare(a.Relative, b.Relative) })
	return agents
}

// IsEmpty reports whether the target has no agent files.
func (l *Listing) IsEmpty() bool { return len(l.paths) == 0 }

// IsAllOurs reports whether we wrote every agent file in the target.
func (l *Listing) IsAllOurs() bool {
	return !slices.ContainsFunc(l.paths, func(relative string) bool { return !l.isOurs(relative) })
}

// Stems returns the name of each file without its suffix. For nearly every agent, that is templates.FileName of the
// agent's name.
func (l *Listing) Stems() []string {
	stems := make([]string, len(l.paths))
	for i, relative := range l.paths {
		stems[i] = strings.TrimSuffix(path.Base(relative), l.folder.Host.Suffix)
	}
	return stems
}

// hasUnsyncedGSDCore reports whether one of the files is gsd-core's, and has no adoption from a sync.
func (l *Listing) hasUnsyncedGSDCore() bool {
	f := l.folder
	if len(f.GSDCoreFiles) == 0 {
		return false
	}
	isFromSync := func(i int) bool { return f.Manifest.Adoptions[i].By != entry.ByConfig }
	return slices.ContainsFunc(l.paths, func(relative string) bool {
		return f.GSDCoreFiles[relative] != "" && !l.isOurs(relative) &&
			!slices.ContainsFunc(f.adoptions[relative], isFromSync)
	})
}
