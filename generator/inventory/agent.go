package inventory

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"gsd-install/generator/entry"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
	"gsd-install/internal/glob"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// An Origin is where an agent came from.
type Origin string

// The origins. The last two have no file in a host's agents folder.
const (
	Installed   Origin = "installed"
	GSDCore     Origin = "gsd-core"
	HandWritten Origin = "hand-written"
	Plugin      Origin = "plugin"
	BuiltIn     Origin = "built-in"
)

// Origins returns every origin.
func Origins() []Origin { return []Origin{Installed, GSDCore, HandWritten, Plugin, BuiltIn} }

// ErrMissing is the Problem of a file that our manifest lists, and that is gone or empty.
var ErrMissing = errors.New("is missing or empty; install writes it again")

// A HostAgent is an agent as one host sees it. It may also be an agent file that the host would not load.
type HostAgent struct {
	// Spec is what the config's cascade looks at.
	Spec resolver.Agent
	// Name is what the host calls the agent.
	Name   string
	Origin Origin
	// Target is the folder that contains the agent's file. For an agent that has no file in an agents folder, only its
	// host and its scope are meaningful.
	Target Target
	// Path is the agent's file, and is empty for a built-in agent. Relative is the same path, slash-separated and
	// relative to the host's folder.
	Path, Relative string

	// File is what the host reads for the agent. It has the effort even on a host that keeps efforts in its settings.
	File host.File
	// Original is File without the keys that we have set.
	Original host.File
	// ModelInFile is the model that the file itself names. File may have one from another agent of the same name.
	ModelInFile resolver.Model
	// Content is the file's text. Only Folder.ReadForEdit fills it in.
	Content   string
	FileState store.FileState
	// Problem is why the file cannot be read.
	Problem error
	// Rejection is why the host will not load a file that can be read.
	Rejection string

	// Entry is the manifest's entry for a file that we wrote, and nil for any other.
	Entry *entry.AgentFile
	// Adoption points into the folder's manifest if we have set keys in someone else's file, and is nil otherwise.
	Adoption *entry.Adoption
	// ShadowedBy is the agent of the same name that the host runs instead, or nil.
	ShadowedBy *HostAgent
	// Distrust is why the host loads nothing from the agent's folder, or "".
	Distrust string

	// layer is the index in Snapshot.layers of the agent's folder or settings file. A lower one wins a clash of names.
	layer int
	// definition is set for an agent that a settings file defines.
	definition *host.Definition
	// forced is the effort from a definition of higher priority, which replaces the effort in the file.
	forced resolver.Sourced[resolver.Effort]
	// inheritedFrom is the other agent of the same name that File has its effort from, if any.
	inheritedFrom resolver.Source
}

// IsManaged reports whether a sync covers the agent without being told to.
func (a HostAgent) IsManaged() bool {
	return a.Origin == Installed || a.Origin == GSDCore || a.Adoption != nil
}

// IsCompactCopy reports whether the file is gsd-core's shorter copy of another. A sync covers it, but nothing lists it.
func (a HostAgent) IsCompactCopy() bool {
	return a.Origin == GSDCore && strings.Contains(path.Base(a.Relative), ".compact.")
}

// IsNamed reports whether a user who types this name means the agent.
func (a HostAgent) IsNamed(name string) bool {
	name = norm.NFC.String(name)
	return name == norm.NFC.String(a.Name) || name == norm.NFC.String(a.Spec.Name) || name == a.Spec.FileName
}

// Matches reports whether the glob matches the agent's name, or the name or path of its file.
func (a HostAgent) Matches(pattern string) bool {
	pattern = filepath.ToSlash(pattern)
	_, withinAgents, _ := strings.Cut(a.Relative, "/")
	file := path.Base(a.Relative)
	forms := []string{a.Name, a.Relative, withinAgents, file, strings.TrimSuffix(file, path.Ext(file))}
	return a.Spec.Matches(pattern) || slices.ContainsFunc(forms, func(form string) bool {
		return form != "." && form != "" && glob.MatchPath(pattern, form)
	})
}

// isLoaded reports whether the host reads the agent. It may still prefer another of the same name.
func (a HostAgent) isLoaded() bool { return a.Problem == nil && a.Rejection == "" && a.Distrust == "" }

// Runs reports whether the host loads this agent, and prefers no other of the same name.
func (a HostAgent) Runs() bool { return a.isLoaded() && a.ShadowedBy == nil }

// SpecOfName returns the spec of an agent of which only the name is known.
func SpecOfName(name string) resolver.Agent {
	return resolver.Agent{Name: name, FileName: templates.FileName(name)}
}

// specOfFile returns the spec of a file that we did not write. Such a file counts as its own template.
func specOfFile(h *host.Host, name, path string, file host.File) resolver.Agent {
	spec := SpecOfName(name)
	spec.Template = path
	spec.Format = h.ID
	spec.Model = file.Model
	if file.Tier != "" {
		spec.Tier, _ = resolver.ParseEnum(file.Tier, resolver.Tiers()) // an unknown tier is ignored
	}
	if file.Effort != "" {
		spec.Effort, _ = resolver.ParseOwnEffort(string(h.ReadLevel(file.Effort))) // an unknown level is ignored
	}
	if spec.Effort == resolver.Ultra && !h.TakesUltra(file.Model) {
		spec.Effort = ""
	}
	return spec
}

// Unlisted returns an agent that the host has asked about by name, but that the snapshot does not have. It is treated
// as a built-in agent.
func Unlisted(h *host.Host, name string) HostAgent {
	agent := newAgentOutsideFolders(h, BuiltIn, name, "", host.File{})
	if at := strings.LastIndexByte(name, ':'); at >= 0 {
		agent.Spec.BareName = name[at+1:]
	}
	return agent
}

// FromTemplate returns the agent that an install would write into the target, before it has a file.
func FromTemplate(target Target, spec resolver.Agent) HostAgent {
	return HostAgent{Spec: spec, Name: spec.Name, Origin: Installed, Target: target}
}

// newAgentOutsideFolders returns an agent that has no file in an agents folder.
func newAgentOutsideFolders(h *host.Host, origin Origin, name, path string, file host.File) HostAgent {
	return HostAgent{
		Spec:        specOfFile(h, name, path, file),
		Name:        name,
		Origin:      origin,
		Target:      Target{Host: h},
		Path:        path,
		File:        file,
		Original:    file,
		ModelInFile: file.Model,
	}
}
