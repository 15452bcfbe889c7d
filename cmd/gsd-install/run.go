package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gsd-install/generator"
	"gsd-install/hosts"
	"gsd-install/hosts/runner"
	"gsd-install/resolver"
)

type runFlags struct {
	place                        placeFlags
	effort, until, slice, record string
	bins                         []string
	dryRun                       bool
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run AGENT PROMPT [flags] [-- HOST_ARGS...]",
		Short: "Run an installed agent on a real host, and retry with more effort",
		Long: `Starts Claude Code or Codex, without interaction, as an installed agent with its
effort. A PROMPT of - is read from stdin. This uses your own login and tokens.

An attempt fails when the host or the --until command does. Retries follow
dynamic_routing (with it off there is one attempt), or with --slice the
governance contract. The exit code is 2 if no attempt passed, and 3 if a human
must decide.`,
		Example: `  gsd-install run gsd-planner "Plan the move to OAuth" --effort max
  gsd-install run gsd-executor "Fix the tests" --until "go test ./..." --slice slice.json --record log.jsonl`,
		Args:              promptAndHostArgs,
		ValidArgsFunction: a.completeAgents(&f.place, 1),
		RunE:              func(cmd *cobra.Command, args []string) error { return a.run(cmd.Context(), &f, args) },
	}
	flags := cmd.Flags()
	flags.Var(word{value: &f.effort, name: "LEVEL"}, "effort", "use this effort on every attempt")
	flags.Var(word{value: &f.until, name: "CMD"}, "until", "a shell command that exits 0 once the task is done")
	flags.Var(word{value: &f.slice, name: "FILE"}, "slice", "govern the run by this slice")
	flags.Var(word{value: &f.record, name: "FILE"}, "record", "append the slice's record to this log")
	flags.BoolVar(&f.dryRun, "dry-run", false, "print the first attempt's command, and start nothing")
	addBinFlag(cmd, &f.bins)
	completeWith(cmd, "effort", resolver.Strings(resolver.Efforts()))
	f.place.addHostFlags(cmd)
	a.addOutputFlags(cmd)
	flags.Lookup("json").Usage = "with --dry-run, print the command as JSON"
	flags.Lookup("host").Usage = "the `HOST` to start (default: the config's runtime, else the first that has the agent)"
	for _, host := range hosts.All() {
		flags.Lookup(string(host.ID)).Hidden = host.Launch == nil
	}
	return cmd
}

func (a *app) run(ctx context.Context, f *runFlags, args []string) error {
	switch {
	case f.record != "" && f.slice == "":
		return errors.New("--record needs --slice, since a record is of a governed slice")
	case f.slice == "-" && args[1] == "-":
		return errors.New("the prompt and the slice cannot both be stdin; put one in a file")
	}
	ws, err := a.open(&f.place)
	if err != nil {
		return err
	}
	job, err := ws.runJob(f, args)
	if err != nil {
		return err
	}
	bins, err := ws.parseBins(f.bins)
	if err != nil {
		return err
	}
	job.Program, job.Missing = bins.find(job.Host)
	if f.dryRun {
		return a.showFirstAttempt(job)
	}
	log, err := ws.openRecordLog(f.record)
	if err != nil {
		return err
	}
	outcome, err := job.Run(ctx)
	if err := errors.Join(err, log.appendAndClose(outcome.Record, job.Agent)); err != nil {
		return err
	}
	return a.conclude(outcome)
}

func (ws *workspace) runJob(f *runFlags, args []string) (job runner.Job, err error) {
	job = runner.Job{Config: ws.config, Until: f.until, Extra: args[2:], Dir: ws.cwd, Stdout: ws.stdout, Stderr: ws.stderr, Announce: ws.announce}
	if job.Effort, err = effortOverride(f.effort); err != nil {
		return job, err
	}
	target, installed, err := ws.findRunnable(args[0])
	if err != nil {
		return job, err
	}
	job.Host, job.Agent, job.File = target.Host, installed.Agent, installed.File
	job.File.Name = cmp.Or(job.File.Name, job.Agent.Name)
	job.Env, job.HostEnv = ws.environ, ws.hostEnviron(target)
	if name := job.Host.OverrideVar; name != "" && ws.getenv(name) != "" {
		ws.note("%s would beat the effort, so the host does not get it when one is passed", name)
	}
	ws.warn(job.Host.Overrides(ws.surroundings(target, false, func(string) string { return "" }))...)
	if f.slice != "" {
		slice, err := ws.readSlice(f.slice)
		if job.Slice = &slice; err != nil {
			return job, err
		}
	}
	job.Prompt, err = ws.readPrompt(args[1])
	return job, err
}

// findRunnable finds the agent's file where the host itself would.
func (ws *workspace) findRunnable(name string) (generator.Target, generator.Installed, error) {
	candidates, err := ws.runnableHosts()
	if err != nil {
		return generator.Target{}, generator.Installed{}, err
	}
	var looked []generator.Target
	for _, host := range candidates {
		for _, target := range ws.placesOf(host) {
			installed, err := ws.survey(target, nil, []string{name})
			if looked = append(looked, target); err != nil {
				return target, generator.Installed{}, err
			}
			if len(installed) == 0 {
				continue
			}
			if problem := installed[0].Problem; problem != nil {
				return target, installed[0], fmt.Errorf("%s: %w", installed[0].Path, problem)
			}
			return target, installed[0], nil
		}
	}
	return generator.Target{}, generator.Installed{}, ws.noSuchAgent(name, looked)
}

func (ws *workspace) runnableHosts() ([]*hosts.Host, error) {
	named, err := ws.flags.namedHosts()
	runnable := slices.DeleteFunc(hosts.All(), func(host *hosts.Host) bool { return host.Launch == nil })
	switch {
	case err != nil:
		return nil, err
	case len(named) > 1 || len(named) == 1 && named[0].Launch == nil || len(named) == 0 && ws.flags.configDir != "":
		var names []string
		for _, host := range runnable {
			names = append(names, "--host "+string(host.ID))
		}
		return nil, errors.New("run starts one host; pass " + strings.Join(names, " or "))
	case len(named) == 1:
		return named, nil
	}
	if i := slices.IndexFunc(runnable, func(host *hosts.Host) bool { return host.ID == ws.config.Runtime() }); i > 0 {
		runnable[0], runnable[i] = runnable[i], runnable[0]
	}
	return runnable, nil
}

// hostEnviron makes the host look for its agents where --home and --config-dir made us look.
func (ws *workspace) hostEnviron(target generator.Target) []string {
	env := slices.Clone(ws.environ)
	if ws.flags.home != "" {
		env = slices.DeleteFunc(env, func(pair string) bool {
			name, _, _ := strings.Cut(pair, "=")
			return slices.Contains(target.Host.DirVars(), name)
		})
		env = append(env, homeVariable()+"="+ws.home)
	}
	if ws.flags.configDir != "" {
		env = append(env, target.Host.DirVars()[0]+"="+target.Dir)
	}
	return env
}
