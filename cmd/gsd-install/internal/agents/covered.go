package agents

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/decide"
	"gsd-install/generator/inventory"
	"gsd-install/hosts/host"
)

// Select returns, for each target, the agents that explain and verify report on, sorted by path. With names, those are
// the named agents. Without, they are the managed agents and the ones that a glob in include matches. Covered also
// warns of anything that overrides their effort.
func Select(
	ws *workspace.Workspace,
	targets []inventory.Target,
	names, include []string,
) ([][]inventory.HostAgent, error) {
	covered := make([][]inventory.HostAgent, len(targets))
	for i, target := range targets {
		snapshot := ws.Snapshot(target.Host).With(target)
		if err := errors.Join(snapshot.Errors...); err != nil {
			return nil, err
		}
		if len(names) == 0 {
			covered[i] = managedOrIncluded(snapshot, target, include)
		}
		for _, name := range names {
			named := snapshot.Named(name)
			at := slices.IndexFunc(named, func(agent inventory.HostAgent) bool {
				return isInTarget(agent, target) && agent.IsManaged()
			})
			// Any other agent of the name is listed under the host's first target only, so that it appears once.
			if at < 0 && IsFirstOfItsHost(targets, i) {
				at = slices.IndexFunc(named, func(agent inventory.HostAgent) bool { return ws.InScope(agent.Target) })
			}
			if at >= 0 {
				covered[i] = append(covered[i], named[at])
			}
		}
		slices.SortStableFunc(covered[i], compareByPath)
		if len(covered[i]) > 0 {
			WarnOfOverrides(ws, snapshot, target, covered[i])
		}
	}
	return covered, generator.CheckGlobs("--include", include)
}

// managedOrIncluded returns the target's agents that are managed, or that a glob in include matches.
func managedOrIncluded(snapshot *inventory.Snapshot, target inventory.Target, include []string) []inventory.HostAgent {
	return slices.DeleteFunc(snapshot.All(), func(agent inventory.HostAgent) bool {
		if !isInTarget(agent, target) {
			return true
		}
		return !agent.IsManaged() && !slices.ContainsFunc(include, agent.Matches)
	})
}

// isInTarget reports whether the agent's file is in the target's folder, and that folder is not another host's.
func isInTarget(agent inventory.HostAgent, target inventory.Target) bool {
	return agent.Target.Dir == target.Dir && !agent.Target.Borrowed
}

func compareByPath(a, b inventory.HostAgent) int { return strings.Compare(a.Relative, b.Relative) }

// IsFirstOfItsHost reports whether no target before targets[i] has the same host.
func IsFirstOfItsHost(targets []inventory.Target, i int) bool {
	return slices.IndexFunc(targets, func(t inventory.Target) bool { return t.Host.ID == targets[i].Host.ID }) == i
}

// WarnOfOverrides warns of everything outside the agents' files that keeps the effort in them from taking effect: a
// setting or variable of the host, a project that the host does not trust, or another agent of the same name.
func WarnOfOverrides(
	ws *workspace.Workspace,
	snapshot *inventory.Snapshot,
	target inventory.Target,
	agents []inventory.HostAgent,
) {
	surroundings := snapshot.Surroundings
	surroundings.Local = workspace.ScopeOf(target) == workspace.Local
	ws.Warn(snapshot.Host.OverrideWarnings(surroundings)...)
	for _, agent := range agents {
		if blockedBy := agent.Facts().BlockedBy; blockedBy.Kind == decide.Untrusted {
			ws.Warn(blockedBy.Detail)
		}
		if agent.ShadowedBy != nil && agent.IsManaged() {
			WarnOfShadowing(ws, agent)
		}
	}
}

// WarnOfShadowing warns that the host runs another agent in place of hidden, whose ShadowedBy must not be nil.
func WarnOfShadowing(ws *workspace.Workspace, hidden inventory.HostAgent) {
	winner := hidden.ShadowedBy
	ws.Warn(fmt.Sprintf("%s: this %s agent hides the other one of its name, so %s takes its effort instead; remove one",
		cmp.Or(winner.Path, winner.Name), workspace.ScopeOf(winner.Target), hidden.Target.Host.Title))
}

// TargetsFor returns the folders that explain and verify look in. They are those of Workspace.SyncTargets and, for each
// name that none of their hosts has, a folder of every other host that does have it.
func TargetsFor(ws *workspace.Workspace, names, include []string) ([]inventory.Target, error) {
	targets, err := ws.SyncTargets(len(include) > 0)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		hasAgent := func(h *host.Host) bool {
			_, found := Find(ws, h, name)
			return found
		}
		if slices.ContainsFunc(workspace.HostsOf(targets), hasAgent) {
			continue
		}
		for _, h := range ws.Hosts() {
			target, err := ws.Target(h, workspace.ScopeOf(targets[0]))
			if err == nil && hasAgent(h) {
				targets = append(targets, target)
			}
		}
	}
	return targets, nil
}
