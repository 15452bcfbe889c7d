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
	"gsd-install/generator/inventory"
)

// A LiveStatus is the state of one host's extension.
type LiveStatus struct {
	Target       inventory.Target
	On           bool
	Program      string
	ProgramFound bool
	// BlockedBy says why the host will not run an extension that is on, and the way out.
	BlockedBy string
	// Unreached describes the agents that it cannot reach.
	Unreached string
	// UnreachedAgents names those of them that are here. Only Workspace.LiveStatus fills it in.
	UnreachedAgents []string
}

// WillLoad says that the host will ask us at each spawn.
func (s LiveStatus) WillLoad() bool { return s.On && s.BlockedBy == "" }

// liveTargets gives the user's folder of each named host, or else of each host that is here and has an extension point.
func liveTargets(ws *workspace.Workspace) ([]inventory.Target, error) {
	switch {
	case ws.Options.Local:
		return nil, errors.New("live is installed for you, and serves every project; leave out --local")
	}
	var targets []inventory.Target
	for _, host := range ws.Hosts() {
		target, err := ws.Target(host, workspace.Global)
		switch {
		case err != nil:
			return nil, err
		case host.Live != nil:
			targets = append(targets, target)
		case len(ws.Options.Hosts) > 0:
			return nil, fmt.Errorf(
				"live has no extension for %s, whose agents get their effort from files; leave it out of --host",
				host.Title,
			)
		}
	}
	return targets, nil
}

// LiveOn gives the job that installs the extensions, which will ask the program at this path.
func LiveOn(ws *workspace.Workspace, program string) (generator.Job, error) {
	isTemporary := slices.ContainsFunc(strings.Split(filepath.ToSlash(program), "/"), func(folder string) bool {
		return strings.HasPrefix(folder, "go-build")
	})
	if cache := ws.Getenv("GOCACHE"); isTemporary || cache != "" && strings.HasPrefix(program, cache) {
		return generator.Job{}, fmt.Errorf("%s: is in Go's build folders, and will not stay there; "+
			"run `go install ./cmd/gsd-install`, and turn live on with that program", program)
	}
	targets, err := liveTargets(ws)
	if err == nil && len(targets) == 0 {
		err = errors.New("found no host's folder; name a host with --host")
	}
	return generator.LiveOn(ws.Disk, targets, program).KeepGoing(), err
}

// LiveOff gives the job that removes the extensions.
func LiveOff(ws *workspace.Workspace) (generator.Job, error) {
	targets, err := liveTargets(ws)
	return generator.LiveOff(ws.Disk, targets).KeepGoing(), err
}

// LiveStatuses gives each host's, as the disk now has it.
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
