package generator

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"gsd-install/generator/decide"
	"gsd-install/generator/entry"
	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
	"gsd-install/internal/glob"
	"gsd-install/resolver"
)

// Sync returns a job that updates the effort and the chosen model of installed, adopted and gsd-core agents to match
// the config, and changes nothing else in their files. The job also adopts each hand-written agent whose name or file
// matches a glob in include. It does not read templates.
func Sync(disk store.Disk, config *resolver.Config, targets []inventory.Target, include []string) (Job, error) {
	if err := CheckGlobs("--include", include); err != nil {
		return Job{}, err
	}
	adopter := func(agent inventory.HostAgent) entry.Adopter {
		if slices.ContainsFunc(include, agent.Matches) {
			return entry.ByInclude
		}
		return ""
	}
	covers := func(_ int, agent inventory.HostAgent) bool {
		return agent.IsManaged() || adopter(agent) != ""
	}
	job, covered := syncJob(disk, config, targets, covers, adopter)
	job.report = func(plan *Plan) {
		all := slices.Concat(covered...)
		for _, agent := range all {
			plan.Agents = append(plan.Agents, agent.Spec)
		}
		if len(all) == 0 {
			return
		}
		for _, pattern := range include {
			if !slices.ContainsFunc(all, func(agent inventory.HostAgent) bool { return agent.Matches(pattern) }) {
				plan.warn(fmt.Sprintf("--include %q matches no agent file", pattern))
			}
		}
	}
	return job, nil
}

// A Coverage reports whether a sync should include an agent of the target with this index.
type Coverage func(target int, agent inventory.HostAgent) bool

// SyncSome is like Sync, but covers chooses the agents. A hand-written agent that it adopts stays adopted for as long
// as the config sets its effort or model.
func SyncSome(disk store.Disk, config *resolver.Config, targets []inventory.Target, covers Coverage) Job {
	job, _ := syncJob(disk, config, targets, covers, func(inventory.HostAgent) entry.Adopter { return entry.ByConfig })
	return job
}

// syncJob returns a job that syncs the agents that covers accepts. It also returns a slice in which planning the job
// stores those agents, for each target. adopter returns what adopts an agent, or "" if this command does not adopt it.
func syncJob(
	disk store.Disk,
	config *resolver.Config,
	targets []inventory.Target,
	covers Coverage,
	adopter func(inventory.HostAgent) entry.Adopter,
) (Job, [][]inventory.HostAgent) {
	covered := make([][]inventory.HostAgent, len(targets))
	planFolder := func(i int, p *FolderPlan) error {
		agents, err := p.folder.readAllAgents()
		if err != nil {
			return err
		}
		d := p.folder.Decider(config)
		covered[i] = slices.DeleteFunc(agents, func(agent inventory.HostAgent) bool { return !covers(i, agent) })
		for _, agent := range covered[i] {
			p.addSync(d, agent, adopter(agent))
		}
		return p.addEffortSettings()
	}
	return Job{disk: disk, targets: targets, planFolder: planFolder}, covered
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

// addSync plans to update the effort and the chosen model of one agent.
func (p *FolderPlan) addSync(d decide.Decider, agent inventory.HostAgent, adopter entry.Adopter) {
	ours := agent.Entry
	switch {
	case errors.Is(agent.Problem, inventory.ErrMissing):
		p.Notes.Add(agent.Spec.Name, "the file "+inventory.ErrMissing.Error())
		return
	case ours == nil:
		p.addAdoption(d, agent, adopter)
		return
	}
	decision := d.Decide(agent.Facts(), decide.File{})
	wanted := decision.Effort.Wanted
	p.addSyncNotes(d, agent, wanted)
	edit, planned := ours.PlanKeys(p.Host, fileOf(agent), wanted.Written, decision.Model.Wanted)
	if agent.Problem == nil {
		p.next.Agents[agent.Relative] = planned
	}
	p.Steps = append(p.Steps, keyEditStep(agent, edit, string(wanted.Written), decision.Model.Written))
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
