package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gsd-install/resolver"
)

// version is stamped by the release script, through the linker.
var version = "dev"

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
}

// execute runs one command line and gives its exit code.
func execute(args []string, w world) int {
	a := &app{w, newPrinter(w)}
	root := a.rootCommand()
	root.SetArgs(protectPrompt(root, args))
	err := root.Execute()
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

func (a *app) rootCommand() *cobra.Command {
	root := a.installCommand()
	install := root.RunE
	root.Use, root.Version, root.Example = "gsd-install", version, rootExample
	root.Short, root.Long = "One reasoning-effort policy for every coding agent", rootHelp
	root.SilenceErrors, root.SilenceUsage, root.Args = true, true, noSuchCommand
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

	query := group("query", "Accepted before a query, for scripts written against gsd-core",
		a.resolveExecutionCommand(), a.resolveModelCommand(), a.effortCommand())
	query.Hidden = true
	addGroup(root, "Install and keep in step:", a.installCommand(), a.syncCommand(), a.checkCommand(), a.uninstallCommand())
	addGroup(root, "Ask and prove:", a.explainCommand(), a.verifyCommand(), a.resolveExecutionCommand(), a.resolveModelCommand())
	addGroup(root, "Run and govern:", a.runCommand(), a.governCommand())
	root.AddCommand(a.schemaCommand(), a.effortCommand(), query, configTopic())
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Args = func(_ *cobra.Command, topic []string) error {
		nearest, unknown, _ := root.Find(topic)
		return noSuchCommand(nearest, unknown)
	}
	return root
}

const rootHelp = `gsd-install writes each agent's reasoning effort into the files that your coding
agents really read, from one config: ~/.gsd/defaults.json, or a project's
.planning/config.json. It never overwrites a file of yours.

Exit codes: 0 done or in step, 1 error, 2 something differs, 3 a human must decide.`

const rootExample = `  gsd-install install --home demo   try it in a scratch folder
  gsd-install install               install the built-in agents for yourself
  gsd-install explain               see each agent's effort, and why
  gsd-install verify                prove it on your own hosts, at no token cost`

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

// group makes a command that only holds others, and fails without one of them.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, Args: noSuchCommand, RunE: func(cmd *cobra.Command, _ []string) error {
		return usageError(cmd, fmt.Errorf("%s needs one of: %s", name, strings.Join(commandNames(cmd), ", ")))
	}}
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
