package cli

import (
	"cmp"
	"runtime"
	"slices"
	"strings"

	"gsd-install/cmd/gsd-install/internal/run"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

// printAttempt prints the effort and the model of an attempt that is about to start, and the reason for them.
func (a *app) printAttempt(attempt run.Attempt) {
	if a.quiet {
		return
	}
	why := attempt.Reason
	if attempt.PreviousFailure != "" {
		why += "; " + attempt.PreviousFailure
	}
	for _, note := range attempt.Notes {
		why += "; " + note
	}
	model := cmp.Or(string(attempt.Model), "as the host chooses")
	a.logf("attempt %d: effort %s, model %s (%s)", attempt.Number, attempt.Effort.Level, model, why)
}

// printFirstAttempt prints the command that the first attempt would run, for --dry-run.
func (a *app) printFirstAttempt(job run.Job) error {
	attempt, outcome := job.FirstAttempt()
	if attempt == nil {
		return a.reportRun(outcome)
	}
	a.printAttempt(*attempt)
	argv := append([]string{cmp.Or(job.Program, job.Host.Program)}, job.Args(*attempt)...)
	if a.json {
		return printJSON(a.printer, struct {
			Host   resolver.Runtime `json:"host"`
			Effort resolver.Effort  `json:"effort"`
			Model  nullable         `json:"model"`
			Argv   []string         `json:"argv"`
		}{job.Host.ID, attempt.Effort.Level, nullable(attempt.Model), argv})
	}
	for line := range strings.SplitSeq(text.CommandLine(runtime.GOOS, argv...), "\n") {
		a.printf(plain, "%s", line)
	}
	a.note("the prompt (%s) goes to the host's stdin", pluralize(len(job.Prompt), "byte"))
	return nil
}

// reportRun explains a run that did not pass, and returns its exit code. It returns nil for a run that passed.
func (a *app) reportRun(outcome run.Outcome) error {
	if stop := outcome.Stop; stop != nil {
		reasons := append([]string{string(*stop.StopReason)}, stop.Reasons...)
		a.logf("governance: %s, %s", stop.Action, strings.Join(reasons, ", "))
	}
	switch outcome.Ending {
	case run.NeverPassed:
		message := "not passed after " + pluralize(outcome.Attempts, "attempt")
		if outcome.Failure != "" {
			message += ": " + outcome.Failure
		}
		a.logf("%s", message)
		if outcome.NoRetryReason != "" {
			a.logf("more effort cannot help: %s", outcome.NoRetryReason)
		}
		return exitDiffers
	case run.NeedsHuman:
		a.logf("a human must decide before this work goes on")
		if slices.Contains(outcome.Stop.Reasons, "ask_before_write") {
			a.logf("once they have said yes, pass --confirmed")
		}
		return exitNeedsHuman
	case run.Interrupted:
		a.logf("interrupted")
		return exitInterrupted
	default:
		return nil
	}
}
