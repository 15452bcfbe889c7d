package run

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
)

// NewJob finds the named agent, and returns a Job for it as JobFor does. It returns an error for a built-in agent.
func NewJob(ws *workspace.Workspace, name string, programs workspace.Programs) (Job, error) {
	agent, err := FindAgent(ws, name)
	if err != nil {
		return Job{}, err
	}
	if agent.Origin == inventory.BuiltIn {
		return Job{}, BuiltInError(agent)
	}
	return JobFor(ws, agent, programs)
}

// BuiltInError returns the error for a built-in agent, which its host can start only as a subagent.
func BuiltInError(agent inventory.HostAgent) error {
	return fmt.Errorf("%q is built into %s, and cannot be started by itself; name an agent that has a file",
		agent.Name, agent.Target.Host.Title)
}

// JobFor returns a Job that has the agent, its host and their environment filled in. The caller adds the task and the
// output. JobFor also warns of any setting of the host that would override the effort.
func JobFor(ws *workspace.Workspace, agent inventory.HostAgent, programs workspace.Programs) (Job, error) {
	h := agent.Target.Host
	job := Job{
		Decider: ws.Snapshot(h).Decider(ws.Config),
		Agent:   agent.Facts(),
		Dir:     ws.Cwd,
		Env:     ws.Environ,
		HostEnv: hostEnviron(ws, h),
	}
	var err error
	if job.Call, err = callOf(ws, agent); err != nil {
		return job, fmt.Errorf("%s: %w", agent.Path, err)
	}
	job.Program, job.ProgramErr = programs.Find(h)

	surroundings := ws.Snapshot(h).Surroundings
	surroundings.Getenv = func(name string) string {
		if slices.Contains(h.Launcher.OverridingVars(), name) {
			return "" // it is removed from the host's environment, so it needs no warning
		}
		return ws.Getenv(name)
	}
	ws.Warn(h.OverrideWarnings(surroundings)...)
	return job, nil
}

// callOf returns a call with the fields about the agent. It reads the agent's file again, because the inventory does
// not keep prompts.
func callOf(ws *workspace.Workspace, agent inventory.HostAgent) (call host.Call, err error) {
	h := agent.Target.Host
	call = host.Call{Agent: agent.File, IsTrusted: agent.Distrust == ""}
	if agent.Problem != nil {
		return call, agent.Problem
	}
	if agent.Origin != inventory.BuiltIn {
		if call.Definition, err = ws.Disk.ReadFile(agent.Path); err != nil {
			return call, err
		}
		call.Agent, err = h.Read(call.Definition)
	}
	call.Agent.Name = agent.Name
	for _, plugin := range ws.Snapshot(h).Settings.Plugins {
		if store.IsInside(agent.Path, plugin.Dir) {
			call.PluginDir = plugin.Dir
		}
	}
	if snapshot := ws.Snapshot(h); snapshot.Settings.Skills != nil {
		call.Skills = h.Launcher.Preloads(snapshot.Surroundings, agent.Name, call.Definition, snapshot.Settings.Skills())
	}
	return call, err
}

// FindAgent returns the named agent from the first host that has it and that we can start. It returns a built-in agent
// only if no such host has a file for the name.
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

// runnableHosts returns the host that the user named, or else every host that we can start, with the config's runtime
// first. It returns an error if the user named several hosts, or one that we cannot start.
func runnableHosts(ws *workspace.Workspace) ([]*host.Host, error) {
	named := ws.Options.Hosts
	runnable := slices.DeleteFunc(hosts.All(), cannotLaunch)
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

// hostEnviron returns the environment to start the host in. It makes the host look for its agents in the folders that
// --home and --config-dir chose for us.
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
		env = append(env, h.EnvForGlobalDir(ws.Absolute(ws.Options.ConfigDir))...)
	}
	return env
}
