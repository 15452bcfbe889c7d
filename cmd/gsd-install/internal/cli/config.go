package cli

import (
	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/workspace"
)

func (a *app) configCommand() *cobra.Command {
	set := &cobra.Command{
		Use:     "set KEY VALUE",
		Short:   "Set a key, and update the agents that it concerns",
		Example: "gsd-install config set effort.ceiling high",
		Args:    argsBetween(2, 2, "a key and a value"),
	}
	unset := &cobra.Command{
		Use:     "unset KEY",
		Short:   "Remove a key, and update the agents that it concerned",
		Example: "gsd-install config unset effort.ceiling",
		Args:    argsBetween(1, 1, "a key"),
	}
	a.setUpEditCommand(set, &editFlags{}, func(_ *workspace.Workspace, args []string) ([]setting, error) {
		if err := a.checkConfigSetArgs(args[0], args[1]); err != nil {
			return nil, err
		}
		return []setting{{key: args[0], value: &args[1]}}, nil
	})
	a.setUpEditCommand(unset, &editFlags{}, func(_ *workspace.Workspace, args []string) ([]setting, error) {
		return []setting{{key: args[0]}}, nil
	})
	cmd := groupCommand("config", "Set many agents at once, or cap them all",
		a.configGetCommand(), a.configListCommand(), set, unset)
	cmd.Long = configSummary
	cmd.Example = set.Example
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	return cmd
}
