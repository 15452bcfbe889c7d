// Package inventory finds the agents that one host would load when started in one folder, and builds the inputs of
// every decision about them. It knows nothing of the workspace, reads no config, and writes nothing.
package inventory

import (
	"slices"
	"strings"

	"gsd-install/generator/store"
	"gsd-install/hosts/host"
	"gsd-install/internal/text"
)

// A Snapshot has one host's settings, and a listing of each of its folders. It is never modified. An agent's file is
// opened only when a method needs it, so that a query about one name stays cheap however many agents there are.
type Snapshot struct {
	Host *host.Host
	// Places lists the folders that the host loads agents from. An earlier one wins a clash of names.
	Places       []Target
	Surroundings host.Surroundings
	Settings     host.Settings
	Live         Live
	// Errors has an error for each folder that cannot be listed, or whose manifests cannot be read.
	Errors []error

	disk      store.Disk
	layers    []layer
	isTrusted bool
	shared    GlobalListings
}

// A layer is one place that the host takes agents from. Its listing is nil if it has only definitions, and no folder.
type layer struct {
	host.Layer
	listing *Listing
}

// NewSnapshot reads the host's settings and lists its folders. It always includes the global folder, and skips any
// other that is missing or is the global folder under another name.
func NewSnapshot(disk store.Disk, h *host.Host, surroundings host.Surroundings) *Snapshot {
	return GlobalListings(nil).NewSnapshot(disk, h, surroundings)
}

// GlobalListings lets the snapshots of many projects share what has been read of the folders that belong to no project.
// It is for a command that writes nothing. A nil map shares nothing.
type GlobalListings map[[2]string]sharedListing

type sharedListing struct {
	listing *Listing
	err     error
}

// NewSnapshot is like the function of that name.
func (g GlobalListings) NewSnapshot(disk store.Disk, h *host.Host, surroundings host.Surroundings) *Snapshot {
	s := &Snapshot{Host: h, Surroundings: surroundings, Settings: h.Settings(surroundings), disk: disk, shared: g}
	for _, place := range s.Settings.Layers {
		isGlobal := place.Dir == surroundings.GlobalDir && place.Project == ""
		if !isGlobal && place.Dir != "" {
			if !disk.IsDir(place.Dir) || disk.IsSameFile(place.Dir, surroundings.GlobalDir) {
				continue
			}
		}
		s.add(place)
	}
	s.Live = s.readLive()
	return s
}

// add appends a layer. It clips each slice first, because With shares them with the snapshot that it copies.
func (s *Snapshot) add(place host.Layer) {
	next := layer{Layer: place}
	if place.Dir != "" {
		target := Target{Host: s.Host, Dir: place.Dir, Project: place.Project, Borrowed: place.IsForeign}
		if !target.IsLocal() {
			target.Home = s.Surroundings.Home
		}
		var err error
		next.listing, err = s.shared.list(s.disk, target)
		s.Errors = append(slices.Clip(s.Errors), text.SplitErrors(err)...)
		s.Places = append(slices.Clip(s.Places), target)
	}
	s.layers = append(slices.Clip(s.layers), next)
}

func (g GlobalListings) list(disk store.Disk, target Target) (*Listing, error) {
	if g == nil || target.IsLocal() {
		return ListFiles(disk, target)
	}
	key := [2]string{string(target.Host.ID), target.Dir}
	found, isKnown := g[key]
	if !isKnown {
		found.listing, found.err = ListFiles(disk, target)
		found.listing.byName = map[string][]HostAgent{}
		g[key] = found
	}
	return found.listing, found.err
}

func (s *Snapshot) listings() []*Listing {
	var listings []*Listing
	for _, layer := range s.layers {
		if layer.listing != nil {
			listings = append(listings, layer.listing)
		}
	}
	return listings
}

// LooksIn reports whether the host, started in the working folder, loads agents from the target.
func (s *Snapshot) LooksIn(target Target) bool {
	return slices.ContainsFunc(s.Places, func(place Target) bool { return place.Dir == target.Dir })
}

// With returns a snapshot that includes the target. If the host would not look there, the target is added as the last
// place.
func (s *Snapshot) With(target Target) *Snapshot {
	if s.LooksIn(target) {
		return s
	}
	wider := *s
	wider.add(host.Layer{Dir: target.Dir, Project: target.Project})
	return &wider
}

// Trusted returns the snapshot as it would be if the user had told the host to trust every project and its agents.
func (s *Snapshot) Trusted() *Snapshot {
	trusted := *s
	trusted.isTrusted = true
	return &trusted
}

// Stems returns the agent names that can be guessed without opening a file: the file names without their suffix, and
// the names of the built-in agents.
func (s *Snapshot) Stems() []string {
	var names []string
	for _, listing := range s.listings() {
		names = append(names, listing.Stems()...)
	}
	for _, builtIn := range s.Host.BuiltIn {
		names = append(names, builtIn.Name)
	}
	return names
}

// IsAllOurs reports whether we wrote every agent file, all are in one folder, and no settings file defines an agent. No
// two of the files can then have the same agent name.
func (s *Snapshot) IsAllOurs() bool {
	filled := slices.DeleteFunc(s.listings(), (*Listing).IsEmpty)
	hasDefinitions := slices.ContainsFunc(s.Settings.Layers, func(l host.Layer) bool { return len(l.Definitions) > 0 })
	return !hasDefinitions && (len(filled) == 0 || len(filled) == 1 && filled[0].IsAllOurs())
}

// All returns every agent in order of priority, including those that the host would not run.
func (s *Snapshot) All() []HostAgent {
	return s.gather((*Listing).All, func(host.Plugin) bool { return true })
}

// AllNamesOnly is like All, but only each agent's names, origin and path can be relied on. It is faster, since it does
// not open the files that we wrote.
func (s *Snapshot) AllNamesOnly() []HostAgent {
	return s.gather((*Listing).AllNamesOnly, func(host.Plugin) bool { return true })
}

// Named returns the agents that a user could mean by the name, starting with the one that the host would run. It reads
// only the files that could have the name.
func (s *Snapshot) Named(name string) []HostAgent {
	agents := s.gather(
		func(listing *Listing) []HostAgent { return listing.Named(name) },
		func(plugin host.Plugin) bool { return plugin.KeepsNames || strings.HasPrefix(name, plugin.Name+":") },
	)
	agents = slices.DeleteFunc(agents, func(agent HostAgent) bool { return !agent.IsNamed(name) })
	rank := func(agent HostAgent) int {
		switch {
		case !agent.isLoaded():
			return 3
		case agent.ShadowedBy != nil:
			return 2
		case agent.Name != name:
			return 1
		}
		return 0
	}
	slices.SortStableFunc(agents, func(a, b HostAgent) int { return rank(a) - rank(b) })
	return agents
}

// HasUnsyncedGSDCore reports whether gsd-core has installed agents in the target, and effort-sync has not been run on
// them.
func (s *Snapshot) HasUnsyncedGSDCore(target Target) bool {
	for _, listing := range s.listings() {
		if listing.folder.Dir == target.Dir {
			return listing.hasUnsyncedGSDCore()
		}
	}
	return false
}
