package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/resolver/governance"
)

func (a *app) governCommand() *cobra.Command {
	return group(
		"govern",
		"Decide the next step of a piece of work, or validate its record",
		a.decideCommand(),
		a.validateCommand(),
	)
}

func (a *app) decideCommand() *cobra.Command {
	var place placeFlags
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
		Args:    takes(0, 1, "at most one file"),
		RunE: func(_ *cobra.Command, args []string) error {
			ws, err := a.open(&place)
			if err != nil {
				return err
			}
			slice, err := a.readSlice(ws, append(args, "-")[0], confirmed)
			if err != nil {
				return err
			}
			decision := governance.Decide(slice, ws.Config.Governance())
			if err := printJSON(a.printer, decision); err != nil || !decision.HumanCheckpoint {
				return err
			}
			return exitNeedsHuman
		},
	}
	addConfirmedFlag(cmd, &confirmed)
	place.addConfigFlags(cmd)
	acceptJSONFlag(cmd)
	return cmd
}

func addConfirmedFlag(cmd *cobra.Command, confirmed *bool) {
	cmd.Flags().BoolVar(confirmed, "confirmed", false, "the user, who is to be asked before a write, has said yes")
}

func (a *app) readSlice(ws *workspace.Workspace, file string, confirmed bool) (governance.Slice, error) {
	input, name, err := a.input(ws, file)
	if err != nil {
		return governance.Slice{}, err
	}
	defer input.Close()
	slice, err := governance.ReadSlice(name, input)
	slice.Confirmed = confirmed
	return slice, err
}

func (a *app) validateCommand() *cobra.Command {
	var place placeFlags
	v := validation{app: a}
	cmd := &cobra.Command{
		Use:   "validate FILE...",
		Short: "Check governance records against the contract",
		Long: `Each FILE is a record, a JSON list of records, or JSON Lines; - is stdin. Every
fault is named on stderr with its file, line, record and field.

The exit code is 2 for an invalid record, and 1 for input that cannot be read or
holds no record.`,
		Example: "gsd-install govern validate --strict log.jsonl",
		Args:    takes(1, -1, "one or more files, or - for stdin"),
		RunE: func(_ *cobra.Command, files []string) (err error) {
			if v.ws, err = a.open(&place); err != nil {
				return err
			}
			return v.validate(files)
		},
	}
	cmd.Flags().BoolVar(&v.strict, "strict", false, "also fail the breaches of the contract that are otherwise warnings")
	place.addConfigFlags(cmd)
	a.addOutputFlags(cmd)
	return cmd
}

// A validation keeps only counts, so that a log of any length fits in memory.
type validation struct {
	*app
	ws     *workspace.Workspace
	strict bool
	totals struct {
		Records  int `json:"records"`
		Invalid  int `json:"invalid"`
		Warnings int `json:"warnings"`
	}
}

func (v *validation) validate(files []string) error {
	var errs []error
	for _, file := range files {
		errs = append(errs, v.validateFile(file))
	}
	if v.totals.Records > 0 {
		v.say(plain, "%s: %d valid, %d invalid, %s", counted(v.totals.Records, "record"),
			v.totals.Records-v.totals.Invalid, v.totals.Invalid, counted(v.totals.Warnings, "warning"))
	}
	if v.json {
		errs = append(errs, printJSON(v.printer, v.totals))
	}
	return cmp.Or(errors.Join(errs...), differsIf(v.totals.Invalid > 0))
}

func (v *validation) validateFile(file string) error {
	input, name, err := v.input(v.ws, file)
	if err != nil {
		return err
	}
	defer input.Close()
	for verdict, err := range governance.Validate(name, input, v.ws.Config.Governance()) {
		if err != nil {
			return err
		}
		v.totals.Records++
		if v.strict {
			verdict.Faults = append(verdict.Faults, verdict.Breaches...)
			verdict.Breaches = nil
		}
		v.totals.Invalid += min(len(verdict.Faults), 1)
		v.totals.Warnings += len(verdict.Breaches)
		for i, fault := range append(verdict.Faults, verdict.Breaches...) {
			line := fmt.Sprintf("%s:%d: record %d: %v", name, verdict.Line, verdict.Number, fault)
			if i >= len(verdict.Faults) {
				line += " (a warning; --strict fails it)"
			}
			v.tell("%s", line)
		}
	}
	return nil
}
