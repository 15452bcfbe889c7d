package generator

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"gsd-install/hosts"
	"gsd-install/resolver"
)

// Sync brings the effort key of installed files in line with the config, and
// changes no other byte. It covers what Survey reads, and needs no templates.
func Sync(disk Disk, config *resolver.Config, targets []Target, include []string) (Job, error) {
	for _, glob := range include {
		if _, err := path.Match(glob, ""); err != nil {
			return Job{}, fmt.Errorf("--include %q is not a valid glob; close its [ or escape it as \\[", glob)
		}
	}
	return Job{disk: disk, targets: targets, plan: func(folders []*folder) (Plan, error) {
		surveys := make([][]Installed, len(folders))
		plan, err := planEach(Plan{}, folders, func(i int, f *folder) (_ *FolderPlan, err error) {
			if surveys[i], err = f.survey(include); err != nil {
				return nil, err
			}
			return f.planSync(config, surveys[i]), nil
		})
		covered := slices.Concat(surveys...)
		agents := make([]resolver.Agent, len(covered))
		for i := range covered {
			agents[i] = covered[i].Agent
		}
		plan.warn(config.UnmatchedOverrides(agents)...)
		for _, glob := range include {
			if len(covered) > 0 && !slices.ContainsFunc(covered, func(i Installed) bool { return i.fits(glob) }) {
				plan.warn(fmt.Sprintf("--include %q matches no agent file", glob))
			}
		}
		return plan, err
	}}, nil
}

func (f *folder) planSync(config *resolver.Config, covered []Installed) *FolderPlan {
	p := &FolderPlan{Target: f.Target, folder: f}
	next := f.manifest.clone()
	for _, agent := range covered {
		if errors.Is(agent.Problem, ErrMissing) {
			p.Notes.Add(agent.Agent.Name, "the file "+ErrMissing.Error())
			continue
		}
		// The ladder is that of the model in the file, since that is what the host will run.
		fit := f.Host.Fit(config, config.Effort(agent.Agent).Value, agent.File.Model)
		step := f.syncStep(agent, fit.Written)
		p.Notes.Add(agent.Agent.Name, fit.Notes()...)
		if agent.File.Fault != nil {
			p.Notes.Add(agent.Agent.Name, "the header is not plain YAML from its first line, so the host may not load the agent; verify shows whether it does")
		}
		if e := agent.entry; e != nil {
			if setup := f.Host.Setup(config, agent.Agent); setup.Pin != e.Pin || setup.Fast != e.Fast {
				p.Notes.Add(agent.Agent.Name, "the model pin or fast mode has changed too, and only install applies that")
			}
			if step.Action != Conflict && f.differsOnlyInEffort(agent) {
				e.SHA256, e.Effort, step.precious = hash(step.content.String()), fit.Written, false
				next.Files[keyOf(step.File)] = *e
			}
		}
		p.Steps = append(p.Steps, step)
	}
	if next.Format != 0 {
		p.manifest = next.encode()
	}
	return p
}

func (f *folder) syncStep(agent Installed, want resolver.Effort) Step {
	step := Step{
		Agent: agent.Agent.Name, File: filepath.Base(agent.Path), Action: Unchanged, From: agent.File.Effort, To: string(want),
		found: agent.found, content: hosts.Text{agent.Content}, precious: true,
	}
	err := agent.Problem
	switch {
	case err != nil:
	case agent.File.Effort == string(want) && agent.File.HasEffort == (want != ""):
		return step
	case agent.found.obstacle != "":
		err = fmt.Errorf("%s, which is never replaced; set the effort in the file that it points to", agent.found.obstacle)
	default:
		step.Action = Update
		step.content[0], err = f.Host.SetEffort(agent.Content, want)
	}
	if err != nil {
		problem := locate("", err)
		step.Action, step.Reason, step.Line, step.content = Conflict, problem.Message, problem.Line, nil
	}
	return step
}

// differsOnlyInEffort says that the file holds nothing of the user's once its
// effort is set. Any other file keeps its old hash, and so stays an edited one.
func (f *folder) differsOnlyInEffort(agent Installed) bool {
	if hash(agent.Content) == agent.entry.SHA256 {
		return true
	}
	restored, err := f.Host.SetEffort(agent.Content, agent.entry.Effort)
	return err == nil && hash(restored) == agent.entry.SHA256
}
