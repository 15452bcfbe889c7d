package cli

import (
	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/resolver/governance"
)

func (a *app) governDecideCommand() *cobra.Command {
	var location locationFlags
	var confirmed bool
	cmd := &cobra.Command{
		Use:   "decide [FILE]",
		Short: "Say whether a piece of work gets more effort, less, or a human",
		Long: `Reads a slice, which describes one piece of work, from FILE or stdin, and prints
the decision as JSON. The exit code is 3 when a human must decide. Only
classification is required:

  {"classification": {"reversibility": "high", "uncertainty": "low",
     "risk_of_error": "low", "blast_radius": "local", "context_need": "local",
     "tool_need": "write"},
   "signals": ["test_or_validation_failure"]}`,
		Example: "gsd-install govern decide slice.json",
		Args:    argsBetween(0, 1, "at most one file"),
		RunE: func(_ *cobra.Command, args []string) error {
			ws, err := a.open(&location)
			if err != nil {
				return err
			}
			file := "-"
			if len(args) > 0 {
				file = args[0]
			}
			slice, err := a.readSlice(ws, file, confirmed)
			if err != nil {
				return err
			}
			decision := governance.Decide(slice, ws.Config.Governance())
			if err := printJSON(a.printer, decision); err != nil {
				return err
			}
			if decision.HumanCheckpoint {
				return exitNeedsHuman
			}
			return nil
		},
	}
	addConfirmedFlag(cmd, &confirmed)
	location.addConfigFlags(cmd)
	acceptJSONFlag(cmd)
	return cmd
}

func addConfirmedFlag(cmd *cobra.Command, confirmed *bool) {
	cmd.Flags().BoolVar(confirmed, "confirmed", false, "the user, who is to be asked before a write, has said yes")
}

// readSlice reads a slice, which describes one piece of governed work, from a file or from stdin if file is "-".
func (a *app) readSlice(ws *workspace.Workspace, file string, confirmed bool) (governance.Slice, error) {
	input, name, err := a.openInput(ws, file)
	if err != nil {
		return governance.Slice{}, err
	}
	defer input.Close()
	slice, err := governance.ReadSlice(name, input)
	slice.Confirmed = confirmed
	return slice, err
}
