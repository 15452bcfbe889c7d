package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gsd-install/generator"
	"gsd-install/generator/internal/inventory"
	"gsd-install/hosts"
	"gsd-install/hosts/runner"
)

// RunJob gives a job with the agent, its host and their environment, for the caller to add the task to.
func (w *Workspace) RunJob(name string, programs Programs) (runner.Job, error) {
	agent, err := w.findRunnable(name)
	switch {
	case err != nil:
		return runner.Job{}, err
	case agent.Origin == generator.BuiltIn:
		return runner.Job{}, errBuiltIn(agent)
	}
	return w.runJob(agent, programs)
}

func errBuiltIn(agent Agent) error {
	return fmt.Errorf("%q is built into %s, and cannot be started by itself; name an agent that has a file",
		agent.Name, agent.Target.Host.Title)
}

func (w *Workspace) runJob(agent Agent, programs Programs) (runner.Job, error) {
	host := agent.Target.Host
	job := runner.Job{
		Config:  w.Config,
		Host:    host,
		Agent:   agent.Agent,
		Dir:     w.Cwd,
		Env:     w.Environ,
		HostEnv: w.hostEnviron(host),

		IsSomeoneElses: !inventory.Facts(agent).Standing.TakesBuiltInRules(),
	}
	job.File = agent.File
	if agent.Origin != generator.BuiltIn {
		content, err := w.Disk.ReadFile(agent.Path)
		if err = cmp.Or(agent.Problem, err); err == nil {
			job.File, err = host.Read(content)
		}
		if err != nil {
			return job, fmt.Errorf("%s: %w", agent.Path, err)
		}
	}
	job.File.Name = agent.Name
	job.Program, job.Missing = programs.Find(host)

	launcher, _ := host.Launcher() // only such hosts were searched
	surroundings := w.snapshot(host).Surroundings
	surroundings.Getenv = func(name string) string {
		if slices.Contains(launcher.OverridingVars(), name) {
			return "" // the host will not get it
		}
		return w.Getenv(name)
	}
	w.warn(host.Overrides(surroundings)...)
	return job, nil
}

// findRunnable prefers an agent that has a file.
func (w *Workspace) findRunnable(name string) (Agent, error) {
	candidates, err := w.runnableHosts()
	if err != nil {
		return Agent{}, err
	}
	var builtIn []Agent
	for _, host := range candidates {
		agent, found := w.find(host, name)
		if err := errors.Join(w.snapshot(host).Errors...); err != nil {
			return Agent{}, err
		}
		if found && agent.Origin != generator.BuiltIn {
			return agent, nil
		}
		if found {
			builtIn = append(builtIn, agent)
		}
	}
	if len(builtIn) > 0 {
		return builtIn[0], nil
	}
	return Agent{}, w.noSuchAgent(name, candidates)
}

func cannotLaunch(host *hosts.Host) bool {
	_, ok := host.Launcher()
	return !ok
}

// runnableHosts gives the named host, or else all that run can start, the config's runtime first.
func (w *Workspace) runnableHosts() ([]*hosts.Host, error) {
	named, runnable := w.options.Hosts, slices.DeleteFunc(hosts.All(), cannotLaunch)
	switch {
	case len(named) > 1 || slices.ContainsFunc(named, cannotLaunch) || len(named) == 0 && w.options.ConfigDir != "":
		var flags []string
		for _, host := range runnable {
			flags = append(flags, "--host "+string(host.ID))
		}
		return nil, errors.New("only one host can be started; pass " + strings.Join(flags, " or "))
	case len(named) == 1:
		return named, nil
	}
	if i := slices.IndexFunc(runnable, func(host *hosts.Host) bool { return host.ID == w.Config.Runtime() }); i > 0 {
		runnable[0], runnable[i] = runnable[i], runnable[0]
	}
	return runnable, nil
}

// hostEnviron makes the host look for its agents where --home and --config-dir made us look.
func (w *Workspace) hostEnviron(host *hosts.Host) []string {
	env := slices.Clone(w.Environ)
	if w.options.Home != "" {
		env = slices.DeleteFunc(env, func(pair string) bool {
			name, _, _ := strings.Cut(pair, "=")
			return slices.Contains(host.DirVars(), name)
		})
		env = append(env, homeVariable()+"="+w.Home)
	}
	if w.options.ConfigDir != "" {
		env = append(env, host.PointTo(w.Absolute(w.options.ConfigDir))...)
	}
	return env
}
