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

// Sync brings the effort and the chosen model of installed, gsd-core's and adopted agents in line with the config, and
// changes no other byte. It adopts the hand-written agents whose name or file fits a glob in include. It needs no
// templates.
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
		for _, pattern := range include {
			if len(all) > 0 &&
				!slices.ContainsFunc(all, func(agent inventory.HostAgent) bool { return agent.Matches(pattern) }) {
				plan.warn(fmt.Sprintf("--include %q matches no agent file", pattern))
			}
		}
	}
	return job, nil
}

// A Coverage says whether a sync covers an agent of the target with this index.
type Coverage func(target int, agent inventory.HostAgent) bool

// SyncSome is Sync for a caller that chooses the agents itself. A hand-written one stays adopted for as long as the
// config speaks of it.
func SyncSome(disk store.Disk, config *resolver.Config, targets []inventory.Target, covers Coverage) Job {
	job, _ := syncJob(disk, config, targets, covers, func(inventory.HostAgent) entry.Adopter { return entry.ByConfig })
	return job
}

// syncJob also gives, once the job has been planned, the agents that it covered in each target. adopter says what
// adopts an agent that is covered, if anything does.
func syncJob(
	disk store.Disk,
	config *resolver.Config,
	targets []inventory.Target,
	covers Coverage,
	adopter func(inventory.HostAgent) entry.Adopter,
) (Job, [][]inventory.HostAgent) {
	covered := make([][]inventory.HostAgent, len(targets))
	return Job{disk: disk, targets: targets, planFolder: func(i int, p *FolderPlan) error {
		agents, err := p.folder.survey()
		if err != nil {
			return err
		}
		d := p.folder.Decider(config)
		covered[i] = slices.DeleteFunc(agents, func(agent inventory.HostAgent) bool { return !covers(i, agent) })
		for _, agent := range covered[i] {
			p.addSync(d, agent, adopter(agent))
		}
		return p.addEffortSettings()
	}}, covered
}

// CheckGlobs refuses a malformed glob that a flag was given.
func CheckGlobs(flag string, patterns []string) error {
	for _, pattern := range patterns {
		if !glob.Valid(filepath.ToSlash(pattern)) {
			return fmt.Errorf("%s %q is not a valid glob; close its [ or escape it as \\[", flag, pattern)
		}
	}
	return nil
}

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
	p.noteSyncOf(d, agent, wanted)
	edit, planned := ours.PlanKeys(p.Host, fileOf(agent), wanted.Written, decision.Model.Wanted)
	if agent.Problem == nil {
		p.next.Agents[agent.Relative] = planned
	}
	p.Steps = append(p.Steps, stepFor(agent, edit, string(wanted.Written), decision.Model.Written))
}

func (p *FolderPlan) noteSyncOf(d decide.Decider, agent inventory.HostAgent, fit host.Fit) {
	note := func(messages ...string) { p.Notes.Add(agent.Spec.Name, messages...) }
	note(fit.Notes()...)
	if agent.File.Fault != nil {
		note("the header is not plain YAML from its first line, so the host may not load the agent; " +
			"verify shows whether it does")
	}
	setup, ours := d.Decide(agent.Facts(), decide.NewFile{}).Setup, agent.Entry
	switch {
	case ours != nil && (setup.Pin != ours.Pin || setup.Fast != ours.Fast):
		note("the model that the config writes into it, or its fast mode, has changed too, and only install applies that")
	case ours == nil && (setup.Chosen == "" && setup.Pin != "" && setup.Pin != agent.File.Model || setup.Fast):
		note("the config's model or fast mode is not applied, because it is someone else's file; `set --model` reaches that")
	}
}
