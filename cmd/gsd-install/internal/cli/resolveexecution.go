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
		Args:    takes(1, 1, "one agent's name"),
		RunE:    func(_ *cobra.Command, args []string) error { return a.resolveExecution(&f, args[0]) },
	}
	flags := cmd.Flags()
	flags.Var(word{&f.effort, "LEVEL", true}, "effort", "use this effort on every attempt, whatever the config says")
	flags.Var(word{&f.fastMode, "BOOL", true}, "fast-mode", "override fast mode: true or false")
	flags.Var(word{value: &f.attempt, name: "N"}, "attempt", "the attempt's number, from 0, for dynamic_routing")
	flags.Var(word{value: &f.failure, name: "CLASS"}, "failure-class",
		"why the last attempt failed: "+strings.Join(resolver.Strings(resolver.FailureClasses()), ", "))
	flags.Var(word{&f.host, "HOST", true}, "host", "add the arguments that pass the effort to this host")
	completeWith(cmd, "effort", resolver.Efforts)
	completeWith(cmd, "fast-mode", func() []string { return []string{"true", "false"} })
	completeWith(cmd, "failure-class", resolver.FailureClasses)
	completeWith(cmd, "host", hostNames)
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
	query, err := a.readQuery(f)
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
	result := describe(runtime, queried)
	result.Profile = ws.Config.Profile()
	if argvHost != nil {
		result.argvJSON = a.describeArgv(argvHost, queried.Argument)
	}
	if result.FastMode && !result.FastSupported {
		a.note("%s", runtime.NoFastMode())
	}
	return answer(a.printer, &f.queryFlags, result, string(result.Effort))
}

// readQuery lets an invalid override fall through with a warning, like any other layer.
func (a *app) readQuery(f *executionFlags) (call decide.Query, err error) {
	if f.attempt != "" {
		attempt, err := strconv.Atoi(f.attempt)
		call.Attempt = &attempt
		if err != nil || attempt < 0 {
			return call, fmt.Errorf("--attempt: %q is not a whole number, 0 or more", f.attempt)
		}
	}
	if f.failure != "" {
		if call.Failure, err = resolver.ParseWord(f.failure, resolver.FailureClasses()); err != nil {
			return call, fmt.Errorf("--failure-class: %w", err)
		}
	}
	if call.Override, err = effortOverride(f.effort); err != nil {
		a.warn(err.Error() + " (ignored)")
	}
	if f.fastMode == "true" || f.fastMode == "false" {
		call.FastMode = resolver.FromFlag(f.fastMode == "true", "--fast-mode")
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
	return resolver.FromFlag(effort, "--effort"), nil
}

func describe(runtime *host.Host, queried agents.Queried) executionJSON {
	fit, execution := queried.Effort.Wanted, queried.Execution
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

// effectiveEffort gives what the runtime's installed file says, in gsd-core's words.
func effectiveEffort(installed inventory.HostAgent, resolved resolver.Effort) (effort, source string) {
	switch {
	case installed.Path == "":
		return string(resolved), "resolved"
	case installed.File.HasEffort:
		return installed.File.Effort, "frontmatter"
	}
	return string(resolver.Inherit), "frontmatter-absent"
}

func (a *app) describeArgv(h *host.Host, fit host.Fit) *argvJSON {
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
