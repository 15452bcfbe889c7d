package run

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/inventory"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
)

// NewJob gives a job with the agent, its host and their environment, for the caller to add the task to.
func NewJob(ws *workspace.Workspace, name string, programs workspace.Programs) (Job, error) {
	agent, err := FindAgent(ws, name)
	switch {
	case err != nil:
		return Job{}, err
	case agent.Origin == inventory.BuiltIn:
		return Job{}, BuiltInError(agent)
	}
	return JobFor(ws, agent, programs)
}

func BuiltInError(agent inventory.HostAgent) error {
	return fmt.Errorf("%q is built into %s, and cannot be started by itself; name an agent that has a file",
		agent.Name, agent.Target.Host.Title)
}

func JobFor(ws *workspace.Workspace, agent inventory.HostAgent, programs workspace.Programs) (Job, error) {
	h := agent.Target.Host
	job := Job{
		Decider: ws.Snapshot(h).Decider(ws.Config),
		Agent:   agent.Facts(),
		Dir:     ws.Cwd,
		Env:     ws.Environ,
		HostEnv: hostEnviron(ws, h),
	}
	job.File = agent.File
	if agent.Origin != inventory.BuiltIn {
		content, err := ws.Disk.ReadFile(agent.Path)
		if err = cmp.Or(agent.Problem, err); err == nil {
			job.File, err = h.Read(content)
		}
		if err != nil {
			return job, fmt.Errorf("%s: %w", agent.Path, err)
		}
	}
	job.File.Name = agent.Name
	job.Program, job.Missing = programs.Find(h)

	launcher := h.Launcher
	surroundings := ws.Snapshot(h).Surroundings
	surroundings.Getenv = func(name string) string {
		if slices.Contains(launcher.OverridingVars(), name) {
			return "" // the host will not get it
		}
		return ws.Getenv(name)
	}
	ws.Warn(h.Overrides(surroundings)...)
	return job, nil
}

// FindAgent prefers an agent that has a file.
func FindAgent(ws *workspace.Workspace, name string) (inventory.HostAgent, error) {
	candidates, err := runnableHosts(ws)
	if err != nil {
		return inventory.HostAgent{}, err
	}
	var builtIn []inventory.HostAgent
	for _, h := range candidates {
		agent, found := agents.Find(ws, h, name)
		if err := errors.Join(ws.Snapshot(h).Errors...); err != nil {
			return inventory.HostAgent{}, err
		}
		if found && agent.Origin != inventory.BuiltIn {
			return agent, nil
		}
		if found {
			builtIn = append(builtIn, agent)
		}
	}
	if len(builtIn) > 0 {
		return builtIn[0], nil
	}
	return inventory.HostAgent{}, agents.NotFoundError(ws, name, candidates)
}

func cannotLaunch(h *host.Host) bool { return h.Launcher == nil }

// runnableHosts gives the named host, or else all that run can start, the config's runtime first.
func runnableHosts(ws *workspace.Workspace) ([]*host.Host, error) {
	named, runnable := ws.Options.Hosts, slices.DeleteFunc(hosts.All(), cannotLaunch)
	switch {
	case len(named) > 1 || slices.ContainsFunc(named, cannotLaunch):
		var flags []string
		for _, h := range runnable {
			flags = append(flags, "--host "+string(h.ID))
		}
		return nil, errors.New("only one host can be started; pass " + strings.Join(flags, " or "))
	case len(named) == 1:
		return named, nil
	}
	if i := slices.IndexFunc(runnable, func(h *host.Host) bool { return h.ID == ws.Config.Runtime() }); i > 0 {
		runnable[0], runnable[i] = runnable[i], runnable[0]
	}
	return runnable, nil
}

// hostEnviron makes the host look for its agents where --home and --config-dir made us look.
func hostEnviron(ws *workspace.Workspace, h *host.Host) []string {
	env := slices.Clone(ws.Environ)
	if ws.Options.Home != "" {
		env = slices.DeleteFunc(env, func(pair string) bool {
			name, _, _ := strings.Cut(pair, "=")
			return slices.Contains(h.DirVars(), name)
		})
		env = append(env, workspace.HomeVariable()+"="+ws.Home)
	}
	if ws.Options.ConfigDir != "" {
		env = append(env, h.PointTo(ws.Absolute(ws.Options.ConfigDir))...)
	}
	return env
}
