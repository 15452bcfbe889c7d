package cli

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// An app is the state of one run of the program. The commands are its methods.
type app struct {
	world
	*printer
	// args is the command line as it was typed, without the program's name.
	args []string
	// endStep finishes the step in the undo history that the command began. It does nothing if there is none.
	endStep func()
}

// execute runs one command line and returns its exit code.
func execute(args []string, w world) int {
	if len(args) > 1 && args[0] == hookCommand {
		hook(args[1:], w)
		return 0
	}
	a := &app{world: w, printer: newPrinter(w), args: args, endStep: func() {}}
	root := a.rootCommand(args)
	args, err := normalizeRunArgs(root, args)
	if err == nil {
		root.SetArgs(args)
		err = a.suggestAgentName(root.ExecuteC())
	}
	a.endStep()
	if flushErr := a.flush(); flushErr != nil {
		err = fmt.Errorf("cannot write the output: %w", flushErr)
	}
	code, isExitCode := errors.AsType[exitCode](err)
	if err != nil && !isExitCode {
		a.printError(err)
		_ = a.flush() // there is nowhere left to report a failure
		return int(exitError)
	}
	return int(code)
}

// A menuItem is a top-level command, and the section of the top help that lists it.
type menuItem struct {
	section, name string
	build         func() *cobra.Command
}

// forScripts is the section of the commands that get no line of their own in the top help.
const forScripts = ""

// menu returns the top-level commands, in the order in which the help lists them.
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
		{set, "effort-sync", a.effortSyncCommand},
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

// rootCommand returns the command tree. If args starts with the name of a command, only that command is built, to keep
// start-up fast.
func (a *app) rootCommand(args []string) *cobra.Command {
	// The root is a copy of install with its flags hidden, so that gsd-core's `gsd-install --codex --global` installs.
	root := a.installCommand()
	install := root.RunE
	root.Use = "gsd-install"
	root.Version = versionOf(a.stamped, debug.ReadBuildInfo)
	root.SilenceErrors = true
	root.SilenceUsage = true
	root.Args = rejectUnknownCommand
	root.Flags().VisitAll(func(flag *pflag.Flag) { flag.Hidden = true })
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if hasHostOrScopeFlag(cmd.Flags()) {
			return install(cmd, args)
		}
		if cmd.Flags().NFlag() > 0 {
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

// groupCommand returns a command that only contains subcommands. Running it without one is an error.
func groupCommand(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use:   name,
		Short: short,
		Args:  rejectUnknownCommand,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return usageError(cmd, fmt.Errorf("%s needs one of: %s", name, strings.Join(commandNames(cmd), ", ")))
		},
	}
	cmd.AddCommand(commands...)
	return cmd
}
