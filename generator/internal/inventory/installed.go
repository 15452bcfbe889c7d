package inventory

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"gsd-install/generator/internal/entry"
	"gsd-install/generator/internal/store"
	"gsd-install/hosts"
	"gsd-install/internal/decide"
	"gsd-install/internal/text"
	"gsd-install/resolver"
	"gsd-install/resolver/glob"
	"gsd-install/templates"
)

// An Origin is where an agent came from.
type Origin string

// The origins. The last two have no file in a host's agents folder.
const (
	OursInstalled Origin = "installed"
	GSDCore       Origin = "gsd-core"
	HandWritten   Origin = "hand-written"
	Plugin        Origin = "plugin"
	BuiltIn       Origin = "built-in"
)

// Origins gives every origin.
func Origins() []Origin { return []Origin{OursInstalled, GSDCore, HandWritten, Plugin, BuiltIn} }

// An Installed is an agent file that lies in a host's folder, and what the config wants of it.
type Installed struct {
	Agent resolver.Agent
	// Name is what the host calls the agent.
	Name     string
	Origin   Origin
	Adopted  bool
	Path     string
	Relative string // slash-separated, within the host's folder
	// Content and Want are filled in by generator.Survey, and not by a View.
	Content string
	Want    hosts.Fit
	// File has the agent's effort even where that travels in the host's settings.
	File hosts.File
	// Problem is why the file cannot be read. For a missing one it is ErrMissing.
	Problem error
	// Dropped is why the host will not load a file that can be read.
	Dropped string

	record Record
}

// ErrMissing is the problem of a file that our manifest lists, and that is gone or empty.
var ErrMissing = errors.New("is missing or empty; install writes it again")

// IsManaged says that a sync covers the agent unasked.
func (i Installed) IsManaged() bool {
	return i.Origin == OursInstalled || i.Origin == GSDCore || i.Adopted
}

// IsTwin says that the file is gsd-core's shorter copy of another, which is synced and not counted.
func (i Installed) IsTwin() bool {
	return i.Origin == GSDCore && strings.Contains(path.Base(i.Relative), ".compact.")
}

// IsNamed says that a user who gives this name means the agent.
func (i Installed) IsNamed(name string) bool {
	name = norm.NFC.String(name)
	return name == norm.NFC.String(i.Name) || name == norm.NFC.String(i.Agent.Name) || name == i.Agent.FileName
}

// AgentOfFile gives the agent of a file that we did not write, and that so stands for its own template.
func AgentOfFile(host *hosts.Host, name, path string, file hosts.File) resolver.Agent {
	agent := resolver.Agent{
		Name:     name,
		FileName: templates.FileName(name),
		Template: path,
		Format:   host.ID,
		Model:    file.Model,
	}
	if file.Tier != "" {
		agent.Tier, _ = resolver.ParseWord(file.Tier, resolver.Tiers()) // any other word is no tier
	}
	if file.Effort != "" {
		agent.Effort, _ = resolver.ParseEffort(file.Effort) // nor a level
	}
	return agent
}

// Fits says that the glob fits the agent's name, or its file's name or path.
func (i Installed) Fits(pattern string) bool {
	pattern = filepath.ToSlash(pattern)
	_, withinAgents, _ := strings.Cut(i.Relative, "/")
	file := path.Base(i.Relative)
	forms := []string{i.Name, i.Relative, withinAgents, file, strings.TrimSuffix(file, path.Ext(file))}
	return i.Agent.Matches(pattern) || slices.ContainsFunc(forms, func(form string) bool {
		return form != "." && form != "" && glob.FitsPath(pattern, form)
	})
}

// A Record is what a plan needs of an agent's file, beside what library users are shown.
type Record struct {
	Found store.Found
	// Ours is the entry of a file that we wrote.
	Ours *entry.AgentFile
	// Adoption points into the folder's manifest, for an agent that we have set keys in.
	Adoption *entry.Adoption
	// Authors is the file without those keys.
	Authors hosts.File
	// Model is the one in the file itself, whatever a namesake lends.
	Model resolver.Model
}

// RecordOf gives a file's record.
func RecordOf(file Installed) Record { return file.record }

// FactsOfFile gives what a decision needs of a file in the target.
func FactsOfFile(file Installed, target Target) decide.Agent {
	facts := decide.Agent{
		Agent:       file.Agent,
		NameOnHost:  file.Name,
		IsLocal:     target.Project != "",
		IsBuiltIn:   file.Origin == BuiltIn,
		File:        file.File,
		Path:        file.Path,
		Authors:     file.record.Authors,
		ModelInFile: file.record.Model,
	}
	switch {
	case file.Origin == OursInstalled:
		facts.Standing = decide.Installed
	case file.Origin == GSDCore:
		facts.Standing = decide.GSDCores
	case file.Adopted:
		facts.Standing = StandingOf(file.record.Adoption.By)
	case file.Origin == HandWritten && !target.Borrowed:
		facts.Standing = decide.Adoptable
	}
	return facts
}

// Manifests gives the files, by name, with which another folder's copies of the agents are known as these are.
func Manifests(host *hosts.Host, agents []Installed) map[string]string {
	ours, gsdCores := entry.NewManifest(host), map[string]string{}
	for _, agent := range agents {
		switch {
		case agent.record.Ours != nil:
			bare := *agent.record.Ours
			bare.Source = "" // it can be a URL
			bare.Template = ""
			bare.Model.Earlier.Text = ""
			ours.Agents[agent.Relative] = bare
		case agent.Origin == GSDCore:
			gsdCores[agent.Relative] = ""
		case agent.record.Adoption != nil:
			ours.Adoptions = append(ours.Adoptions, agent.record.Adoption.WithoutText())
		}
	}
	files := map[string]string{GSDCoreManifest: string(text.JSON(map[string]map[string]string{"files": gsdCores}))}
	if manifest := ours.Encode(); manifest != "" {
		files[store.ManifestName] = manifest
	}
	return files
}

// StandingOf gives that of a hand-written agent that the adopter has adopted.
func StandingOf(by entry.Adopter) decide.Standing {
	if by == entry.ByConfig {
		return decide.Adopted
	}
	return decide.Included
}
