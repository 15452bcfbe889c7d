package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/cmd/gsd-install/internal/workspace"
)

type uninstallFlags struct {
	location     locationFlags
	options      workspace.WriteOptions
	force, purge bool
}

func (a *app) uninstallCommand() *cobra.Command {
	var flags uninstallFlags
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Take back all that gsd-install wrote",
		Long: `Removes the agents that gsd-install wrote and nobody has edited, and turns live
off. Every other agent gets its author's effort and model back. Edited files,
your config and the backups stay.`,
		Example: "gsd-install uninstall --purge",
		Args:    a.rejectNames(&flags.location, removalCommand),
		RunE:    func(*cobra.Command, []string) error { return a.uninstall(&flags) },
	}
	flags.location.addHostFlags(cmd)
	cmd.Flags().BoolVar(&flags.force, "force", false,
		"remove edited files too, after saving each under gsd-install-backups/")
	cmd.Flags().BoolVar(&flags.purge, "purge", false,
		"also remove the history and the cache, so that nothing can be undone")
	flags.location.addWritingFlags(cmd, &flags.options)
	a.addOutputFlags(cmd)
	return cmd
}

func (a *app) uninstall(flags *uninstallFlags) error {
	ws, err := a.open(&flags.location)
	if err != nil {
		return err
	}
	job, fallsBackToGlobal, err := edit.Uninstall(ws, flags.force)
	if err != nil {
		return err
	}
	mustAsk := fallsBackToGlobal && !flags.options.DryRun && isTerminal(a.stdin)
	if mustAsk && !a.confirm("This project has no install. Remove your global one instead?") {
		return errors.New("nothing was removed; pass --global to remove the global install")
	}
	if err := a.applyAndReport(ws, job, flags.options); err != nil {
		return err // do not purge, since the user needs the history to undo an uninstall that went wrong
	}
	if !flags.purge {
		return nil
	}
	removed, configs, err := edit.Purge(ws, flags.options)
	verb := "removed"
	if flags.options.DryRun {
		verb = "to remove"
	}
	for _, dir := range removed {
		a.printf(plain, "%s: %s", verb, dir)
	}
	for _, config := range configs {
		a.printf(plain, "Your config stays, for you to keep or delete: %s", config)
	}
	return err
}
