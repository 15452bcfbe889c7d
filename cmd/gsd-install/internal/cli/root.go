package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gsd-install/resolver"
)

// An exitCode ends a command that has already said all that it has to.
type exitCode int

const (
	exitError       exitCode = 1
	exitDiffers     exitCode = 2
	exitNeedsHuman  exitCode = 3
	exitInterrupted exitCode = 130
)

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// differsIf gives exit code 2 for something that ran but is not in step.
func differsIf(differs bool) error {
	if differs {
		return exitDiffers
	}
	return nil
}

// An app is one run of the program.
type app struct {
	world
	*printer
	// args is the command line, and endStep ends the step for undo that the command has begun, if it has.
	args    []string
	endStep func()
}

// execute runs one command line and gives its exit code.
func execute(args []string, w world) int {
	if len(args) > 1 && args[0] == hookCommand {
		hook(args[1:], w)
		return 0
	}
	a := &app{world: w, printer: newPrinter(w), args: args, endStep: func() {}}
	root := a.rootCommand(args)
	args, err := protectPrompt(root, args)
	if err == nil {
		root.SetArgs(args)
		err = root.Execute()
	}
	a.endStep()
	if flushing := a.flush(); flushing != nil {
		err = fmt.Errorf("cannot write the output: %w", flushing)
	}
	code, decided := errors.AsType[exitCode](err)
	if err != nil && !decided {
		a.printError(err)
		_ = a.flush() // there is nowhere left to report a failure
		return int(exitError)
	}
	return int(code)
}

// A menuItem is a command, and the job under which the help shows it.
type menuItem struct {
	job, name string
	build     func() *cobra.Command
}

func (a *app) menu() []menuItem {
	const see, set, prove, measure, script = "See:", "Set:", "Prove:", "Measure:", "Run and script:"
	return []menuItem{
		{see, "status", a.statusCommand},
		{see, "list", a.listCommand},
		{see, "explain", a.explainCommand},
		{set, "set", a.setCommand},
		{set, "unset", a.unsetCommand},
		{set, "config", a.configCommand},
		{set, "add", a.addCommand},
		{set, "remove", a.removeCommand},
		{see, "sources", a.sourcesCommand},
		{set, "install", a.installCommand},
		{set, "effort-sync", a.syncCommand},
		{set, "live", a.liveCommand},
		{set, "uninstall", a.uninstallCommand},
		{set, "undo", a.undoCommand},
		{prove, "verify", a.verifyCommand},
		{prove, "check", a.checkCommand},
		{measure, "usage", a.usageCommand},
		{measure, "tune", a.tuneCommand},
		{script, "run", a.runCommand},
		{script, "govern", a.governCommand},
		{script, "resolve-execution", a.resolveExecutionCommand},
		{script, "resolve-model", a.resolveModelCommand},
		{script, "schema", a.schemaCommand},
		{script, "effort", a.effortCommand},
		{script, "query", a.queryCommand},
	}
}

func (a *app) queryCommand() *cobra.Command {
	query := group("query", "Accepted before a query, for scripts written against gsd-core",
		a.resolveExecutionCommand(), a.resolveModelCommand(), a.effortCommand())
	query.Hidden = true
	return query
}

// rootCommand builds only the command that the arguments start with, if they do, since start-up time counts.
func (a *app) rootCommand(args []string) *cobra.Command {
	root := a.installCommand()
	install := root.RunE
	root.Use = "gsd-install"
	root.Version = a.version
	root.Short = "One reasoning-effort policy for every coding agent"
	root.Long = rootHelp
	root.Example = rootExample
	root.SilenceErrors = true
	root.SilenceUsage = true
	root.Args = noSuchCommand
	root.Flags().VisitAll(func(flag *pflag.Flag) { flag.Hidden = true })
	root.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case namesHostOrScope(cmd.Flags()):
			return install(cmd, args)
		case cmd.Flags().NFlag() > 0:
			return usageError(cmd, errors.New("name a command, such as install"))
		}
		return cmd.Help()
	}
	root.SetFlagErrorFunc(flagError)
	root.SetIn(a.stdin)
	root.SetOut(a.out)
	root.SetErr(a.log)

	menu := a.menu()
	if at := slices.IndexFunc(
		menu,
		func(item menuItem) bool { return len(args) > 0 && item.name == args[0] },
	); at >= 0 {
		menu = menu[at : at+1]
	}
	for _, item := range menu {
		if !root.ContainsGroup(item.job) {
			root.AddGroup(&cobra.Group{ID: item.job, Title: item.job})
		}
		cmd := item.build()
		cmd.GroupID = item.job
		root.AddCommand(cmd)
	}
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Args = func(_ *cobra.Command, topic []string) error {
		nearest, unknown, _ := root.Find(topic)
		return noSuchCommand(nearest, unknown)
	}
	return root
}

const rootHelp = `A coding agent's reasoning effort decides how well it works and what it costs.
gsd-install shows the effort of every agent that your hosts load, sets it from
one config, proves that it reaches the model, and reports what each one spends.

Exit codes: 0 done, 1 error, 2 something differs, 3 a human must decide.`

const rootExample = `  gsd-install list                    see every agent, and what it will run at
  gsd-install set code-reviewer low   change one
  gsd-install verify                  prove it on your hosts, at no token cost
  gsd-install usage --since 7d        see what each agent spent`

// group makes a command that only holds others, and fails without one of them.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use:   name,
		Short: short,
		Args:  noSuchCommand,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return usageError(cmd, fmt.Errorf("%s needs one of: %s", name, strings.Join(commandNames(cmd), ", ")))
		},
	}
	cmd.AddCommand(commands...)
	return cmd
}

func commandNames(parent *cobra.Command) []string {
	var names []string
	for _, cmd := range parent.Commands() {
		names = append(names, cmd.Name())
	}
	return names
}

func noSuchCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	return usageError(cmd, fmt.Errorf("unknown command %q%s", args[0], resolver.Suggest(args[0], commandNames(cmd))))
}

// takes checks the number of arguments. A maximum below 0 is none.
func takes(least, most int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return usageError(cmd, fmt.Errorf("%s takes %s, and was given %d", cmd.Name(), what, len(args)))
		}
		return nil
	}
}

func noArguments() cobra.PositionalArgs { return takes(0, 0, "no arguments") }

func flagError(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
		err = fmt.Errorf("%w%s", err, resolver.Suggest(unknown.GetSpecifiedName(), names))
	}
	return usageError(cmd, err)
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nsee: %s --help", err, cmd.CommandPath())
}
