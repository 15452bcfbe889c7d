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
	"gsd-install/hosts"
	"gsd-install/hosts/jsonedit"
	"gsd-install/hosts/live"
	"gsd-install/hosts/probe"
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
		v := w.inventory(target.Host)
		if len(names) == 0 && isFirstOfItsHost(targets, i) && v.probesLive() {
			covered[i] = append(covered[i], v.reachedOnlyByLive()...)
		}
		if len(covered[i]) == 0 {
			if len(names) == 0 && len(w.options.Hosts) > 0 && len(targets) == len(w.options.Hosts) {
				return nil, nil, nothingInstalled([]generator.Target{target})
			}
			continue
		}
		job := v.probeJob(covered[i])
		job.Program, job.Missing = programs.Find(target.Host)
		jobs = append(jobs, job)
		probed = append(probed, target)
	}
	if len(jobs) == 0 {
		return nil, nil, nothingInstalled(targets)
	}
	return jobs, probed, nil
}

// probesLive holds too for a hook that awaits the user's trust, which a probe gives it in the throwaway home.
func (v *inventory) probesLive() bool { return v.live().WillLoad() || v.live().awaitsTrust }

func (v *inventory) reachedOnlyByLive() []Agent {
	return slices.DeleteFunc(v.all(), func(agent Agent) bool {
		isStageable := agent.Origin == generator.BuiltIn && agent.Name != "fork" || agent.canBeAdopted() && !agent.Adopted
		return !isStageable || !v.outcomeUnder(agent, true).ByLive
	})
}

func (v *inventory) probeJob(agents []Agent) probe.Job {
	job := probe.Job{Host: v.host, HostFiles: map[string]string{}, Live: v.probesLive()}
	// All that a host needs to start: npm's launchers look for node on PATH.
	for _, name := range []string{"PATH", "PATHEXT", "SystemRoot", "ComSpec"} {
		if value := v.Getenv(name); value != "" {
			job.SystemEnv = append(job.SystemEnv, name+"="+value)
		}
	}
	var files []generator.Installed
	for _, agent := range agents {
		o := v.probedOutcome(agent, job.Live)
		job.Agents = append(job.Agents, v.probeAgent(o))
		files = append(files, o.Installed)
	}
	if v.host.Carrier.Channel == hosts.InSettings {
		job.HostFiles[v.host.Carrier.SettingsFile] = v.probeSettings(agents[0].Target)
	}
	if job.Live {
		v.stageLive(&job, files)
	}
	return job
}

// probedOutcome lets a hidden agent be proven by its rival, if that runs at the wanted level.
func (v *inventory) probedOutcome(agent Agent, isLive bool) Outcome {
	agent.distrust = "" // it gets a warning, since a CI runner never trusts a project
	o := v.outcomeUnder(agent, isLive)
	if o.State == Hidden {
		if rival := v.outcomeUnder(*agent.rival, isLive); rival.Effort == o.Wanted.Level {
			return rival
		}
	}
	return o
}

func (v *inventory) probeAgent(o Outcome) probe.Agent {
	agent := probe.Agent{
		Name:      o.Name,
		Path:      cmp.Or(o.Path, "the built-in agent "+o.Name),
		File:      o.File,
		Want:      o.Wanted,
		Relative:  o.Relative,
		Plugin:    o.plugin,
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
		agent.Remedy = cmp.Or(v.live().Obstacle, "run live on")
	case o.State == NotApplied:
		agent.Want.Loss = cmp.Or(agent.Want.Loss, o.Source.String())
	case o.State == Stale && !o.IsManaged():
		agent.Remedy = "run effort-sync with --include"
	}
	if o.isRole {
		agent.Problem = errors.New("the agent is defined in the host's settings, which verify never copies")
	}
	if agent.Problem == nil && !agent.HasNoFile {
		agent.Content, agent.Problem = v.Disk.ReadFile(o.Path)
	}
	if o.borrowedFrom != "" && agent.Problem == nil {
		agent.Content, agent.Problem = v.host.SetEffort(agent.Content, resolver.Effort(o.File.Effort))
	}
	return agent
}

// probeSettings copies, of the user's settings, only the list that carries the efforts.
func (v *inventory) probeSettings(target generator.Target) string {
	carrier := v.host.Carrier
	key := strings.Split(carrier.Key, ".")
	var items []json.RawMessage
	path := filepath.Join(cmp.Or(target.Dir, v.surroundings.GlobalDir), carrier.SettingsFile)
	if theirs, err := jsonedit.Parse(string(v.readFile(path))); err == nil {
		items = theirs.Items(key)
	}
	return withItems(v.host.Probe.Settings, key, items)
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
func (v *inventory) stageLive(job *probe.Job, agents []generator.Installed) {
	status := v.live()
	if status.awaitsTrust {
		v.warn(v.host.Title + ": verified as if the hook were trusted, but " + status.Obstacle)
	}
	point, _ := live.PointOf(v.host) // live is on
	extension := point.Extension(status.Program)
	maps.Copy(job.HostFiles, extension.Files)
	for _, list := range extension.Lists {
		job.HostFiles[list.File] = withItems("", strings.Split(list.Key, "."), list.Items)
	}
	maps.Copy(job.HostFiles, generator.Manifests(v.host, agents))
	job.HomeFiles = map[string]string{homeConfig: string(v.inputs.Home.Data)}
	job.WorkFiles = map[string]string{}
	if v.inputs.Project.Path != "" {
		job.WorkFiles[projectConfig] = string(v.inputs.Project.Data)
	}
	if v.inputs.Personal.Data != nil {
		job.WorkFiles[personalConfig] = string(v.inputs.Personal.Data)
	}
}
