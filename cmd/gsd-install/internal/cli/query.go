package cli

import (
	"encoding/json"
	"errors"

	"gsd-install/cmd/gsd-install/internal/workspace"

	"github.com/spf13/cobra"
)

// queryFlags are what resolve-execution and resolve-model share.
type queryFlags struct {
	place      placeFlags
	raw        bool
	pick       string
	workstream string
}

func (a *app) addQueryFlags(cmd *cobra.Command, f *queryFlags, rawField string) {
	flags := cmd.Flags()
	flags.BoolVar(&f.raw, "raw", false, "print only the "+rawField)
	flags.Var(word{value: &f.pick, name: "FIELD"}, "pick", "print one field, such as escalation.attempted[0]")
	f.place.addScopeFlags(cmd)
	f.place.ConfigDirIsRuntimes = true
	flags.Var(word{value: &f.place.ProjectDir, name: "DIR"}, "project-dir",
		"the project's root, in place of a search upward")
	flags.BoolVar(&a.jsonErrors, "json-errors", false, "print an error as JSON")
	flags.StringVar(&f.workstream, "ws", "", "")
	flags.String("exit-contract", "", "")
	hideFlags(cmd, "ws", "exit-contract")
	acceptJSONFlag(cmd)
	cmd.ValidArgsFunction = a.completeAgents(&f.place, 1)
}

// acceptJSONFlag is for a command that prints JSON anyway.
func acceptJSONFlag(cmd *cobra.Command) {
	cmd.Flags().Bool("json", false, "")
	hideFlags(cmd, "json")
}

// openQuery goes on without a broken config file: a workflow in mid-run needs an answer.
func (a *app) openQuery(flags *queryFlags) (*workspace.Workspace, error) {
	if flags.raw && flags.pick != "" {
		return nil, errors.New("--raw and --pick exclude each other; pass one")
	}
	ws, err := a.openLeniently(&flags.place)
	if err != nil {
		return nil, err
	}
	if flags.workstream != "" {
		a.warn(workspace.WorkstreamWarning("--ws"))
	}
	return ws, nil
}

// answer prints a query's result as the flags ask.
func answer[T any](p *printer, flags *queryFlags, result T, raw string) error {
	if flags.pick != "" {
		encoded, err := json.Marshal(result)
		if err != nil {
			return err
		}
		if raw, err = pick(encoded, flags.pick); err != nil {
			return err
		}
	} else if !flags.raw {
		return printJSON(p, result)
	}
	p.say(plain, "%s", raw)
	return nil
}
