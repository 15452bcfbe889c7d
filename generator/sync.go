package generator

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gsd-install/generator/decide"
	"gsd-install/generator/entry"
	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
	"gsd-install/internal/glob"
	"gsd-install/resolver"
)

// SyncOptions say which agents a Sync covers, and how.
type SyncOptions struct {
	// Include has globs of names or files. Each hand-written agent that one matches is adopted.
	Include []string
	// NoDefaults keeps the built-in rules from the agents that do not take them yet: those that Include adopts, and those
	// of gsd-core's that have not been synced.
	NoDefaults bool
	// OnlyHandWritten lists targets' folders in which installed and gsd-core agents are left as they are.
	OnlyHandWritten []string
	// IsCarriedByLive, if it is not nil, reports whether live gives an agent what its file cannot be given.
	IsCarriedByLive func(inventory.HostAgent) bool
	// Writer applies to the agents whose names start with "gsd-".
	Writer decide.Writer
}

// adopterFor returns what adopts the agent in this sync, or "" if nothing does.
func (o SyncOptions) adopterFor(d decide.Decider, agent inventory.HostAgent) entry.Adopter {
	isIncluded := slices.ContainsFunc(o.Include, agent.Matches)
	switch {
	case o.NoDefaults && (isIncluded || agent.Origin == inventory.GSDCore):
		return entry.ByConfig
	case agent.Origin == inventory.GSDCore:
		return entry.ByGSDCore
	case isIncluded:
		return entry.ByInclude
	case agent.Ownership() != decide.Adoptable, o.Writer == decide.GSDCoreSync:
		return ""
	case agent.Problem == nil && agent.Rejection == "" && d.IsNamed(agent.Facts()):
		return entry.ByConfig
	}
	return ""
}

// Sync returns a job that updates the effort and the chosen model of installed, adopted and gsd-core agents to match
// the config, and changes nothing else in their files. The job also adopts each hand-written agent that the config or
// the options name. It does not read templates.
func Sync(disk store.Disk, config *resolver.Config, targets []inventory.Target, options SyncOptions) (Job, error) {
	if err := CheckGlobs("--include", options.Include); err != nil {
		return Job{}, err
	}
	covered := make([][]inventory.HostAgent, len(targets))
	job := Job{disk: disk, targets: targets}
	job.planFolder = func(i int, p *FolderPlan) (err error) {
		covered[i], err = p.planSync(config, options)
		return err
	}
	job.report = func(plan *Plan) {
		all := slices.Concat(covered...)
		for _, agent := range all {
			plan.Agents = append(plan.Agents, agent.Spec)
		}
		if len(all) == 0 {
			return
		}
		for _, pattern := range options.Include {
			if !slices.ContainsFunc(all, func(agent inventory.HostAgent) bool { return agent.Matches(pattern) }) {
				plan.warn(fmt.Sprintf("--include %q matches no agent file", pattern))
			}
		}
	}
	return job, nil
}

// planSync plans a Sync of the folder, and returns the agents that it covers.
func (p *FolderPlan) planSync(config *resolver.Config, options SyncOptions) ([]inventory.HostAgent, error) {
	agents, err := p.folder.readAllAgents()
	if err != nil {
		return nil, err
	}
	onlyHandWritten := slices.Contains(options.OnlyHandWritten, p.Dir)
	covered := agents[:0]
	d := p.folder.Decider(config)
	for _, agent := range agents {
		d.Writer = decide.Sync
		if strings.HasPrefix(agent.Name, "gsd-") {
			d.Writer = options.Writer
		}
		adopter := options.adopterFor(d, agent)
		if !agent.IsManaged() && adopter == "" || onlyHandWritten && agent.Origin != inventory.HandWritten {
			continue
		}
		covered = append(covered, agent)
		if !isLeftToLive(agent, options.IsCarriedByLive) {
			p.addSync(d, agent, adopter, decide.File{})
		}
	}
	return covered, p.addEffortSettings()
}

// isLeftToLive reports whether the agent's file is a link, which is never written, and live makes up for that.
func isLeftToLive(agent inventory.HostAgent, isCarriedByLive func(inventory.HostAgent) bool) bool {
	return agent.FileState.BlockedBy == store.IsLink && isCarriedByLive != nil && isCarriedByLive(agent)
}

// addSync plans to update the effort and the chosen model of one agent.
func (p *FolderPlan) addSync(
	d decide.Decider, agent inventory.HostAgent, adopter entry.Adopter, occasion decide.Occasion,
) {
	if errors.Is(agent.Problem, inventory.ErrMissing) {
		p.Notes.Add(agent.Spec.Name, "the file "+inventory.ErrMissing.Error())
		return
	}
	facts := p.folder.factsOf(agent, adopter)
	decision := d.Decide(facts, occasion)
	wanted := decision.Effort.Wanted
	p.noteProjectConfig(d, facts)
	if !decision.Effort.KeepsOriginal {
		p.addSyncNotes(d, agent, wanted)
	}
	isFromHome := d.Config.IsFromHome(decision.Effort.Source) || d.Config.IsFromHome(decision.Model.Source)
	if p.IsLocal() && isFromHome {
		p.Notes.Add(agent.Spec.Name, "your home config shapes this file of the project's, and CI will not have that config")
	}
	if agent.Entry == nil {
		p.addAdoption(agent, adopter, decision)
		return
	}
	edit, planned := agent.Entry.PlanKeys(p.Host, fileOf(agent), wanted.Written, decision.Model.Wanted)
	if agent.Problem == nil && edit.Action != entry.Conflict {
		planned.Displaced = decision.Displaced
		p.next.Agents[agent.Relative] = planned
	}
	p.Steps = append(p.Steps, keyEditStep(agent, edit, string(wanted.Written), decision.Model.Written))
}

// CheckGlobs returns an error if one of the patterns is not a valid glob. The error names the flag that supplied it.
func CheckGlobs(flag string, patterns []string) error {
	for _, pattern := range patterns {
		if !glob.Valid(filepath.ToSlash(pattern)) {
			return fmt.Errorf("%s %q is not a valid glob; close its [ or escape it as \\[", flag, pattern)
		}
	}
	return nil
}

// addSyncNotes adds notes about how the effort was fitted to the host, about a header that the host may not load, and
// about settings that a sync does not apply.
func (p *FolderPlan) addSyncNotes(d decide.Decider, agent inventory.HostAgent, fit host.Fit) {
	note := func(messages ...string) { p.Notes.Add(agent.Spec.Name, messages...) }
	note(fit.Notes()...)
	if agent.File.Fault != nil {
		note("the header is not plain YAML from its first line, so the host may not load the agent; " +
			"verify shows whether it does")
	}
	setup := d.Decide(agent.Facts(), decide.NewFile{}).Setup
	if ours := agent.Entry; ours != nil {
		if setup.Pin != ours.Pin || setup.Fast != ours.Fast {
			note("the model that the config writes into it, or its fast mode, has changed too, and only install applies that")
		}
		return
	}
	hasUnappliedPin := setup.Chosen == "" && setup.Pin != "" && setup.Pin != agent.File.Model
	if hasUnappliedPin || setup.Fast {
		note("the config's model or fast mode is not applied, because it is someone else's file; `set --model` reaches that")
	}
}
