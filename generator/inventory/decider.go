package inventory

import (
	"errors"
	"sync"

	"gsd-install/generator/decide"
	"gsd-install/generator/entry"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// This file builds the inputs of every decision.

// Decider returns the decider for the host as the snapshot found it.
func (s *Snapshot) Decider(config *resolver.Config) decide.Decider {
	return decide.Decider{
		Host:         s.Host,
		Config:       config,
		Settings:     s.Settings,
		UserSettings: userSettings(s.disk, s.Host, s.Surroundings.GlobalDir),
		Live:         s.Live.state(),
		LiveIsOld:    s.Live.IsOld,
		LiveLags:     s.Live.Lags,
	}
}

// Decider returns the decider for the folder's files. It has no Settings, so that the files are the same wherever
// the command is run.
func (f *Folder) Decider(config *resolver.Config) decide.Decider {
	live := Live{Program: f.Manifest.Program()}
	decider := decide.Decider{Host: f.Host, Config: config, Live: live.state()}
	if !f.IsLocal() {
		decider.UserSettings = userSettings(f.disk, f.Host, f.Dir)
	}
	return decider
}

// userSettings returns a function that reads the settings in a host's global folder, as they are outside any project.
func userSettings(disk store.Disk, h *host.Host, dir string) func() host.Settings {
	return sync.OnceValue(func() host.Settings {
		return h.Settings(host.Surroundings{
			GlobalDir:    dir,
			Getenv:       func(string) string { return "" },
			ReadFile:     func(path string) []byte { return store.ReadOrNil(disk, path) },
			Open:         disk.OpenRegular,
			ReadDirNames: func(string) []string { return nil },
		})
	})
}

// Facts returns what a decision needs to know about the agent.
func (a HostAgent) Facts() decide.AgentFacts {
	facts := decide.AgentFacts{
		Spec:          a.Spec,
		NameOnHost:    a.Name,
		Ownership:     a.Ownership(),
		IsLocal:       a.Target.IsLocal(),
		IsBuiltIn:     a.Origin == BuiltIn,
		IsFromGSDCore: a.Origin == GSDCore,
		IsRewritten:   a.isRewritten(),
		File:          a.File,
		Path:          a.Path,
		Original:      a.Original,
		ModelInFile:   a.ModelInFile,
		InheritedFrom: a.inheritedFrom,
		Forced:        a.forced,
		BlockedBy:     a.blockedBy(),
	}
	if a.Entry != nil {
		facts.Displaced = a.Entry.Displaced
	} else if a.Adoption != nil {
		facts.Displaced = a.Adoption.Displaced
	}
	if a.ShadowedBy != nil {
		facts.ShadowedBy = new(a.ShadowedBy.Facts())
	}
	return facts
}

// isRewritten reports whether gsd-core has written the agent's file again, without the effort that we had set.
func (a HostAgent) isRewritten() bool {
	if a.Origin != GSDCore || a.Adoption == nil {
		return false
	}
	return !a.File.HasEffort && a.Adoption.Keys[entry.EffortKey].Value != ""
}

// FactsOnceAdopted returns the Facts that the agent would have after an adoption of the given kind.
func (a HostAgent) FactsOnceAdopted(by entry.Adopter) decide.AgentFacts {
	var adoption entry.Adoption
	if a.Adoption != nil {
		adoption = *a.Adoption
	}
	adoption.By = by
	a.Adoption = &adoption
	return a.Facts()
}

// Ownership returns how far the agent's file is ours to change.
func (a HostAgent) Ownership() decide.Ownership {
	switch {
	case a.Origin == Installed:
		return decide.Installed
	case a.Origin != HandWritten && a.Origin != GSDCore, a.Target.Borrowed, a.definition != nil:
		return decide.NotEditable
	case a.Adoption == nil:
		return decide.Adoptable
	case a.Adoption.By == entry.ByConfig:
		return decide.Adopted
	case a.Origin == GSDCore:
		return decide.GSDCore
	}
	return decide.Included
}

// blockedBy returns why the host does not run the agent, or the zero value if it does.
func (a HostAgent) blockedBy() decide.Cause {
	switch {
	case errors.Is(a.Problem, ErrMissing):
		return decide.Cause{Kind: decide.FileMissing, Detail: a.Problem.Error()}
	case a.Problem != nil:
		return decide.Cause{Kind: decide.FileBroken, Detail: a.Problem.Error()}
	case a.Rejection != "":
		return decide.Cause{Kind: decide.FileRejected, Detail: a.Rejection}
	case a.Distrust != "":
		return decide.Cause{Kind: decide.Untrusted, Detail: a.Distrust}
	case a.ShadowedBy == nil:
		return decide.Cause{}
	case a.ShadowedBy.definition != nil:
		return decide.Cause{Kind: decide.HostSetting, Source: a.ShadowedBy.definition.Source}
	}
	winner := a.ShadowedBy
	return decide.Cause{Kind: decide.Shadowed, Source: resolver.Source{File: winner.Path}, Detail: string(winner.Origin)}
}
