package workspace

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gsd-install/generator"
	"gsd-install/generator/internal/inventory"
	"gsd-install/internal/decide"
	"gsd-install/internal/hostdef"
)

// A LiveStatus is the state of one host's extension.
type LiveStatus struct {
	Target       generator.Target
	On           bool
	Program      string
	ProgramFound bool
	// Obstacle says why the host will not run an extension that is on, and the way out.
	Obstacle string
	// Unreached describes the agents that it cannot reach.
	Unreached string
	// UnreachedAgents names those of them that are here. Only Workspace.LiveStatus fills it in.
	UnreachedAgents []string
}

// WillLoad says that the host will ask us at each spawn.
func (s LiveStatus) WillLoad() bool { return s.On && s.Obstacle == "" }

// liveTargets gives the user's folder of each named host, or else of each host that is here and has an extension point.
func (w *Workspace) liveTargets() ([]generator.Target, error) {
	switch {
	case w.options.Local:
		return nil, errors.New("live is installed for you, and serves every project; leave out --local")
	case w.options.lacksHostOfConfigDir():
		return nil, errConfigDir
	}
	var targets []generator.Target
	for _, host := range w.presentHosts() {
		target, err := w.target(host, Global)
		switch {
		case err != nil:
			return nil, err
		case hostdef.PartsOf(host).Live != nil:
			targets = append(targets, target)
		case len(w.options.Hosts) > 0:
			return nil, fmt.Errorf(
				"live has no extension for %s, whose agents get their effort from files; leave it out of --host",
				host.Title,
			)
		}
	}
	return targets, nil
}

// LiveOn gives the job that installs the extensions, which will ask the program at this path.
func (w *Workspace) LiveOn(program string) (generator.Job, error) {
	isTemporary := slices.ContainsFunc(strings.Split(filepath.ToSlash(program), "/"), func(folder string) bool {
		return strings.HasPrefix(folder, "go-build")
	})
	if cache := w.Getenv("GOCACHE"); isTemporary || cache != "" && strings.HasPrefix(program, cache) {
		return generator.Job{}, fmt.Errorf("%s: is in Go's build folders, and will not stay there; "+
			"run `go install ./cmd/gsd-install`, and turn live on with that program", program)
	}
	targets, err := w.liveTargets()
	if err == nil && len(targets) == 0 {
		err = errors.New("found no host's folder; name a host with --host")
	}
	return generator.LiveOn(w.Disk, targets, program).Tolerant(), err
}

// LiveOff gives the job that removes the extensions.
func (w *Workspace) LiveOff() (generator.Job, error) {
	targets, err := w.liveTargets()
	return generator.LiveOff(w.Disk, targets).Tolerant(), err
}

// LiveStatus gives each host's, as the disk now has it.
func (w *Workspace) LiveStatus() ([]LiveStatus, error) {
	targets, err := w.liveTargets()
	var statuses []LiveStatus
	for _, target := range targets {
		snapshot := w.readHost(target.Host)
		status := LiveStatus{
			Target:       target,
			On:           snapshot.Live.Program != "",
			Program:      snapshot.Live.Program,
			ProgramFound: snapshot.Live.ProgramFound,
			Obstacle:     obstacleOf(snapshot.Live),
			Unreached:    hostdef.PartsOf(target.Host).Live.Unreached,
		}
		for _, agent := range snapshot.All() {
			if inventory.Runs(agent) && !decide.LiveReaches(inventory.Facts(agent), snapshot.AsSetUp()) {
				status.UnreachedAgents = append(status.UnreachedAgents, agent.Name)
			}
		}
		slices.Sort(status.UnreachedAgents)
		statuses = append(statuses, status)
	}
	return statuses, err
}

// obstacleOf says why the host will not run an extension that is on, and the way out.
func obstacleOf(live inventory.Live) string {
	switch live.Hindrance {
	case inventory.ProgramGone:
		return "live asks " + live.Program + ", which is gone; run live on again"
	case inventory.NotIntact:
		return "the extension is missing, changed or outdated; run live on again"
	case inventory.SwitchedOff:
		return "the host loads no extension, because " + live.Detail
	default:
		return live.Detail
	}
}
