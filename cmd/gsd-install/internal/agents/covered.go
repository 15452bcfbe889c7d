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

// Covered gives, for each target, the agents that explain and verify are about: those of the names, or else the
// managed ones and those that include fits.
func Covered(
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
		isHere := func(agent inventory.HostAgent) bool { return agent.Target.Dir == target.Dir && !agent.Target.Borrowed }
		if len(names) == 0 {
			covered[i] = slices.DeleteFunc(snapshot.All(), func(agent inventory.HostAgent) bool {
				return !isHere(agent) || !agent.IsManaged() && !slices.ContainsFunc(include, agent.Matches)
			})
		}
		for _, name := range names {
			named := snapshot.Named(name)
			at := slices.IndexFunc(named, func(agent inventory.HostAgent) bool { return isHere(agent) && agent.IsManaged() })
			if at < 0 && IsFirstOfItsHost(targets, i) {
				at = slices.IndexFunc(named, func(agent inventory.HostAgent) bool { return ws.InScope(agent.Target) })
			}
			if at >= 0 {
				covered[i] = append(covered[i], named[at])
			}
		}
		slices.SortStableFunc(
			covered[i],
			func(a, b inventory.HostAgent) int { return strings.Compare(a.Relative, b.Relative) },
		)
		if len(covered[i]) > 0 {
			WarnOfOverrides(ws, snapshot, target, covered[i])
		}
	}
	return covered, generator.CheckGlobs("--include", include)
}

func IsFirstOfItsHost(targets []inventory.Target, i int) bool {
	return slices.IndexFunc(targets, func(t inventory.Target) bool { return t.Host.ID == targets[i].Host.ID }) == i
}

// WarnOfOverrides reports what, outside the agents' files, defeats the effort in them.
func WarnOfOverrides(
	ws *workspace.Workspace,
	snapshot *inventory.Snapshot,
	target inventory.Target,
	agents []inventory.HostAgent,
) {
	surroundings := snapshot.Surroundings
	surroundings.Local = workspace.ScopeOf(target) == workspace.Local
	ws.Warn(snapshot.Host.Overrides(surroundings)...)
	for _, agent := range agents {
		if blockedBy := agent.Facts().BlockedBy; blockedBy.Kind == decide.Untrusted {
			ws.Warn(blockedBy.Detail)
		}
		if agent.ShadowedBy != nil && agent.IsManaged() {
			WarnOfShadowing(ws, agent)
		}
	}
}

func WarnOfShadowing(ws *workspace.Workspace, hidden inventory.HostAgent) {
	winner := hidden.ShadowedBy
	ws.Warn(fmt.Sprintf("%s: this %s agent hides the other one of its name, so %s takes its effort instead; remove one",
		cmp.Or(winner.Path, winner.Name), workspace.ScopeOf(winner.Target), hidden.Target.Host.Title))
}

// TargetsFor is syncTargets, with a folder too of each other host that has one of the names.
func TargetsFor(ws *workspace.Workspace, names, include []string) ([]inventory.Target, error) {
	targets, err := ws.SyncTargets(len(include) > 0)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		has := func(h *host.Host) bool {
			_, found := Find(ws, h, name)
			return found
		}
		if slices.ContainsFunc(workspace.HostsOf(targets), has) {
			continue
		}
		for _, h := range ws.Hosts() {
			if target, err := ws.Target(h, workspace.ScopeOf(targets[0])); err == nil && has(h) {
				targets = append(targets, target)
			}
		}
	}
	return targets, nil
}
