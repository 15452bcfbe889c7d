package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gsd-install/resolver"
)

func commandNames(parent *cobra.Command) []string {
	var names []string
	for _, cmd := range parent.Commands() {
		names = append(names, cmd.Name())
	}
	return names
}

// rejectUnknownCommand is the argument check of a command that has subcommands. An argument that is left over is
// reported as an unknown command.
func rejectUnknownCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	return usageError(cmd, fmt.Errorf("unknown command %q%s", args[0], suggestCommand(cmd, args[0])))
}

// unlimited is the maximum of a command that takes any number of arguments.
const unlimited = -1

// argsBetween returns a check that a command has from minArgs to maxArgs arguments. what describes the arguments for
// the error message.
func argsBetween(minArgs, maxArgs int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		tooMany := maxArgs != unlimited && len(args) > maxArgs
		if len(args) < minArgs || tooMany {
			return usageError(cmd, fmt.Errorf("%s takes %s, and was given %d", cmd.Name(), what, len(args)))
		}
		return nil
	}
}

func noArguments() cobra.PositionalArgs { return argsBetween(0, 0, "no arguments") }

// flagError turns an error from parsing flags into a usage error. For an unknown flag, it suggests a similar one.
func flagError(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
		err = fmt.Errorf("%w%s", err, resolver.Suggest(unknown.GetSpecifiedName(), names))
	}
	return usageError(cmd, err)
}

// usageError returns err with a line that points to the command's help.
func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nsee: %s --help", err, cmd.CommandPath())
}
