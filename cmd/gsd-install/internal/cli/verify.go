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
	place         placeFlags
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
		ValidArgsFunction: a.completeAgents(&flags.place, 0),
		RunE:              func(cmd *cobra.Command, args []string) error { return a.verify(cmd.Context(), &flags, args) },
	}
	addBinFlag(cmd, &flags.bins)
	cmd.Flags().DurationVar(&flags.timeout, "timeout", 0,
		"how long each start of a host may take (default 30s, and more for a slow host)")
	cmd.Flags().BoolVar(&flags.skills, "skill", false, "prove skills, in place of agents")
	addIncludeFlag(cmd, &flags.include)
	flags.place.addHostFlags(cmd)
	a.addOutputFlags(cmd)
	return cmd
}

func (a *app) verify(ctx context.Context, flags *verifyFlags, names []string) error {
	ws, err := a.open(&flags.place)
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
	a.warn()
	a.countProgress(jobs)
	reports, err := verify.Verify(ctx, jobs)
	a.progress("")
	if errors.Is(err, verify.ErrInterrupted) {
		return exitInterrupted
	} else if err != nil {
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
	return cmp.Or(err, differsIf(slices.ContainsFunc(results, func(r verifiedJSON) bool { return isFailure(r.Status) })))
}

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

// countProgress counts agents on one line of a terminal.
func (a *app) countProgress(jobs []verify.Job) {
	var done atomic.Int64
	total := 0
	for i := range jobs {
		total += len(jobs[i].Agents)
		jobs[i].Progress = func() { a.progress(fmt.Sprintf("verifying: %d of %d", done.Add(1), total)) }
	}
	a.progress(fmt.Sprintf("verifying: 0 of %d", total))
}

func tintOf(status verify.Status) tint {
	switch status {
	case verify.Proven:
		return green
	case verify.NotApplied:
		return yellow
	default:
		return red
	}
}

func (a *app) printVerified(target inventory.Target, report verify.Report, isOfSkills bool) {
	subject, dir := "AGENT", target.AgentsDir()
	if isOfSkills {
		subject, dir = "SKILL", target.Dir
	}
	a.say(bold, "%s: %s (%s)", strings.TrimSpace(target.Host.Title+" "+report.Version), dir, workspace.ScopeOf(target))
	rows := []row{{plain, []string{subject, "WANTED", "SEEN", "MODEL", "RESULT"}}}
	counts := map[verify.Status]int{}
	var causes, leftOut generator.Notes
	for _, r := range report.Results {
		counts[r.Status]++
		verdict := spaced(r.Status)
		if r.AwaitsTrust && r.Status == verify.Proven {
			verdict += " once trusted"
		}
		if r.WrongPrediction != "" {
			causes.Add(r.Agent, r.WrongPrediction)
		}
		rows = append(rows, row{tintOf(r.Status), []string{
			r.Agent, string(r.Want), cmp.Or(r.Got, "-"), cmp.Or(r.Model, "-"), verdict,
		}})
		if r.Cause != "" {
			causes.Add(r.Agent, r.Cause)
		}
		if len(r.LeftOut) > 0 {
			leftOut.Add(r.Agent, "verified without "+strings.Join(r.LeftOut, ", ")+", since only safe keys are copied")
		}
	}
	a.table("  ", rows)
	a.say(
		plain,
		"  %d proven, %d failed, %d not applied",
		counts[verify.Proven],
		counts[verify.Mismatch]+counts[verify.Overridden]+counts[verify.Failed],
		counts[verify.NotApplied],
	)
	for _, cause := range causes.List {
		a.tell("%s", cause)
	}
	a.noteGrouped(target.Host.Title, leftOut.List)
}
