package cli

import (
	"bufio"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"gsd-install/generator/workspace"
)

type uninstallFlags struct {
	place  placeFlags
	manner workspace.Manner
	force  bool
}

func (a *app) uninstallCommand() *cobra.Command {
	var flags uninstallFlags
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Take back what gsd-install wrote",
		Long: `Removes the agent files that gsd-install wrote and nobody has edited, and the live
extension. Adopted agents get their authors' efforts back. Edited files, your
own agents, your config and the backups stay.`,
		Args: noArguments(),
		RunE: func(*cobra.Command, []string) error { return a.uninstall(&flags) },
	}
	flags.place.addHostFlags(cmd)
	cmd.Flags().BoolVar(&flags.force, "force", false,
		"remove edited files too, after saving each under gsd-install-backups/")
	addMannerFlags(cmd, &flags.manner)
	a.addOutputFlags(cmd)
	return cmd
}

func (a *app) uninstall(flags *uninstallFlags) error {
	ws, err := a.open(&flags.place)
	if err != nil {
		return err
	}
	job, fallsBack, err := ws.Uninstall(flags.force)
	if err != nil {
		return err
	}
	if fallsBack && !flags.manner.DryRun && isTerminal(a.stdin) {
		a.tell("This project has no install. Remove your global one instead? [y/N]")
		answer, _ := bufio.NewReader(a.stdin).ReadString('\n') // no answer is a no
		if !strings.HasPrefix(strings.ToLower(strings.TrimSpace(answer)), "y") {
			return errors.New("nothing was removed; pass --global to remove the global install")
		}
	}
	plan, err := ws.CarryOut(job, flags.manner)
	if err != nil {
		return err
	}
	return a.report(plan, flags.manner)
}
