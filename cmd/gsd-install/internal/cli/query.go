package cli

import (
	"encoding/json"
	"errors"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/workspace"
)

// queryFlags are the flags that resolve-execution and resolve-model share.
type queryFlags struct {
	location   locationFlags
	raw        bool
	pick       string
	workstream string
}

// addQueryFlags adds the queryFlags. rawField names the field that --raw prints, for the help.
func (a *app) addQueryFlags(cmd *cobra.Command, f *queryFlags, rawField string) {
	flags := cmd.Flags()
	flags.BoolVar(&f.raw, "raw", false, "print only the "+rawField)
	flags.Var(stringFlag{value: &f.pick, placeholder: "FIELD"}, "pick", "print one field, such as escalation.attempted[0]")
	f.location.addScopeFlags(cmd)
	f.location.ConfigDirIsForRuntime = true
	flags.Var(stringFlag{value: &f.location.ProjectDir, placeholder: "DIR"}, "project-dir",
		"the project's root, in place of a search upward")
	flags.BoolVar(&a.jsonErrors, "json-errors", false, "print an error as JSON")
	// These two are accepted so that gsd-core's scripts keep working. --ws only causes a warning.
	flags.StringVar(&f.workstream, "ws", "", "")
	flags.String("exit-contract", "", "")
	hideFlags(cmd, "ws", "exit-contract")
	acceptJSONFlag(cmd)
	cmd.ValidArgsFunction = a.completeAgents(&f.location, 1)
}

// openQuery checks the flags and opens the workspace. It goes on without a broken config file, because a workflow that
// is already running needs an answer.
func (a *app) openQuery(flags *queryFlags) (*workspace.Workspace, error) {
	if flags.raw && flags.pick != "" {
		return nil, errors.New("--raw and --pick exclude each other; pass one")
	}
	ws, err := a.openLeniently(&flags.location)
	if err != nil {
		return nil, err
	}
	if flags.workstream != "" {
		a.warn(workspace.WorkstreamWarning("--ws"))
	}
	return ws, nil
}

// printQueryResult prints one field of result with --pick, the raw text with --raw, and otherwise result as JSON.
func printQueryResult[T any](p *printer, flags *queryFlags, result T, raw string) error {
	switch {
	case flags.pick != "":
		encoded, err := json.Marshal(result)
		if err != nil {
			return err
		}
		field, err := pickField(encoded, flags.pick)
		if err != nil {
			return err
		}
		p.printf(plain, "%s", field)
		return nil
	case flags.raw:
		p.printf(plain, "%s", raw)
		return nil
	default:
		return printJSON(p, result)
	}
}

// queryCommand returns the hidden query command. gsd-core's scripts put that word before some commands, so it has those
// as subcommands.
func (a *app) queryCommand() *cobra.Command {
	query := groupCommand("query", "Accepted before a query, for scripts written against gsd-core",
		a.resolveExecutionCommand(), a.resolveModelCommand(), a.effortCommand())
	query.Hidden = true
	return query
}
