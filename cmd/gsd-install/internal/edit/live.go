package edit

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/decide"
	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
)

// A LiveStatus is the state of the live extension on one host.
type LiveStatus struct {
	Target inventory.Target
	// On reports whether the extension is installed.
	On bool
	// Program is the path of the gsd-install that the extension calls, and ProgramFound reports whether it still exists.
	Program      string
	ProgramFound bool
	// BlockedBy is why the host will not run an extension that is on, and how to fix that. It is empty otherwise.
	BlockedBy string
	// Unreached describes the kinds of agent that the extension cannot reach on this host.
	Unreached string
	// UnreachedAgents is the sorted names of such agents among those that the host would run here.
	UnreachedAgents []string
}

// WillLoad reports whether the host will run the extension each time it starts an agent.
func (s LiveStatus) WillLoad() bool { return s.On && s.BlockedBy == "" }

// liveTargets returns the global folder of each host that supports live. A host that does not is an error if the user
// named it, and is skipped otherwise.
func liveTargets(ws *workspace.Workspace) ([]inventory.Target, error) {
	if ws.Options.Local {
		return nil, errors.New("live is installed for you, and serves every project; leave out --local")
	}
	var targets []inventory.Target
	for _, h := range ws.Hosts() {
		target, err := ws.Target(h, workspace.Global)
		if err != nil {
			return nil, err
		}
		if h.Live != nil {
			targets = append(targets, target)
		} else if len(ws.Options.Hosts) > 0 {
			return nil, fmt.Errorf(
				"live has no extension for %s, whose agents get their effort from files; leave it out of --host", h.Title)
		}
	}
	return targets, nil
}

// LiveOn returns the job that installs the extensions. They will call program, so it must be a path that lasts.
func LiveOn(ws *workspace.Workspace, program string) (generator.Job, error) {
	if isInGoBuildFolder(program, ws.Getenv("GOCACHE")) {
		return generator.Job{}, fmt.Errorf("%s: is in Go's build folders, and will not stay there; "+
			"run `go install ./cmd/gsd-install`, and turn live on with that program", program)
	}
	if named := configUnknownToLive(ws); named != "" {
		ws.Warn("live reads only your usual config, and not " + named)
	}
	targets, err := liveTargets(ws)
	if err == nil && len(targets) == 0 {
		err = errors.New("found no host's folder; name a host with --host")
	}
	return generator.LiveOn(ws.Disk, targets, program).KeepGoing(), err
}

// isInGoBuildFolder reports whether program is a temporary build, such as `go run` makes.
func isInGoBuildFolder(program, goCache string) bool {
	if goCache != "" && store.IsInside(program, goCache) {
		return true
	}
	folders := strings.Split(filepath.ToSlash(program), "/")
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(folder, "go-build") })
}

// LiveOff returns the job that removes the extensions.
func LiveOff(ws *workspace.Workspace) (generator.Job, error) {
	targets, err := liveTargets(ws)
	return generator.LiveOff(ws.Disk, targets).KeepGoing(), err
}

// LiveStatuses returns the state of the extension on each host that supports live.
func LiveStatuses(ws *workspace.Workspace) ([]LiveStatus, error) {
	targets, err := liveTargets(ws)
	var statuses []LiveStatus
	for _, target := range targets {
		snapshot := ws.Snapshot(target.Host)
		status := LiveStatus{
			Target:       target,
			On:           snapshot.Live.Program != "",
			Program:      snapshot.Live.Program,
			ProgramFound: snapshot.Live.ProgramFound,
			BlockedBy:    agents.WhyLiveIsBlocked(snapshot.Live),
			Unreached:    target.Host.Live.Unreached,
		}
		for _, agent := range snapshot.All() {
			if agent.Runs() && !snapshot.Decider(ws.Config).LiveReaches(agent.Facts()) {
				status.UnreachedAgents = append(status.UnreachedAgents, agent.Name)
			}
		}
		slices.Sort(status.UnreachedAgents)
		statuses = append(statuses, status)
	}
	return statuses, err
}

// hostsThatNeedLive returns the hosts on which live is off, and only live can give an agent or a skill a value that the
// changes have set.
func hostsThatNeedLive(changes []change) []*host.Host {
	c := changes[0] // all of them name the same agents
	if c.Value == nil {
		return nil
	}
	var outcomes []*agents.Outcome
	if name, isSkillKey := c.Key.Skill(); isSkillKey {
		outcomes, _ = agents.NamedSkills(c.ws, []string{name}) // a skill that does not exist needs nothing
	} else if name, isAgentKey := c.Key.Agent(); isAgentKey {
		for _, h := range c.ws.Hosts() {
			view := agents.ViewOf(c.ws, h)
			for _, agent := range view.All() {
				if agents.MatchesKey(agent.Spec, name) {
					outcomes = append(outcomes, new(view.Outcome(agent)))
				}
			}
		}
	}
	return filterHosts(c.ws.Hosts(), func(h *host.Host) bool {
		view := agents.ViewOf(c.ws, h)
		needsLive := func(o *agents.Outcome) bool { return o.Target.Host.ID == h.ID && o.State == decide.NeedsLive }
		return view.Decider.Live == decide.LiveOff && view.Settings.ExtensionsOff == "" &&
			(slices.ContainsFunc(outcomes, needsLive) || c.turnsSaverOn() && h.Live.SeesQuota())
	})
}
