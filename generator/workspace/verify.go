package workspace

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"gsd-install/generator"
	"gsd-install/generator/internal/inventory"
	"gsd-install/hosts"
	"gsd-install/hosts/jsonedit"
	"gsd-install/hosts/probe"
	"gsd-install/internal/decide"
	"gsd-install/internal/hostdef"
	"gsd-install/internal/sieve"
	"gsd-install/resolver"
)

// Programs are the hosts' programs that the user has named, by their absolute paths.
type Programs map[resolver.Runtime]string

// Find gives the named program, or else the one on PATH.
func (p Programs) Find(host *hosts.Host) (string, error) {
	path, err := exec.LookPath(cmp.Or(p[host.ID], host.Program))
	if err != nil {
		return "", fmt.Errorf("%s was not found (%w); install it, or pass --bin %s=PATH", host.Title, err, host.ID)
	}
	return path, nil
}

// ProbeJobs gives a job for each of the targets that has an agent to prove: the named ones, or else those that
// effort-sync covers and those that live gives a level.
func (w *Workspace) ProbeJobs(names, include []string, programs Programs) ([]probe.Job, []generator.Target, error) {
	targets, err := w.targetsFor(names, include)
	if err != nil {
		return nil, nil, err
	}
	covered, err := w.covered(targets, names, include)
	if err != nil {
		return nil, nil, err
	}
	for _, name := range names {
		if !slices.ContainsFunc(slices.Concat(covered...), func(agent Agent) bool { return agent.IsNamed(name) }) {
			return nil, nil, w.noSuchAgent(name, hostsOf(targets))
		}
	}
	var jobs []probe.Job
	var probed []generator.Target
	for i, target := range targets {
		p := w.prober(target)
		if len(names) == 0 && isFirstOfItsHost(targets, i) && p.probesLive() {
			covered[i] = append(covered[i], p.reachedOnlyByLive()...)
		}
		if len(covered[i]) == 0 {
			if len(names) == 0 && len(w.options.Hosts) > 0 && len(targets) == len(w.options.Hosts) {
				return nil, nil, nothingInstalled([]generator.Target{target})
			}
			continue
		}
		job := p.probeJob(covered[i])
		job.Program, job.Missing = programs.Find(target.Host)
		jobs = append(jobs, job)
		probed = append(probed, target)
	}
	if len(jobs) == 0 {
		return nil, nil, nothingInstalled(targets)
	}
	return jobs, probed, nil
}

// A prober makes the job for one target.
type prober struct {
	judge
	*Workspace
}

// prober takes a hook that awaits the user's trust for trusted, as it is in the throwaway home.
func (w *Workspace) prober(target generator.Target) prober {
	j := w.judgeOf(w.snapshot(target.Host).With(target))
	if j.Live.Hindrance == inventory.AwaitsTrust {
		j = j.asIfLive()
	}
	return prober{j, w}
}

func (p prober) probesLive() bool { return p.setUp.Live == decide.LiveLoads }

func (p prober) reachedOnlyByLive() []Agent {
	return slices.DeleteFunc(p.All(), func(agent Agent) bool {
		isStageable := agent.Origin == generator.BuiltIn && agent.Name != "fork" || canBeAdopted(agent) && !agent.Adopted
		return !isStageable || !p.outcome(agent).ByLive
	})
}

func (p prober) probeJob(agents []Agent) probe.Job {
	job := probe.Job{Host: p.Host, HostFiles: map[string]string{}, Live: p.probesLive()}
	// All that a host needs to start: npm's launchers look for node on PATH.
	for _, name := range []string{"PATH", "PATHEXT", "SystemRoot", "ComSpec"} {
		if value := p.Getenv(name); value != "" {
			job.SystemEnv = append(job.SystemEnv, name+"="+value)
		}
	}
	var files []generator.Installed
	for _, agent := range agents {
		o := p.probedOutcome(agent)
		job.Agents = append(job.Agents, p.probeAgent(o))
		files = append(files, o.Installed)
	}
	if p.Host.Carrier.Channel == hosts.InSettings {
		job.HostFiles[p.Host.Carrier.SettingsFile] = p.probeSettings(agents[0].Target)
	}
	if job.Live {
		p.stageLive(&job, files)
	}
	return job
}

// probedOutcome lets a hidden agent be proven by its rival, if that runs at the wanted level.
func (p prober) probedOutcome(agent Agent) Outcome {
	o := p.outcome(inventory.Trusted(agent)) // it gets a warning, since a CI runner never trusts a project
	if o.State == Hidden {
		if rival := p.outcome(*inventory.RivalOf(agent)); rival.Effort == o.Wanted.Level {
			return rival
		}
	}
	return o
}

func (p prober) probeAgent(o Outcome) probe.Agent {
	agent := probe.Agent{
		Name:      o.Name,
		Path:      cmp.Or(o.Path, "the built-in agent "+o.Name),
		File:      o.File,
		Want:      o.Wanted,
		Relative:  o.Relative,
		Plugin:    inventory.PluginOf(o.Agent),
		HasNoFile: o.Origin == generator.BuiltIn,
		Live:      o.ByLive,
		Problem:   o.Problem,
	}
	if own := resolver.Effort(o.File.Effort); o.Wanted.Level == "" {
		agent.Want = hosts.Fit{Level: cmp.Or(own, resolver.Inherit), Written: own}
		if own != "" && o.Effort != own {
			agent.Want.Loss = o.Source.String()
		}
	}
	switch {
	case o.State == Overridden || o.State == Hidden:
		agent.Overridden = o.Cause()
	case o.State == NeedsLive:
		agent.Remedy = cmp.Or(obstacleOf(p.Live), "run live on")
	case o.State == NotApplied:
		agent.Want.Loss = cmp.Or(agent.Want.Loss, o.Source.String())
	case o.State == Stale && !o.IsManaged():
		agent.Remedy = "run effort-sync with --include"
	}
	if inventory.IsRole(o.Agent) {
		agent.Problem = errors.New("the agent is defined in the host's settings, which verify never copies")
	}
	if agent.Problem == nil && !agent.HasNoFile {
		agent.Content, agent.Problem = p.Disk.ReadFile(o.Path)
	}
	if inventory.Facts(o.Agent).Lender != "" && agent.Problem == nil {
		agent.Content, agent.Problem = p.Host.SetEffort(agent.Content, resolver.Effort(o.File.Effort))
	}
	return agent
}

// probeSettings takes nothing of the user's settings but each agent's level.
func (p prober) probeSettings(target generator.Target) string {
	carrier := p.Host.Carrier
	key := strings.Split(carrier.Key, ".")
	var items []json.RawMessage
	path := filepath.Join(cmp.Or(target.Dir, p.Surroundings.GlobalDir), carrier.SettingsFile)
	if theirs, err := jsonedit.Parse(string(p.readFile(path))); err == nil {
		for name, level := range p.Host.SettingsLevels(theirs.Items(key)) {
			if sieve.IsName(name) && level.Rank() >= 0 {
				items = append(items, p.Host.SettingsItems(name, level)...)
			}
		}
	}
	return withItems(p.Host.Probe.Settings, key, items)
}

// withItems adds items to a list in JSON of our own.
func withItems(content string, key []string, items []json.RawMessage) string {
	document, err := jsonedit.Parse(content)
	if err == nil {
		err = document.Exchange(key, nil, items)
	}
	if err != nil {
		panic("workspace: adding to JSON of our own: " + err.Error())
	}
	return document.String()
}

// stageLive copies the extension, the config in force, and what the manifests know of the agents.
func (p prober) stageLive(job *probe.Job, agents []generator.Installed) {
	if p.Live.Hindrance == inventory.AwaitsTrust {
		p.warn(p.Host.Title + ": verified as if the hook were trusted, but " + obstacleOf(p.Live))
	}
	extension := hostdef.PartsOf(p.Host).Live.Extension(p.Live.Program)
	maps.Copy(job.HostFiles, extension.Files)
	for _, list := range extension.Lists {
		job.HostFiles[list.File] = withItems("", strings.Split(list.Key, "."), list.Items)
	}
	maps.Copy(job.HostFiles, inventory.Manifests(p.Host, agents))
	job.HomeFiles = map[string]string{homeConfig: string(p.inputs.Home.Data)}
	job.WorkFiles = map[string]string{}
	if p.inputs.Project.Path != "" {
		job.WorkFiles[projectConfig] = string(p.inputs.Project.Data)
	}
	if p.inputs.Personal.Data != nil {
		job.WorkFiles[personalConfig] = string(p.inputs.Personal.Data)
	}
}
