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

func (a *app) announce(attempt run.Attempt) {
	if a.quiet {
		return
	}
	why := attempt.Why
	if attempt.After != "" {
		why += "; " + attempt.After
	}
	a.tell("attempt %d: effort %s, model %s (%s)", attempt.Number, attempt.Effort.Level,
		cmp.Or(string(attempt.Model), "as the host chooses"), strings.Join(append([]string{why}, attempt.Notes...), "; "))
}

func (a *app) showFirstAttempt(job run.Job) error {
	attempt, outcome := job.First()
	if attempt == nil {
		return a.conclude(outcome)
	}
	a.announce(*attempt)
	words := append([]string{cmp.Or(job.Program, job.Host.Program)}, job.Args(*attempt)...)
	if a.json {
		return printJSON(a.printer, struct {
			Host   resolver.Runtime `json:"host"`
			Effort resolver.Effort  `json:"effort"`
			Model  nullable         `json:"model"`
			Argv   []string         `json:"argv"`
		}{job.Host.ID, attempt.Effort.Level, nullable(attempt.Model), words})
	}
	for line := range strings.SplitSeq(text.CommandLine(runtime.GOOS, words...), "\n") {
		a.say(plain, "%s", line)
	}
	a.note("the prompt (%s) goes to the host's stdin", counted(len(job.Prompt), "byte"))
	return nil
}

func (a *app) conclude(outcome run.Outcome) error {
	if stop := outcome.Stop; stop != nil {
		a.tell("governance: %s, %s",
			stop.Action, strings.Join(append([]string{string(*stop.StopReason)}, stop.Reasons...), ", "))
	}
	switch outcome.Ending {
	case run.NeverPassed:
		a.tell("not passed after %s%s", counted(outcome.Attempts, "attempt"), failedHow(outcome.Failure))
		if outcome.Hopeless != "" {
			a.tell("more effort cannot help: %s", outcome.Hopeless)
		}
		return exitDiffers
	case run.NeedsHuman:
		a.tell("a human must decide before this work goes on")
		if slices.Contains(outcome.Stop.Reasons, "ask_before_write") {
			a.tell("once they have said yes, pass --confirmed")
		}
		return exitNeedsHuman
	case run.Interrupted:
		a.tell("interrupted")
		return exitInterrupted
	case run.Passed:
	}
	return nil
}

func failedHow(failure string) string {
	if failure == "" {
		return ""
	}
	return ": " + failure
}
