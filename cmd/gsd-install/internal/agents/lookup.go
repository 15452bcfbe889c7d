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

// Find returns the agent that the host would run under this name. If there is none, it returns a file of that name that
// the host does not load. It looks only in the scopes that the options allow, and reports whether it found either.
func Find(ws *workspace.Workspace, h *host.Host, name string) (inventory.HostAgent, bool) {
	for _, agent := range ws.Snapshot(h).Named(name) {
		if ws.InScope(agent.Target) {
			return agent, true
		}
	}
	return inventory.HostAgent{}, false
}

// searchOrder returns the preferred host, and then the workspace's other hosts. It returns only the preferred host
// under --config-dir, which names the folder of a single host.
func searchOrder(ws *workspace.Workspace, preferred resolver.Runtime) []*host.Host {
	order := []*host.Host{hosts.ForRuntime(preferred)}
	if ws.Options.ConfigDir != "" {
		return order
	}
	isPreferred := func(h *host.Host) bool { return h.ID == preferred }
	return append(order, slices.DeleteFunc(slices.Clone(ws.Hosts()), isPreferred)...)
}

// namesFromListings returns, sorted, the names of the built-in agents and of the agent files without their suffixes.
// It opens no file, so it misses an agent whose name differs from that of its file.
func namesFromListings(ws *workspace.Workspace, among []*host.Host) []string {
	var names []string
	for _, h := range among {
		names = append(names, ws.Snapshot(h).Stems()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// UnmatchedOverrides returns a warning for each per-agent key in the config that matches no agent of these hosts.
// To keep a query fast, it tries the known agents first and then the names of the files, and opens files only if a key
// is still unmatched.
func UnmatchedOverrides(ws *workspace.Workspace, known []resolver.Agent, among []*host.Host) []string {
	if ws.Config.MatchesEveryOverride(known) {
		return nil
	}
	known = slices.Clone(known)
	for _, name := range namesFromListings(ws, among) {
		known = append(known, resolver.Agent{Name: name})
	}
	if ws.Config.MatchesEveryOverride(known) {
		return nil
	}
	for _, h := range among {
		for _, agent := range ws.Snapshot(h).AllNamesOnly() {
			known = append(known, agent.Spec)
		}
	}
	return ws.Config.UnmatchedOverrides(known)
}

// Names returns, sorted, the name of every agent on the workspace's hosts and in gsd-core's catalog.
func Names(ws *workspace.Workspace) []string {
	names := resolver.CatalogNames()
	for _, h := range ws.Hosts() {
		for _, agent := range ws.Snapshot(h).AllNamesOnly() {
			if agent.Origin == inventory.Installed {
				agent.Name = agent.Spec.FileName
			}
			names = append(names, agent.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// NotFoundError returns the error for a name that none of the hosts has. It is a NearMissError if the name is that of a
// skill, a plugin or a plugin's agent.
func NotFoundError(ws *workspace.Workspace, name string, among []*host.Host) error {
	if miss := nearMiss(ws, name, ws.HostsToSearch()); miss != nil {
		return miss
	}
	var searched []inventory.Target
	for _, h := range among {
		searched = append(searched, ws.Snapshot(h).Places...)
	}
	hint := cmp.Or(resolver.Suggest(name, namesFromListings(ws, among)), "; `"+ws.Advice("list")+"` shows the names")
	return fmt.Errorf("no agent %q is installed in %s%s", name, workspace.AgentsDirs(searched), hint)
}

// NothingInstalledError returns the error for a command that found no managed agent in the targets.
func NothingInstalledError(ws *workspace.Workspace, targets []inventory.Target) error {
	return fmt.Errorf(
		"found no agent that you have set or installed in %s; start with `%s`, or name agents with --include",
		workspace.AgentsDirs(targets),
		ws.Advice("set", "AGENT", "LEVEL"),
	)
}

// CheckExists returns an error unless the name or glob matches an agent of a host, or one in gsd-core's catalog.
func CheckExists(ws *workspace.Workspace, name string) error {
	if !glob.Valid(name) {
		return fmt.Errorf("%q is not a valid glob; close its [ or escape it as \\[", name)
	}
	names := resolver.CatalogNames()
	if slices.ContainsFunc(names, func(known string) bool { return glob.MatchName(name, known) }) {
		return nil
	}
	for _, h := range ws.HostsToSearch() {
		for _, agent := range ws.Snapshot(h).AllNamesOnly() {
			if MatchesKey(agent.Spec, name) {
				return nil
			}
			names = append(names, agent.Spec.Name)
		}
	}
	if miss := nearMiss(ws, name, ws.HostsToSearch()); miss != nil {
		return miss
	}
	hint := cmp.Or(resolver.Suggest(name, names), "; see `"+ws.Advice("list")+"`, or pass --force to set it anyway")
	return fmt.Errorf("no host has an agent %q%s", name, hint)
}

// MatchesKey reports whether a per-agent config key, which is a name or a glob, applies to the agent.
func MatchesKey(agent resolver.Agent, key string) bool {
	return agent.Name == key || agent.Matches(key)
}
