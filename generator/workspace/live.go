package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gsd-install/generator"
	"gsd-install/hosts"
	"gsd-install/hosts/live"
	"gsd-install/resolver"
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

	awaitsTrust bool
}

// WillLoad says that the host will ask us at each spawn.
func (s LiveStatus) WillLoad() bool { return s.On && s.Obstacle == "" }

func (v *inventory) live() LiveStatus {
	if v.liveStatus == nil {
		v.liveStatus = new(v.readLiveStatus())
	}
	return *v.liveStatus
}

func (v *inventory) readLiveStatus() LiveStatus {
	point, hasPoint := live.PointOf(v.host)
	status := LiveStatus{Target: generator.Target{Host: v.host, Dir: v.surroundings.GlobalDir}}
	if !hasPoint {
		return status
	}
	extension, _ := status.Target.Extension(v.Disk) // the inventory has warned of a damaged manifest
	status.On = extension.Program != ""
	status.Program = extension.Program
	status.ProgramFound = status.On && v.exists(extension.Program)
	status.Unreached = point.Unreached()
	switch {
	case !status.On:
	case !status.ProgramFound:
		status.Obstacle = "live asks " + extension.Program + ", which is gone; run live on again"
	case !extension.Intact:
		status.Obstacle = "the extension is missing, changed or outdated; run live on again"
	case v.settings.ExtensionsOff != "":
		status.Obstacle = "the host loads no extension, because " + v.settings.ExtensionsOff
	default:
		status.Obstacle = point.AwaitedTrust(v.surroundings, extension.Program)
		status.awaitsTrust = status.Obstacle != ""
	}
	return status
}

// liveTargets gives the user's folder of each named host, or else of each host that is here and has an extension point.
func (w *Workspace) liveTargets() ([]generator.Target, error) {
	switch {
	case w.options.Local:
		return nil, errors.New("live is installed for you, and serves every project; leave out --local")
	case w.options.ConfigDir != "" && len(w.options.Hosts) != 1:
		return nil, errConfigDir
	}
	var targets []generator.Target
	for _, host := range w.presentHosts() {
		target, err := w.target(host, Global)
		switch _, hasPoint := live.PointOf(host); {
		case err != nil:
			return nil, err
		case hasPoint:
			targets = append(targets, target)
		case len(w.options.Hosts) > 0:
			return nil, fmt.Errorf("live has no extension for %s", host.Title)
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
		err = errors.New("found no host's folder; name a host, as in --host claude")
	}
	return generator.LiveOn(w.Disk, targets, program), err
}

// LiveOff gives the job that removes the extensions.
func (w *Workspace) LiveOff() (generator.Job, error) {
	targets, err := w.liveTargets()
	return generator.LiveOff(w.Disk, targets), err
}

// LiveStatus gives each host's, as the disk now has it.
func (w *Workspace) LiveStatus() ([]LiveStatus, error) {
	targets, err := w.liveTargets()
	clear(w.inventories)
	var statuses []LiveStatus
	for _, target := range targets {
		v := w.inventory(target.Host)
		status := v.live()
		for _, agent := range v.all() {
			if agent.isLoaded() && agent.rival == nil && !v.liveReaches(agent) {
				status.UnreachedAgents = append(status.UnreachedAgents, agent.Name)
			}
		}
		slices.Sort(status.UnreachedAgents)
		statuses = append(statuses, status)
	}
	return statuses, err
}

// spawnTime is what is known only as an agent is spawned.
type spawnTime struct {
	model, sessionModel resolver.Model
	offered             resolver.Ladder
	attempt             *int
}

type liveAnswer struct {
	fit    hosts.Fit
	source resolver.Source
}

func (v *inventory) liveReaches(agent Agent) bool {
	point, hasPoint := live.PointOf(v.host)
	return hasPoint && (point.BeatsFiles() || !agent.File.HasEffort) && !v.settings.Fixes(v.spawnOf(agent))
}

// liveAnswer gives the level that the extension gives an agent. It says false where that does nothing.
func (v *inventory) liveAnswer(agent Agent, at spawnTime) (liveAnswer, bool) {
	config := v.Config
	isSpokenOf := config.ConfiguredEffort(agent.Agent).IsSet()
	if !v.liveReaches(agent) || !agent.IsManaged() && !isSpokenOf {
		return liveAnswer{}, false
	}
	spawn := v.spawnOf(agent)
	spawn.SessionModel = at.sessionModel
	model := cmp.Or(at.model, v.settings.Model(spawn), at.sessionModel, v.host.UsualModel())
	if !v.host.TakesEffortSafely(model) {
		return liveAnswer{}, false
	}
	ladder := at.offered
	if len(ladder) == 0 {
		ladder = v.host.Rungs(config, model)
	}
	call := resolver.Invocation{Agent: agent.Agent, Runtime: v.host.ID, Ladder: ladder, Attempt: at.attempt}
	effort := config.Execution(call).Effort
	fit := hosts.Fit{Requested: effort.Value, Level: at.offered.Clamp(effort.Value)}
	fit.Written = fit.Level
	if len(at.offered) == 0 && (model != "" || !v.host.Carrier.NeedsPin) {
		fit = v.host.Fit(config, effort.Value, model)
	}
	return liveAnswer{fit, effort.Source}, effort.Value != resolver.Inherit
}

// Answer gives the level for one spawn, or says false if the spawn is to stay as it is.
func (w *Workspace) Answer(host *hosts.Host, question live.Question) (resolver.Effort, bool) {
	if question.CallerChose || question.Agent == "" {
		return "", false
	}
	v := w.inventory(host)
	agent := v.agentElsewhere(generator.BuiltIn, question.Agent, "", hosts.File{})
	if named := v.named(question.Agent); len(named) > 0 && named[0].isLoaded() && named[0].Name == question.Agent {
		agent = named[0]
	} else if _, bare, ofPlugin := strings.Cut(question.Agent, ":"); ofPlugin {
		agent.Agent.BareName = bare[strings.LastIndexByte(bare, ':')+1:]
	}
	at := spawnTime{model: question.Model, sessionModel: question.SessionModel, attempt: attemptOf(question.Task)}
	at.offered = slices.DeleteFunc(resolver.Levels(), func(level resolver.Effort) bool {
		return !slices.Contains(question.Offered, level)
	})
	if point, _ := live.PointOf(host); point != nil && !point.BeatsFiles() {
		at.model = cmp.Or(agent.File.Model, at.model) // there a role's model beats the call's too
	}
	answer, answers := v.liveAnswer(agent, at)
	return answer.fit.Level, answers && v.unreadable == nil
}

// attemptOf reads the [attempt N] that a task may start with.
func attemptOf(task string) *int {
	rest, isMarked := strings.CutPrefix(strings.ToLower(strings.TrimSpace(task[:min(len(task), 100)])), "[attempt ")
	number, _, isClosed := strings.Cut(rest, "]")
	if attempt, err := strconv.Atoi(strings.TrimSpace(number)); isMarked && isClosed && err == nil && attempt >= 0 {
		return &attempt
	}
	return nil
}
