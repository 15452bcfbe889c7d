package agents

import (
	"cmp"
	"fmt"
	"slices"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/inventory"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/internal/glob"
	"gsd-install/resolver"
)

// Find gives the agent that the host would run under this name, or else a file of that name that it would not.
func Find(ws *workspace.Workspace, h *host.Host, name string) (inventory.HostAgent, bool) {
	for _, agent := range ws.Snapshot(h).Named(name) {
		if ws.InScope(agent.Target) {
			return agent, true
		}
	}
	return inventory.HostAgent{}, false
}

// hostsFrom gives the preferred host, and then the others that are here.
func hostsFrom(ws *workspace.Workspace, preferred resolver.Runtime) []*host.Host {
	order := []*host.Host{hosts.ForRuntime(preferred)}
	if ws.Options.ConfigDir != "" {
		return order
	}
	isPreferred := func(h *host.Host) bool { return h.ID == preferred }
	return append(order, slices.DeleteFunc(slices.Clone(ws.Hosts()), isPreferred)...)
}

// roughNames gives the names that can be had without opening a file.
func roughNames(ws *workspace.Workspace, among []*host.Host) []string {
	var names []string
	for _, h := range among {
		names = append(names, ws.Snapshot(h).Stems()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// UnmatchedOverrides warns of the per-agent keys that fit no agent at all. It looks no further than it must.
func UnmatchedOverrides(ws *workspace.Workspace, known []resolver.Agent, among []*host.Host) []string {
	if ws.Config.MatchesEveryOverride(known) {
		return nil
	}
	known = slices.Clone(known)
	for _, name := range roughNames(ws, among) {
		known = append(known, resolver.Agent{Name: name})
	}
	if ws.Config.MatchesEveryOverride(known) {
		return nil
	}
	for _, h := range among {
		for _, agent := range ws.Snapshot(h).Names() {
			known = append(known, agent.Spec)
		}
	}
	return ws.Config.UnmatchedOverrides(known)
}

// Names gives every name that a command can be given, sorted.
func Names(ws *workspace.Workspace) []string {
	names := resolver.CatalogNames()
	for _, h := range ws.Hosts() {
		for _, agent := range ws.Snapshot(h).Names() {
			if agent.Origin == inventory.Installed {
				agent.Name = agent.Spec.FileName
			}
			names = append(names, agent.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// NotFoundError is the error for a name that none of the hosts has.
func NotFoundError(ws *workspace.Workspace, name string, among []*host.Host) error {
	if miss := nearMiss(ws, name, ws.HostsToSearch()); miss != nil {
		return miss
	}
	var looked []inventory.Target
	for _, h := range among {
		looked = append(looked, ws.Snapshot(h).Places...)
	}
	hint := cmp.Or(resolver.Suggest(name, roughNames(ws, among)), "; `"+ws.Advice("list")+"` shows the names")
	return fmt.Errorf("no agent %q is installed in %s%s", name, workspace.AgentsDirs(looked), hint)
}

func NothingInstalledError(ws *workspace.Workspace, targets []inventory.Target) error {
	return fmt.Errorf(
		"found no agent that you have set or installed in %s; start with `%s`, or name agents with --include",
		workspace.AgentsDirs(targets),
		ws.Advice("set", "AGENT", "LEVEL"),
	)
}

func CheckExists(ws *workspace.Workspace, name string) error {
	if !glob.Valid(name) {
		return fmt.Errorf("%q is not a valid glob; close its [ or escape it as \\[", name)
	}
	names := resolver.CatalogNames()
	if slices.ContainsFunc(names, func(known string) bool { return glob.MatchName(name, known) }) {
		return nil
	}
	for _, h := range ws.HostsToSearch() {
		for _, agent := range ws.Snapshot(h).Names() {
			if MatchesKey(agent.Spec, name) {
				return nil
			}
			names = append(names, agent.Spec.Name)
		}
	}
	hint := cmp.Or(resolver.Suggest(name, names), "; see `"+ws.Advice("list")+"`, or pass --force to set it anyway")
	return cmp.Or(nearMiss(ws, name, ws.HostsToSearch()), fmt.Errorf("no host has an agent %q%s", name, hint))
}

func MatchesKey(agent resolver.Agent, key string) bool {
	return agent.Name == key || agent.Matches(key)
}
