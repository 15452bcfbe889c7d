package cli

import (
	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/edit"
)

func (a *app) removeCommand() *cobra.Command {
	var flags installFlags
	cmd := &cobra.Command{
		Use:   "remove NAME...",
		Short: "Take an agent or a source out of the install",
		Long: `Removes installed agents, by name or glob, or a whole source, and remembers
that. A file that you edited is kept.`,
		Example: "gsd-install remove python-pro",
		Args:    argsBetween(1, unlimited, "the names of agents or sources"),
		RunE: func(_ *cobra.Command, names []string) error {
			ws, selection, err := a.openWithTemplates(&flags.location, &flags.templates)
			if err != nil {
				return err
			}
			plan, err := edit.Remove(ws, selection, names, flags.options)
			if err != nil {
				return err
			}
			return a.reportPlan(plan, flags.options)
		},
	}
	flags.templates.flags = cmd.Flags() // remove has no template flags, but openWithTemplates looks for one
	flags.location.addHostFlags(cmd)
	flags.location.addWritingFlags(cmd, &flags.options)
	a.addOutputFlags(cmd)
	return cmd
}
