package cli

import (
	"github.com/spf13/cobra"
)

func (a *app) governCommand() *cobra.Command {
	return groupCommand("govern", "Decide the next step of a piece of work, or validate its record",
		a.governDecideCommand(), a.governValidateCommand())
}
