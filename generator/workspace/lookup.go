package workspace

import (
	"cmp"
	"fmt"
	"slices"

	"gsd-install/generator"
	"gsd-install/hosts"
	"gsd-install/resolver"
	"gsd-install/templates"
)

func bareAgent(name string) resolver.Agent {
	return resolver.Agent{Name: name, FileName: templates.FileName(name)}
}

// isInScope says that --global and --local leave the agent in.
func (w *Workspace) isInScope(agent Agent) bool {
	return slices.Contains(w.scopes(), ScopeOf(agent.Target))
}

// find gives the agent that the host would run under this name, or else a file of that name that it would not.
func (w *Workspace) find(host *hosts.Host, name string) (Agent, bool) {
	for _, agent := range w.snapshot(host).Named(name) {
		if w.isInScope(agent) {
			return agent, true
		}
	}
	return Agent{}, false
}

// presentHosts gives the named hosts, or else each whose folder exists.
func (w *Workspace) presentHosts() []*hosts.Host {
	if len(w.options.Hosts) > 0 {
		return w.options.Hosts
	}
	return w.everyPresentHost()
}

func (w *Workspace) everyPresentHost() []*hosts.Host {
	if w.options.ConfigDir != "" {
		return w.options.Hosts
	}
	return slices.DeleteFunc(hosts.All(), func(host *hosts.Host) bool {
		global, hasHome := w.usualTarget(host, Global)
		local, hasProject := w.usualTarget(host, Local)
		// Many projects have a .github for other reasons.
		return (!hasHome || !w.Disk.IsDir(global.Dir)) && (!hasProject || !w.Disk.IsDir(local.AgentsDir()))
	})
}

// hostsFrom gives the preferred host, and then the others that are here.
func (w *Workspace) hostsFrom(preferred resolver.Runtime) []*hosts.Host {
	order := []*hosts.Host{hosts.ForRuntime(preferred)}
	if w.options.ConfigDir != "" {
		return order
	}
	isPreferred := func(host *hosts.Host) bool { return host.ID == preferred }
	return append(order, slices.DeleteFunc(slices.Clone(w.presentHosts()), isPreferred)...)
}

// roughNames gives the names that can be had without opening a file.
func (w *Workspace) roughNames(among []*hosts.Host) []string {
	var names []string
	for _, host := range among {
		names = append(names, w.snapshot(host).Stems()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// unmatchedOverrides warns of the per-agent keys that fit no agent at all. It looks no further than it must.
func (w *Workspace) unmatchedOverrides(known []resolver.Agent, among []*hosts.Host) []string {
	if w.Config.MatchesEveryOverride(known) {
		return nil
	}
	known = slices.Clone(known)
	for _, name := range w.roughNames(among) {
		known = append(known, resolver.Agent{Name: name})
	}
	if w.Config.MatchesEveryOverride(known) {
		return nil
	}
	for _, host := range among {
		for _, agent := range w.snapshot(host).Names() {
			known = append(known, agent.Agent)
		}
	}
	return w.Config.UnmatchedOverrides(known)
}

// AgentNames gives every name that a command can be given, sorted.
func (w *Workspace) AgentNames() []string {
	names := resolver.CatalogNames()
	for _, host := range w.presentHosts() {
		for _, agent := range w.snapshot(host).Names() {
			if agent.Origin == generator.OursInstalled {
				agent.Name = agent.Agent.FileName
			}
			names = append(names, agent.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// noSuchAgent is the error for a name that none of the hosts has.
func (w *Workspace) noSuchAgent(name string, among []*hosts.Host) error {
	if miss := w.nearMiss(name, w.hostsToSearch()); miss != nil {
		return miss
	}
	var looked []generator.Target
	for _, host := range among {
		looked = append(looked, w.snapshot(host).Places...)
	}
	hint := cmp.Or(resolver.Suggest(name, w.roughNames(among)), "; `"+w.Advice("list")+"` shows the names")
	return fmt.Errorf("no agent %q is installed in %s%s", name, agentsDirs(looked), hint)
}

func hostsOf(targets []generator.Target) []*hosts.Host {
	var among []*hosts.Host
	for _, target := range targets {
		if !slices.ContainsFunc(among, func(host *hosts.Host) bool { return host.ID == target.Host.ID }) {
			among = append(among, target.Host)
		}
	}
	return among
}
