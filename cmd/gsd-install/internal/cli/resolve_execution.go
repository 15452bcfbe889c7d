package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/generator/decide"
	"gsd-install/generator/inventory"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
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
		Short: "Print how an agent should run, as JSON",
		Long: `For a script that starts agents. The answer is the one that install uses, and a
script written for gsd-core's command of this name works unchanged.`,
		Example: "gsd-install resolve-execution gsd-planner --raw",
		Args:    argsBetween(1, 1, "one agent's name"),
		RunE:    func(_ *cobra.Command, args []string) error { return a.resolveExecution(&f, args[0]) },
	}
	flags := cmd.Flags()
	flags.Var(stringFlag{value: &f.effort, placeholder: "LEVEL", allowEmpty: true}, "effort",
		"use this effort on every attempt, whatever the config says")
	flags.Var(stringFlag{value: &f.fastMode, placeholder: "BOOL", allowEmpty: true}, "fast-mode",
		"override fast mode: true or false")
	flags.Var(stringFlag{value: &f.attempt, placeholder: "N"}, "attempt",
		"the attempt's number, from 0, for dynamic_routing")
	flags.Var(stringFlag{value: &f.failure, placeholder: "CLASS"}, "failure-class",
		"why the last attempt failed: "+strings.Join(resolver.Strings(resolver.FailureClasses()), ", "))
	flags.Var(stringFlag{value: &f.host, placeholder: "HOST", allowEmpty: true}, "host",
		"add the arguments that pass the effort to this host")
	completeWith(cmd, "effort", resolver.Efforts)
	completeWith(cmd, "fast-mode", func() []string { return []string{"true", "false"} })
	completeWith(cmd, "failure-class", resolver.FailureClasses)
	completeWith(cmd, "host", hostNames)
	a.addQueryFlags(cmd, &f.queryFlags, "effort")
	return cmd
}

// executionJSON is the output of resolve-execution. Scripts written for gsd-core read it, so its field names are fixed.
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

// requestJSON is the fragment that a script merges into its request to the API.
type requestJSON struct {
	OutputConfig struct {
		Effort resolver.Effort `json:"effort"`
	} `json:"output_config,omitzero"`
	Speed string `json:"speed,omitempty"`
}

// argvJSON is the part of the output that --host adds: the arguments that pass the effort to that host.
type argvJSON struct {
	Host       resolver.Runtime `json:"host"`
	Surface    string           `json:"effort_surface"`
	Argv       []string         `json:"effort_argv"`
	ArgvString string           `json:"effort_argv_string"`
	ArgvValue  nullable         `json:"effort_argv_value"`
}

func (a *app) resolveExecution(f *executionFlags, name string) error {
	query, err := a.parseQuery(f)
	if err != nil {
		return err
	}
	ws, err := a.openQuery(&f.queryFlags)
	if err != nil {
		return err
	}
	var argvHost *host.Host
	if id := resolver.ParseRuntime(f.host); id != "" {
		argvHost = hosts.ForRuntime(id)
	}
	queried := agents.Query(ws, name, query, argvHost)

	runtime := hosts.ForRuntime(ws.Config.Runtime())
	result := executionAsJSON(runtime, queried)
	result.Profile = ws.Config.Profile()
	if argvHost != nil {
		result.argvJSON = a.argvAsJSON(argvHost, queried.Argument)
	}
	if result.FastMode && !result.FastSupported {
		a.note("%s", runtime.NoFastMode())
	}
	return printQueryResult(a.printer, &f.queryFlags, result, string(result.Effort))
}

// parseQuery returns the query that the flags describe. An invalid --effort or --fast-mode is ignored with a warning,
// like an invalid value in the config, so that the next rule decides.
func (a *app) parseQuery(f *executionFlags) (decide.Query, error) {
	var query decide.Query
	if f.attempt != "" {
		attempt, err := strconv.Atoi(f.attempt)
		if err != nil || attempt < 0 {
			return query, fmt.Errorf("--attempt: %q is not a whole number, 0 or more", f.attempt)
		}
		query.Attempt = &attempt
	}
	if f.failure != "" {
		failure, err := resolver.ParseEnum(f.failure, resolver.FailureClasses())
		if err != nil {
			return query, fmt.Errorf("--failure-class: %w", err)
		}
		query.Failure = failure
	}
	override, err := parseEffortFlag(f.effort)
	if err != nil {
		a.warn(err.Error() + " (ignored)")
	}
	query.Override = override
	if f.fastMode == "true" || f.fastMode == "false" {
		query.FastMode = resolver.FromFlag(f.fastMode == "true", "--fast-mode")
	} else if f.fastMode != "" {
		a.warn(fmt.Sprintf("--fast-mode: %q is not true or false (ignored)", f.fastMode))
	}
	return query, nil
}

// parseEffortFlag parses the value of --effort. It returns the zero value, which overrides nothing, for "".
func parseEffortFlag(text string) (resolver.Sourced[resolver.Effort], error) {
	var override resolver.Sourced[resolver.Effort]
	if text == "" {
		return override, nil
	}
	effort, err := resolver.ParseEffort(text)
	if err != nil {
		return override, fmt.Errorf("--effort: %w", err)
	}
	return resolver.FromFlag(effort, "--effort"), nil
}

func executionAsJSON(runtime *host.Host, queried agents.QueryResult) executionJSON {
	fit := queried.Effort.Wanted
	execution := queried.Execution
	result := executionJSON{
		Model:         execution.Model.Value,
		Effort:        fit.Requested,
		Source:        queried.Effort.Source.String(),
		Rendered:      fit.Level,
		Requested:     fit.Requested,
		Clamped:       fit.Clamp != "",
		ClampReason:   nullable(fit.Clamp),
		FastMode:      execution.FastMode.Value,
		FastSupported: queried.Setup.FastWorks,
		UnknownAgent:  !queried.IsKnown,
		Escalation:    execution.Escalation,
	}
	result.Effective, result.EffectiveSource = effectiveEffort(queried.File, fit.Requested)
	if fit.Written != "" {
		result.Param = nullable(runtime.Carrier.Param)
		result.Propagation = nullable(runtime.Carrier.Propagation)
	}
	if runtime.Carrier.Channel == host.InRequest {
		result.Request = &requestJSON{}
		result.Request.OutputConfig.Effort = fit.Written
		if result.FastMode {
			result.Request.Speed = "fast"
		}
	}
	return result
}

// effectiveEffort returns the effort in the agent's installed file, or the resolved effort if there is no file. source
// says which it is, in the terms that gsd-core uses.
func effectiveEffort(installed inventory.HostAgent, resolved resolver.Effort) (effort, source string) {
	switch {
	case installed.Path == "":
		return string(resolved), "resolved"
	case installed.File.HasEffort:
		return installed.File.Effort, "frontmatter"
	}
	return string(resolver.Inherit), "frontmatter-absent"
}

// argvAsJSON returns the arguments that pass the level to the host. It prints a note if the level had to be clamped.
func (a *app) argvAsJSON(h *host.Host, fit host.Fit) *argvJSON {
	result := &argvJSON{Host: h.ID, Surface: "none", Argv: h.Argv(fit.Level)}
	result.ArgvString = strings.Join(result.Argv, " ")
	if h.HasArgv() {
		result.Surface = "argv"
	}
	if len(result.Argv) > 0 {
		result.ArgvValue = nullable(fit.Level)
		if fit.Clamp != "" {
			a.note("%s", fit.Clamp)
		}
	}
	return result
}
