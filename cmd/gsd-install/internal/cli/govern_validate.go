package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/resolver/governance"
)

func (a *app) governValidateCommand() *cobra.Command {
	var location locationFlags
	v := validation{app: a}
	cmd := &cobra.Command{
		Use:   "validate FILE...",
		Short: "Check governance records against the contract",
		Long: `Each FILE is a record, a JSON list of records, or JSON Lines; - is stdin. Every
fault is named on stderr with its file, line, record and field.

The exit code is 2 for an invalid record, and 1 for input that cannot be read or
holds no record.`,
		Example: "gsd-install govern validate --strict log.jsonl",
		Args:    argsBetween(1, unlimited, "one or more files, or - for stdin"),
		RunE: func(_ *cobra.Command, files []string) error {
			ws, err := a.open(&location)
			if err != nil {
				return err
			}
			v.ws = ws
			return v.validate(files)
		},
	}
	cmd.Flags().BoolVar(&v.strict, "strict", false, "also fail the breaches of the contract that are otherwise warnings")
	location.addConfigFlags(cmd)
	a.addOutputFlags(cmd)
	return cmd
}

// A validation is one run of `govern validate`. It keeps only counts, so that it can check a log of any length in
// constant memory.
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

// validate checks every file, even after one that cannot be read, and prints the totals.
func (v *validation) validate(files []string) error {
	var errs []error
	for _, file := range files {
		errs = append(errs, v.validateFile(file))
	}
	if v.totals.Records > 0 {
		v.printf(plain, "%s: %d valid, %d invalid, %s", pluralize(v.totals.Records, "record"),
			v.totals.Records-v.totals.Invalid, v.totals.Invalid, pluralize(v.totals.Warnings, "warning"))
	}
	if v.json {
		errs = append(errs, printJSON(v.printer, v.totals))
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	return exitDiffersIf(v.totals.Invalid > 0)
}

// validateFile checks the records of one file, prints their faults on stderr, and adds to the totals.
func (v *validation) validateFile(file string) error {
	input, name, err := v.openInput(v.ws, file)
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
		if len(verdict.Faults) > 0 {
			v.totals.Invalid++
		}
		v.totals.Warnings += len(verdict.Breaches)
		for i, fault := range append(verdict.Faults, verdict.Breaches...) {
			line := fmt.Sprintf("%s:%d: record %d: %v", name, verdict.Line, verdict.Number, fault)
			if i >= len(verdict.Faults) {
				line += " (a warning; --strict fails it)"
			}
			v.logf("%s", line)
		}
	}
	return nil
}
