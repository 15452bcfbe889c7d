// Package inventory reads the disk into a snapshot of the agents that one host would load from one start folder. It
// knows no config and no workspace, decides nothing, and writes nothing.
package inventory

import (
	"slices"
	"strings"

	"gsd-install/generator/store"
	"gsd-install/hosts/host"
)

// A Snapshot is one host's folders, listed, and its settings, read. It never changes. An agent's file is opened only
// when a question needs it, so that a query about one name costs little however many there are.
type Snapshot struct {
	Host *host.Host
	// Places has every folder that the host loads agents from, the one that wins a clash of names first.
	Places       []Target
	Surroundings host.Surroundings
	Settings     host.Settings
	Live         Live
	// Errors are about the manifests and folders that cannot be read.
	Errors []error

	disk      store.Disk
	layers    []layer
	isTrusted bool
}

// A layer has no view unless it has a folder.
type layer struct {
	host.Layer
	target Target
	view   *Listing
}

// NewSnapshot makes a snapshot.
func NewSnapshot(disk store.Disk, h *host.Host, surroundings host.Surroundings) *Snapshot {
	s := &Snapshot{Host: h, Surroundings: surroundings, Settings: h.Settings(surroundings), disk: disk}
	for _, place := range s.Settings.Layers {
		isUsers := place.Dir == surroundings.GlobalDir && place.Project == ""
		if !isUsers && place.Dir != "" && (!disk.IsDir(place.Dir) || disk.IsSameFile(place.Dir, surroundings.GlobalDir)) {
			continue
		}
		s.add(place)
	}
	s.Live = s.readLive()
	return s
}

func (s *Snapshot) add(place host.Layer) {
	next := layer{
		Layer:  place,
		target: Target{Host: s.Host, Dir: place.Dir, Project: place.Project, Borrowed: place.IsForeign},
	}
	if place.Dir != "" {
		var err error
		if next.view, err = ListFiles(s.disk, next.target); err != nil {
			s.Errors = append(slices.Clip(s.Errors), err)
		}
		s.Places = append(slices.Clip(s.Places), next.target)
	}
	s.layers = append(slices.Clip(s.layers), next)
}

func (s *Snapshot) views() []*Listing {
	var views []*Listing
	for _, layer := range s.layers {
		if layer.view != nil {
			views = append(views, layer.view)
		}
	}
	return views
}

// LooksIn says that the host, started in the working folder, loads the target's agents.
func (s *Snapshot) LooksIn(target Target) bool {
	return slices.ContainsFunc(s.Places, func(place Target) bool { return place.Dir == target.Dir })
}

// With gives a snapshot that has the target among its places, even if the host would not look there.
func (s *Snapshot) With(target Target) *Snapshot {
	if s.LooksIn(target) {
		return s
	}
	wider := *s
	wider.add(host.Layer{Dir: target.Dir, Project: target.Project})
	return &wider
}

// Trusted gives the snapshot as it would be if the user had given the host every word of trust that it waits for.
func (s *Snapshot) Trusted() *Snapshot {
	trusted := *s
	trusted.isTrusted = true
	return &trusted
}

// Stems gives the names that can be had without opening a file.
func (s *Snapshot) Stems() []string {
	var names []string
	for _, view := range s.views() {
		names = append(names, view.Stems()...)
	}
	for _, builtIn := range s.Host.BuiltIn {
		names = append(names, builtIn.Name)
	}
	return names
}

// IsAllOurs says that every agent file lies in one folder and is one that we wrote, so that no two can clash.
func (s *Snapshot) IsAllOurs() bool {
	filled := slices.DeleteFunc(s.views(), (*Listing).IsEmpty)
	hasDefinitions := slices.ContainsFunc(s.Settings.Layers, func(l host.Layer) bool { return len(l.Definitions) > 0 })
	return !hasDefinitions && (len(filled) == 0 || len(filled) == 1 && filled[0].IsAllOurs())
}

// All reads every agent.
func (s *Snapshot) All() []HostAgent {
	return s.gather((*Listing).All, func(host.Plugin) bool { return true })
}

// Names is All with little but each agent's names and place, and costs next to nothing for a file of ours.
func (s *Snapshot) Names() []HostAgent {
	return s.gather((*Listing).Names, func(host.Plugin) bool { return true })
}

// Named gives the agents of one name, the one that the host would run first. It reads only what that name needs.
func (s *Snapshot) Named(name string) []HostAgent {
	agents := s.gather(
		func(view *Listing) []HostAgent { return view.Named(name) },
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
