package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/cmd/gsd-install/internal/workspace"
)

type uninstallFlags struct {
	place        placeFlags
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
		Args:    a.noNames(&flags.place, takingBack),
		RunE:    func(*cobra.Command, []string) error { return a.uninstall(&flags) },
	}
	flags.place.addHostFlags(cmd)
	cmd.Flags().BoolVar(&flags.force, "force", false,
		"remove edited files too, after saving each under gsd-install-backups/")
	cmd.Flags().BoolVar(
		&flags.purge,
		"purge",
		false,
		"also remove the history and the cache, so that nothing can be undone",
	)
	flags.place.addWritingFlags(cmd, &flags.options)
	a.addOutputFlags(cmd)
	return cmd
}

func (a *app) uninstall(flags *uninstallFlags) error {
	ws, err := a.open(&flags.place)
	if err != nil {
		return err
	}
	job, fallsBack, err := edit.Uninstall(ws, flags.force)
	if err != nil {
		return err
	}
	asks := fallsBack && !flags.options.DryRun && isTerminal(a.stdin)
	if asks && !a.confirms("This project has no install. Remove your global one instead?") {
		return errors.New("nothing was removed; pass --global to remove the global install")
	}
	// The history is the way back from a run that went wrong, so it stays then.
	if err := a.carryOut(ws, job, flags.options); err != nil || !flags.purge {
		return err
	}
	removed, configs, err := edit.Purge(ws, flags.options)
	verb := "removed"
	if flags.options.DryRun {
		verb = "to remove"
	}
	for _, dir := range removed {
		a.say(plain, "%s: %s", verb, dir)
	}
	for _, config := range configs {
		a.say(plain, "Your config stays, for you to keep or delete: %s", config)
	}
	return err
}
