package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"gsd-install/hosts"
	"gsd-install/resolver"
)

type executionFlags struct {
	queryFlags
	effort, fastMode, attempt, failure, host string
}

func (a *app) resolveExecutionCommand() *cobra.Command {
	var f executionFlags
	cmd := &cobra.Command{
		Use:   "resolve-execution AGENT",
		Short: "Print how an agent should run as JSON: model, effort and fast mode",
		Long: `For orchestrators, at spawn time. The answer comes from the resolver that install
uses, and a script written for gsd-core's command of this name works unchanged.`,
		Example: `  gsd-install resolve-execution gsd-planner --raw
  gsd-install resolve-execution gsd-executor --attempt 1 --host codex --pick effort_argv_string`,
		Args: takes(1, 1, "one agent's name"),
		RunE: func(_ *cobra.Command, args []string) error { return a.resolveExecution(&f, args[0]) },
	}
	flags := cmd.Flags()
	flags.Var(word{&f.effort, "LEVEL", true}, "effort", "use this effort on every attempt, whatever the config says")
	flags.Var(word{&f.fastMode, "BOOL", true}, "fast-mode", "override fast mode: true or false")
	flags.Var(word{value: &f.attempt, name: "N"}, "attempt", "the attempt's number, from 0, for dynamic_routing")
	flags.Var(word{value: &f.failure, name: "CLASS"}, "failure-class", "why the last attempt failed: "+strings.Join(resolver.Strings(resolver.FailureClasses()), ", "))
	flags.Var(word{&f.host, "HOST", true}, "host", "add the arguments that pass the effort to this host")
	completeWith(cmd, "effort", resolver.Strings(resolver.Efforts()))
	completeWith(cmd, "fast-mode", []string{"true", "false"})
	completeWith(cmd, "failure-class", resolver.Strings(resolver.FailureClasses()))
	completeWith(cmd, "host", hostNames())
	a.addQueryFlags(cmd, &f.queryFlags, "effort")
	return cmd
}

type executionJSON struct {
	Model           resolver.Model  `json:"model"`
	Profile         string          `json:"profile"`
	Effort          resolver.Effort `json:"effort"`
	Source          string          `json:"effort_source"`
	Rendered        resolver.Effort `json:"effort_rendered"`
	Param           nullable        `json:"effort_param"`
	Propagation     nullable        `json:"effort_propagation"`
	Requested       resolver.Effort `json:"effort_requested"`
	Clamped         bool            `json:"effort_clamped"`
	ClampReason     nullable        `json:"effort_clamp_reason"`
	Effective       string          `json:"effort_effective"`
	EffectiveSource string          `json:"effort_effective_source"`
	FastMode        bool            `json:"fast_mode"`
	FastSupported   bool            `json:"fast_mode_supported"`
	Request         *requestJSON    `json:"request,omitempty"`
	*argvJSON
	UnknownAgent bool                 `json:"unknown_agent,omitempty"`
	Escalation   *resolver.Escalation `json:"escalation,omitempty"`
}

// requestJSON is the fragment to merge into a call to the API.
type requestJSON struct {
	OutputConfig struct {
		Effort resolver.Effort `json:"effort"`
	} `json:"output_config,omitzero"`
	Speed string `json:"speed,omitempty"`
}

type argvJSON struct {
	Host       resolver.Runtime `json:"host"`
	Surface    string           `json:"effort_surface"`
	Argv       []string         `json:"effort_argv"`
	ArgvString string           `json:"effort_argv_string"`
	ArgvValue  nullable         `json:"effort_argv_value"`
}

func (a *app) resolveExecution(f *executionFlags, name string) error {
	call, err := a.invocation(f)
	if err != nil {
		return err
	}
	ws, err := a.openQuery(&f.queryFlags)
	if err != nil {
		return err
	}
	runtime, argvHost := hosts.ForRuntime(ws.config.Runtime()), resolver.ParseRuntime(f.host)
	agent, known := ws.lookUp(name, cmp.Or(argvHost, runtime.ID))
	setup := runtime.Setup(ws.config, agent)
	call.Agent, call.Runtime, call.Ladder = agent, runtime.ID, runtime.Rungs(ws.config, setup.Model)
	execution := ws.config.Execution(call)

	result := describe(runtime, execution, runtime.Fit(ws.config, execution.Effort.Value, setup.Model))
	result.Profile, result.UnknownAgent, result.FastSupported = ws.config.Profile(), !known, setup.FastWorks
	result.Effective, result.EffectiveSource = ws.effectiveEffort(runtime, agent, result.Effort)
	if argvHost != "" {
		result.argvJSON = ws.argvFor(hosts.ForRuntime(argvHost), agent, result.Effort)
	}
	if execution.Model.Warning != "" {
		a.warn(execution.Model.Warning)
	}
	if result.FastMode && !result.FastSupported {
		a.note("%s", runtime.NoFastMode())
	}
	return answer(a.printer, &f.queryFlags, result, string(result.Effort))
}

// invocation lets an invalid override fall through with a warning, like any other layer.
func (a *app) invocation(f *executionFlags) (call resolver.Invocation, err error) {
	if f.attempt != "" {
		attempt, err := strconv.Atoi(f.attempt)
		if call.Attempt = &attempt; err != nil || attempt < 0 {
			return call, fmt.Errorf("--attempt: %q is not a whole number, 0 or more", f.attempt)
		}
	}
	if f.failure != "" {
		if call.Failure, err = resolver.ParseWord(f.failure, resolver.FailureClasses()); err != nil {
			return call, fmt.Errorf("--failure-class: %w", err)
		}
	}
	if call.Effort, err = effortOverride(f.effort); err != nil {
		a.warn(err.Error() + " (ignored)")
	}
	if f.fastMode == "true" || f.fastMode == "false" {
		call.FastMode = resolver.Sourced[bool]{Value: f.fastMode == "true", Source: resolver.Source{Key: "--fast-mode"}}
	} else if f.fastMode != "" {
		a.warn(fmt.Sprintf("--fast-mode: %q is not true or false (ignored)", f.fastMode))
	}
	return call, nil
}

func effortOverride(text string) (resolver.Sourced[resolver.Effort], error) {
	var override resolver.Sourced[resolver.Effort]
	if text == "" {
		return override, nil
	}
	effort, err := resolver.ParseEffort(text)
	if err != nil {
		return override, fmt.Errorf("--effort: %w", err)
	}
	override.Value, override.Source.Key = effort, "--effort"
	return override, nil
}

func describe(runtime *hosts.Host, execution resolver.Execution, fit hosts.Fit) executionJSON {
	result := executionJSON{
		Model: execution.Model.Value, Effort: fit.Requested, Source: execution.Effort.Source.String(),
		Rendered: fit.Level, Requested: fit.Requested, Clamped: fit.Clamp != "", ClampReason: nullable(fit.Clamp),
		FastMode: execution.FastMode.Value, Escalation: execution.Escalation,
	}
	if fit.Written != "" {
		result.Param, result.Propagation = nullable(runtime.Param), nullable(runtime.Propagation)
	}
	if runtime.ID == resolver.API {
		result.Request = &requestJSON{}
		result.Request.OutputConfig.Effort = fit.Written
		if result.FastMode {
			result.Request.Speed = "fast"
		}
	}
	return result
}

// effectiveEffort gives what the runtime's installed file says, which is what a spawn would get.
func (ws *workspace) effectiveEffort(runtime *hosts.Host, agent resolver.Agent, resolved resolver.Effort) (effort, source string) {
	for _, target := range ws.placesOf(runtime) {
		path := filepath.Join(target.AgentsDir(), agent.FileName+runtime.Suffix)
		var file hosts.File
		content, err := ws.disk.ReadFile(path)
		if err == nil {
			file, err = runtime.Read(content)
		}
		switch {
		case err == nil && file.HasEffort:
			return file.Effort, "frontmatter"
		case err == nil:
			return string(resolver.Inherit), "frontmatter-absent"
		case !errors.Is(err, fs.ErrNotExist):
			ws.warn(fmt.Sprintf("%s: its effort cannot be read: %v", path, err))
		}
	}
	return string(resolved), "resolved"
}

func (ws *workspace) argvFor(host *hosts.Host, agent resolver.Agent, effort resolver.Effort) *argvJSON {
	fit := host.Fit(ws.config, effort, host.Setup(ws.config, agent).Model)
	result := &argvJSON{Host: host.ID, Surface: "none", Argv: host.Argv(fit.Level)}
	result.ArgvString = strings.Join(result.Argv, " ")
	if host.HasArgv() {
		result.Surface = "argv"
	}
	if len(result.Argv) > 0 {
		result.ArgvValue = nullable(fit.Level)
		if fit.Clamp != "" {
			ws.note("%s", fit.Clamp)
		}
	}
	return result
}
