package generator

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"gsd-install/generator/internal/entry"
	"gsd-install/generator/internal/inventory"
	"gsd-install/hosts"
	"gsd-install/resolver"
	"gsd-install/resolver/glob"
)

// Sync brings the effort and the chosen model of installed, gsd-core's and adopted agents in line with the config, and
// changes no other byte. It adopts the hand-written agents whose name or file fits a glob in include. It needs no
// templates.
func Sync(disk Disk, config *resolver.Config, targets []Target, include []string) (Job, error) {
	if err := CheckGlobs("--include", include); err != nil {
		return Job{}, err
	}
	adopter := func(agent Installed) entry.Adopter {
		if slices.ContainsFunc(include, agent.Fits) {
			return entry.ByInclude
		}
		return ""
	}
	covers := func(_ int, _ *resolver.Config, agent Installed) bool {
		return agent.IsManaged() || adopter(agent) != ""
	}
	job, covered := syncJob(disk, config, targets, covers, adopter)
	job.report = func(plan *Plan) {
		all := slices.Concat(covered...)
		for _, agent := range all {
			plan.Agents = append(plan.Agents, agent.Agent)
		}
		plan.warn(config.UnmatchedOverrides(plan.Agents)...)
		for _, pattern := range include {
			if len(all) > 0 && !slices.ContainsFunc(all, func(agent Installed) bool { return agent.Fits(pattern) }) {
				plan.warn(fmt.Sprintf("--include %q matches no agent file", pattern))
			}
		}
	}
	return job, nil
}

// A Coverage says whether a sync covers an agent of the target with this index, whose files follow the policy.
type Coverage func(target int, policy *resolver.Config, agent Installed) bool

// SyncSome is Sync for a caller that chooses the agents itself. A hand-written one stays adopted for as long as the
// config speaks of it.
func SyncSome(disk Disk, config *resolver.Config, targets []Target, covers Coverage) Job {
	job, _ := syncJob(disk, config, targets, covers, func(Installed) entry.Adopter { return entry.ByConfig })
	return job
}

// syncJob also gives, once the job has been planned, the agents that it covered in each target. adopter says what
// adopts an agent that is covered, if anything does.
func syncJob(
	disk Disk, config *resolver.Config, targets []Target, covers Coverage, adopter func(Installed) entry.Adopter,
) (Job, [][]Installed) {
	covered := make([][]Installed, len(targets))
	return Job{disk: disk, targets: targets, planFolder: func(i int, p *FolderPlan) error {
		agents, err := p.folder.survey()
		if err != nil {
			return err
		}
		d := p.folder.decider(config)
		covered[i] = slices.DeleteFunc(agents, func(agent Installed) bool { return !covers(i, d.config(), agent) })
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

func (p *FolderPlan) addSync(d decider, agent Installed, adopter entry.Adopter) {
	ours := inventory.RecordOf(agent).Ours
	switch {
	case errors.Is(agent.Problem, ErrMissing):
		p.Notes.Add(agent.Agent.Name, "the file "+ErrMissing.Error())
		return
	case ours == nil:
		p.addAdoption(d, agent, adopter)
		return
	}
	decision := d.file(agent, "")
	wanted := decision.Effort.Wanted
	p.noteSyncOf(d, agent, wanted)
	edit, planned := ours.PlanKeys(p.Host, fileOf(agent), wanted.Written, decision.Model.Wanted)
	if agent.Problem == nil {
		p.next.Agents[agent.Relative] = planned
	}
	p.Steps = append(p.Steps, stepFor(agent, edit, string(wanted.Written), decision.Model.Written))
}

func (p *FolderPlan) noteSyncOf(d decider, agent Installed, fit hosts.Fit) {
	note := func(messages ...string) { p.Notes.Add(agent.Agent.Name, messages...) }
	note(fit.Notes()...)
	if agent.File.Fault != nil {
		note("the header is not plain YAML from its first line, so the host may not load the agent; " +
			"verify shows whether it does")
	}
	setup, ours := d.newFile(agent.Agent).Setup, inventory.RecordOf(agent).Ours
	switch {
	case ours != nil && (setup.Pin != ours.Pin || setup.Fast != ours.Fast):
		note("the model that the config writes into it, or its fast mode, has changed too, and only install applies that")
	case ours == nil && (setup.Chosen == "" && setup.Pin != "" && setup.Pin != agent.File.Model || setup.Fast):
		note("the config's model or fast mode is not applied, because it is someone else's file; `set --model` reaches that")
	}
}
