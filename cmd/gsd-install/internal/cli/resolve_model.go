package cli

import (
	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/generator/decide"
	"gsd-install/resolver"
)

// modelJSON is the output of resolve-model.
type modelJSON struct {
	Model        resolver.Model  `json:"model"`
	Profile      string          `json:"profile"`
	Effort       resolver.Effort `json:"effort"`
	Tier         resolver.Model  `json:"tier"`
	UnknownAgent bool            `json:"unknown_agent,omitempty"`
}

func (a *app) resolveModelCommand() *cobra.Command {
	var flags queryFlags
	cmd := &cobra.Command{
		Use:   "resolve-model AGENT",
		Short: "Print an agent's model and effort as JSON",
		Long: `Prints the model that the config gives an agent on its runtime. As in gsd-core,
extra arguments are ignored.`,
		Example:            "gsd-install resolve-model gsd-planner --raw",
		Args:               argsBetween(1, unlimited, "an agent's name"),
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(_ *cobra.Command, args []string) error {
			ws, err := a.openQuery(&flags)
			if err != nil {
				return err
			}
			queried := agents.Query(ws, args[0], decide.Query{}, nil)
			model := queried.Execution.Model
			result := modelJSON{
				Model:        model.Value,
				Profile:      ws.Config.Profile(),
				Effort:       queried.Effort.Wanted.Requested,
				Tier:         model.Tier,
				UnknownAgent: !queried.IsKnown,
			}
			return printQueryResult(a.printer, &flags, result, string(model.Value))
		},
	}
	a.addQueryFlags(cmd, &flags, "model")
	return cmd
}
