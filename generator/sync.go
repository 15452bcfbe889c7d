package generator

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gsd-install/generator/internal/store"
	"gsd-install/hosts"
	"gsd-install/resolver"
	"gsd-install/resolver/glob"
	"gsd-install/templates"
)

// Sync brings the effort of installed, gsd-core's and adopted agents in line with the config, and changes no other
// byte. It adopts the hand-written agents whose name or file fits a glob in include. It needs no templates.
func Sync(disk Disk, config *resolver.Config, targets []Target, include []string) (Job, error) {
	if err := CheckGlobs("--include", include); err != nil {
		return Job{}, err
	}
	job, covered := syncJob(disk, config, targets, func(_ int, _ *resolver.Config, agent Installed) bool {
		return agent.IsManaged() || slices.ContainsFunc(include, agent.Fits)
	})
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

// SyncSome is Sync for a caller that chooses the agents itself.
func SyncSome(disk Disk, config *resolver.Config, targets []Target, covers Coverage) Job {
	job, _ := syncJob(disk, config, targets, covers)
	return job
}

// syncJob also gives, once the job has been planned, the agents that it covered in each target.
func syncJob(disk Disk, config *resolver.Config, targets []Target, covers Coverage) (Job, [][]Installed) {
	covered := make([][]Installed, len(targets))
	return Job{disk: store.Disk(disk), targets: targets, planFolder: func(i int, p *FolderPlan) error {
		agents, err := p.folder.survey()
		if err != nil {
			return err
		}
		policy := p.folder.policy(config)
		covered[i] = slices.DeleteFunc(agents, func(agent Installed) bool { return !covers(i, policy, agent) })
		for _, agent := range covered[i] {
			p.addSync(policy, agent)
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

func (p *FolderPlan) addSync(config *resolver.Config, agent Installed) {
	switch {
	case agent.Origin == HandWritten:
		p.addAdoption(config, agent)
		return
	case errors.Is(agent.Problem, ErrMissing):
		p.Notes.Add(agent.Agent.Name, "the file "+ErrMissing.Error())
		return
	}
	// The ladder is that of the model in the file, since that is what the host will run.
	fit := p.Host.Fit(config, config.Effort(agent.Agent).Value, agent.File.Model)
	step := p.stepForEffort(agent, fit.Written)
	p.noteSyncOf(config, agent, fit)
	if agent.Origin == OursInstalled && step.Action != Conflict && p.differsOnlyInEffort(agent) {
		entry := agent.entry
		synced, _ := p.Host.SetEffort(agent.Content, fit.Written) // the step has made this edit
		entry.SHA256 = store.Hash([]byte(synced))
		entry.Effort = fit.Written
		p.next.Files[agent.Relative] = entry
		if step.change != nil {
			step.change.Precious = false
		}
	}
	p.Steps = append(p.Steps, step)
}

func (p *FolderPlan) noteSyncOf(config *resolver.Config, agent Installed, fit hosts.Fit) {
	note := func(messages ...string) { p.Notes.Add(agent.Agent.Name, messages...) }
	note(fit.Notes()...)
	if agent.File.Fault != nil {
		note("the header is not plain YAML from its first line, so the host may not load the agent; " +
			"verify shows whether it does")
	}
	setup := p.Host.Setup(config, agent.Agent)
	switch {
	case agent.Origin == OursInstalled && (setup.Pin != agent.entry.Pin || setup.Fast != agent.entry.Fast):
		note("the model pin or fast mode has changed too, and only install applies that")
	case agent.Origin != OursInstalled && (setup.Pin != "" && setup.Pin != agent.File.Model || setup.Fast):
		note("the model pin or fast mode is not applied, because only the effort is set in someone else's file")
	}
}

func (p *FolderPlan) stepForEffort(agent Installed, level resolver.Effort) Step {
	step := agentStep(agent.Relative, agent.Agent.Name, agent.Name)
	step.IsTwin = agent.IsTwin()
	step.From = agent.File.Effort
	step.To = string(level)
	hasIt := agent.File.Effort == string(level) && agent.File.HasEffort == (level != "")
	if agent.Problem == nil && (hasIt || p.Host.Carrier.Channel != hosts.InFile) {
		return step
	}
	edited, err := p.Host.SetEffort(agent.Content, level)
	step.rewrite(agent, edited, err)
	return step
}

// rewrite makes the step write an edit of the agent's file, or a conflict if the edit failed or cannot be written.
func (s *Step) rewrite(agent Installed, edited string, err error) {
	if agent.found.Obstacle != "" {
		err = fmt.Errorf("%s, which is never replaced; set the effort in the file that it points to", agent.found.Obstacle)
	}
	if err = cmp.Or(agent.Problem, err); err == nil {
		s.write(agent.found, edited)
		return
	}
	problem, ok := errors.AsType[templates.Problem](err)
	if !ok {
		problem.Message = err.Error()
	}
	s.leave(Conflict, problem.Message)
	s.Line = problem.Line
}

// differsOnlyInEffort says that the file holds nothing of the user's once its
// effort is set. Any other file keeps its old hash, and so stays an edited one.
func (p *FolderPlan) differsOnlyInEffort(agent Installed) bool {
	if agent.isUnedited {
		return true
	}
	restored, err := p.Host.SetEffort(agent.Content, agent.entry.Effort)
	return err == nil && store.Hash([]byte(restored)) == agent.entry.SHA256
}
