package cli

import (
	"errors"
	"fmt"
	"gsd-install/resolver"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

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
	return usageError(cmd, fmt.Errorf("unknown command %q%s", args[0], suggestCommand(cmd, args[0])))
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
