package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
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
		err = a.withMeantName(root.ExecuteC())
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

// forScripts is the job of the commands that the top help only names.
const forScripts = ""

func (a *app) menu() []menuItem {
	const see, set, prove, spendLess = "See", "Set", "Prove", "Spend less"
	const takeBack, share = "Take back", "Install agents, for you or a team"
	return []menuItem{
		{see, "list", a.listCommand},
		{see, "status", a.statusCommand},
		{see, "explain", a.explainCommand},
		{set, "set", a.setCommand},
		{set, "live", a.liveCommand},
		{set, "config", a.configCommand},
		{set, "effort-sync", a.syncCommand},
		{prove, "verify", a.verifyCommand},
		{spendLess, "usage", a.usageCommand},
		{spendLess, "tune", a.tuneCommand},
		{takeBack, "undo", a.undoCommand},
		{takeBack, "unset", a.unsetCommand},
		{takeBack, "uninstall", a.uninstallCommand},
		{share, "add", a.addCommand},
		{share, "remove", a.removeCommand},
		{share, "sources", a.sourcesCommand},
		{share, "install", a.installCommand},
		{share, "check", a.checkCommand},
		{forScripts, "run", a.runCommand},
		{forScripts, "govern", a.governCommand},
		{forScripts, "resolve-execution", a.resolveExecutionCommand},
		{forScripts, "resolve-model", a.resolveModelCommand},
		{forScripts, "schema", a.schemaCommand},
		{forScripts, "effort", a.effortCommand},
		{forScripts, "query", a.queryCommand},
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

	root.SetHelpFunc(a.printHelp)
	root.SetHelpCommand(helpCommand())
	menu := a.menu()
	isAskedFor := func(item menuItem) bool { return len(args) > 0 && item.name == args[0] }
	if at := slices.IndexFunc(menu, isAskedFor); at >= 0 {
		menu = menu[at : at+1]
	}
	for _, item := range menu {
		root.AddCommand(item.build())
	}
	return root
}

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
