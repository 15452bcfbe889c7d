package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/verify"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/inventory"
	"gsd-install/resolver"
)

type verifyFlags struct {
	location      locationFlags
	include, bins []string
	skills        bool
	timeout       time.Duration
}

func (a *app) verifyCommand() *cobra.Command {
	var flags verifyFlags
	cmd := &cobra.Command{
		Use:   "verify [AGENT...]",
		Short: "Prove that each effort reaches the model, at no cost",
		Long: `Starts your own hosts in a throwaway copy of your setup, against a stand-in for
the model on 127.0.0.1, and reads each agent's effort and model off its request.
It uses no login and costs no tokens. With no name, it proves each agent that
you set or installed. The exit code is 2 if one is wrong, or could not be seen.`,
		Example:           "gsd-install verify Explore",
		ValidArgsFunction: a.completeAgents(&flags.location, unlimited),
		RunE:              func(cmd *cobra.Command, args []string) error { return a.verify(cmd.Context(), &flags, args) },
	}
	addBinFlag(cmd, &flags.bins)
	cmd.Flags().DurationVar(&flags.timeout, "timeout", 0,
		"how long each start of a host may take (default 30s, and more for a slow host)")
	cmd.Flags().BoolVar(&flags.skills, "skill", false, "prove skills, in place of agents")
	addIncludeFlag(cmd, &flags.include)
	flags.location.addHostFlags(cmd)
	a.addOutputFlags(cmd)
	return cmd
}

func (a *app) verify(ctx context.Context, flags *verifyFlags, names []string) error {
	ws, err := a.open(&flags.location)
	if err != nil {
		return err
	}
	programs, err := parseBins(ws, flags.bins)
	if err != nil {
		return err
	}
	jobs, targets, err := flags.jobs(ws, names, programs)
	if err != nil {
		return err
	}
	for i := range jobs {
		jobs[i].Timeout = flags.timeout
	}
	a.flushWarnings()
	a.trackVerifyProgress(jobs)
	reports, err := verify.Verify(ctx, jobs)
	a.progress("")
	if errors.Is(err, verify.ErrInterrupted) {
		return exitInterrupted
	}
	if err != nil {
		return err
	}
	results := []verifiedJSON{}
	for i, report := range reports {
		a.printVerified(targets[i], report, flags.skills)
		for _, r := range report.Results {
			results = append(results, verifiedJSON{
				Host:         jobs[i].Host.ID,
				Version:      nullable(report.Version),
				Agent:        r.Agent,
				Want:         r.Want,
				Got:          nullable(r.Got),
				Model:        nullable(r.Model),
				WantedModel:  nullable(r.WantModel),
				OK:           r.Status == verify.Proven,
				Status:       r.Status,
				Error:        nullable(r.Cause),
				AwaitsTrust:  r.AwaitsTrust,
				ListWasWrong: r.WrongPrediction != "",
			})
		}
	}
	if a.json {
		err = printJSON(a.printer, struct {
			Results  []verifiedJSON `json:"results"`
			Warnings []string       `json:"warnings"`
		}{results, a.allWarnings()})
	}
	anyFailed := slices.ContainsFunc(results, func(r verifiedJSON) bool { return isFailure(r.Status) })
	if err != nil {
		return err
	}
	return exitDiffersIf(anyFailed)
}

// jobs returns the jobs to run, and the folder that each of them is about.
func (f *verifyFlags) jobs(
	ws *workspace.Workspace,
	names []string,
	programs workspace.Programs,
) ([]verify.Job, []inventory.Target, error) {
	if f.skills {
		return verify.SkillJobs(ws, names, programs)
	}
	return verify.AgentJobs(ws, names, f.include, programs)
}

// isFailure reports whether a result makes verify exit with code 2.
func isFailure(status verify.Status) bool {
	return status != verify.Proven && status != verify.NotApplied
}

type verifiedJSON struct {
	Host         resolver.Runtime `json:"host"`
	Version      nullable         `json:"host_version"`
	Agent        string           `json:"agent"`
	Want         resolver.Effort  `json:"want"`
	Got          nullable         `json:"got"`
	Model        nullable         `json:"model"`
	WantedModel  nullable         `json:"wanted_model"`
	OK           bool             `json:"ok"`
	Status       verify.Status    `json:"status"`
	Error        nullable         `json:"error"`
	AwaitsTrust  bool             `json:"awaits_trust"`
	ListWasWrong bool             `json:"list_was_wrong"`
}

// trackVerifyProgress makes the jobs count their finished agents on the terminal's progress line.
func (a *app) trackVerifyProgress(jobs []verify.Job) {
	var done atomic.Int64
	total := 0
	for i := range jobs {
		total += len(jobs[i].Agents)
		jobs[i].Progress = func() { a.progress(fmt.Sprintf("verifying: %d of %d", done.Add(1), total)) }
	}
	a.progress(fmt.Sprintf("verifying: 0 of %d", total))
}

func styleOf(status verify.Status) style {
	switch status {
	case verify.Proven:
		return green
	case verify.NotApplied:
		return yellow
	default:
		return red
	}
}

// printVerified prints the results for one folder, and then the causes of any that were not as expected.
func (a *app) printVerified(target inventory.Target, report verify.Report, forSkills bool) {
	nameHeading := "AGENT"
	dir := target.AgentsDir()
	if forSkills {
		nameHeading = "SKILL"
		dir = target.Dir
	}
	a.printf(bold, "%s: %s (%s)", strings.TrimSpace(target.Host.Title+" "+report.Version), dir, workspace.ScopeOf(target))
	rows := []row{{plain, []string{nameHeading, "WANTED", "SEEN", "MODEL", "RESULT"}}}
	counts := map[verify.Status]int{}
	var causes, leftOut generator.Notes
	for _, r := range report.Results {
		counts[r.Status]++
		verdict := underscoresToSpaces(r.Status)
		if r.AwaitsTrust && r.Status == verify.Proven {
			verdict += " once trusted"
		}
		if r.WrongPrediction != "" {
			causes.Add(r.Agent, r.WrongPrediction)
		}
		rows = append(rows, row{styleOf(r.Status), []string{
			r.Agent, string(r.Want), cmp.Or(r.Got, "-"), cmp.Or(r.Model, "-"), verdict,
		}})
		if r.Cause != "" {
			causes.Add(r.Agent, r.Cause)
		}
		if len(r.LeftOut) > 0 {
			leftOut.Add(r.Agent, "verified without "+strings.Join(r.LeftOut, ", ")+", since only safe keys are copied")
		}
	}
	a.printTable("  ", rows)
	failed := counts[verify.Mismatch] + counts[verify.Overridden] + counts[verify.Failed]
	a.printf(plain, "  %d proven, %d failed, %d not applied", counts[verify.Proven], failed, counts[verify.NotApplied])
	for _, cause := range causes.List {
		a.logf("%s", cause)
	}
	a.printNotes(target.Host.Title, leftOut.List)
}
