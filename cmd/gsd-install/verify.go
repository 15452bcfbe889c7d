package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"gsd-install/generator"
	"gsd-install/hosts/probe"
	"gsd-install/resolver"
)

type verifyFlags struct {
	place         placeFlags
	include, bins []string
	timeout       time.Duration
}

func (a *app) verifyCommand() *cobra.Command {
	var flags verifyFlags
	cmd := &cobra.Command{
		Use:   "verify [AGENT...]",
		Short: "Prove on your own hosts that each effort reaches the request",
		Long: `Runs your own host programs in a throwaway home, against a recorder on 127.0.0.1,
has them spawn each installed agent, and compares the effort on each agent's
request with the config. It uses no login and costs no tokens.

The exit code is 2 if any effort is wrong or could not be seen.`,
		Example:           "  gsd-install verify\n  gsd-install verify gsd-planner --codex --json",
		ValidArgsFunction: a.completeAgents(&flags.place, 0),
		RunE:              func(cmd *cobra.Command, args []string) error { return a.verify(cmd.Context(), &flags, args) },
	}
	addBinFlag(cmd, &flags.bins)
	cmd.Flags().DurationVar(&flags.timeout, "timeout", 30*time.Second, "how long each start of a host may take")
	addIncludeFlag(cmd, &flags.include)
	flags.place.addHostFlags(cmd)
	a.addOutputFlags(cmd)
	return cmd
}

func (a *app) verify(ctx context.Context, flags *verifyFlags, names []string) error {
	ws, targets, err := a.openTargets(&flags.place, anyManifest)
	if err != nil {
		return err
	}
	jobs, err := ws.probeJobs(flags, targets, names)
	if err != nil {
		return err
	}
	finish := a.showProgress(jobs)
	reports, err := probe.Verify(ctx, jobs)
	finish()
	if errors.Is(err, probe.ErrInterrupted) {
		return exitInterrupted
	} else if err != nil {
		return err
	}
	results := []verifiedJSON{}
	for i, report := range reports {
		a.printVerified(targets[i], report)
		for _, r := range report.Results {
			results = append(results, verifiedJSON{
				jobs[i].Host.ID, nullable(report.Version), r.Agent, r.Want, nullable(r.Got), nullable(r.Model), r.Status == probe.Proven, r.Status, nullable(r.Cause),
			})
		}
	}
	if a.json {
		err = printJSON(a.printer, struct {
			Results  []verifiedJSON `json:"results"`
			Warnings []string       `json:"warnings"`
		}{results, a.warnings})
	}
	return cmp.Or(err, differsIf(slices.ContainsFunc(results, func(r verifiedJSON) bool { return isFailure(r.Status) })))
}

func isFailure(status probe.Status) bool { return status == probe.Mismatch || status == probe.Failed }

type verifiedJSON struct {
	Host    resolver.Runtime `json:"host"`
	Version nullable         `json:"host_version"`
	Agent   string           `json:"agent"`
	Want    resolver.Effort  `json:"want"`
	Got     nullable         `json:"got"`
	Model   nullable         `json:"model"`
	OK      bool             `json:"ok"`
	Status  probe.Status     `json:"status"`
	Error   nullable         `json:"error"`
}

// probeJobs gives a job for each target.
func (ws *workspace) probeJobs(flags *verifyFlags, targets []generator.Target, names []string) ([]probe.Job, error) {
	bins, err := ws.parseBins(flags.bins)
	if err != nil {
		return nil, err
	}
	var jobs []probe.Job
	var all []resolver.Agent
	for _, target := range targets {
		installed, err := ws.survey(target, flags.include, names)
		if err != nil {
			return nil, err
		}
		if len(installed) == 0 && len(names) == 0 {
			return nil, nothingInstalled([]generator.Target{target})
		}
		ws.warnOfOverrides(target, installed)
		job := probe.Job{Host: target.Host, SystemEnv: ws.systemEnv(), Timeout: flags.timeout}
		job.Program, job.Missing = bins.find(target.Host)
		for _, i := range installed {
			all = append(all, i.Agent)
			job.Agents = append(job.Agents, probe.Agent{Name: i.Agent.Name, Path: i.Path, Content: i.Content, File: i.File, Want: i.Want, Problem: i.Problem})
		}
		jobs = append(jobs, job)
	}
	for _, name := range names {
		if !slices.ContainsFunc(all, isNamed(name)) {
			return nil, ws.noSuchAgent(name, targets)
		}
	}
	return jobs, nil
}

// systemEnv is what a host needs to start at all: npm's launchers look for node on PATH.
func (ws *workspace) systemEnv() []string {
	var env []string
	for _, name := range []string{"PATH", "PATHEXT", "SystemRoot", "ComSpec"} {
		if value := ws.getenv(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// showProgress counts agents on one line of a terminal, and gives the function that clears it.
func (a *app) showProgress(jobs []probe.Job) (finish func()) {
	var mutex sync.Mutex
	done, total := 0, 0
	show := func(text string) {
		if isTerminal(a.stderr) && !a.quiet {
			_, _ = fmt.Fprintf(a.stderr, "\r%-40s\r", text) // progress is not worth an error
		}
	}
	for i := range jobs {
		total += len(jobs[i].Agents)
		jobs[i].Progress = func() {
			mutex.Lock()
			defer mutex.Unlock()
			done++
			show(fmt.Sprintf("verifying: %d of %d", done, total))
		}
	}
	show(fmt.Sprintf("verifying: 0 of %d", total))
	return func() { show("") }
}

func (a *app) printVerified(target generator.Target, report probe.Report) {
	a.say(bold, "%s: %s (%s)", strings.TrimSpace(target.Host.Title+" "+report.Version), target.AgentsDir(), scopeOf(target))
	rows := []row{{plain, []string{"AGENT", "WANTED", "SEEN", "MODEL", "RESULT"}}}
	counts := map[probe.Status]int{}
	var causes, leftOut generator.Notes
	for _, r := range report.Results {
		counts[r.Status]++
		colour := map[probe.Status]tint{probe.Proven: green, probe.NotApplied: yellow}[r.Status]
		rows = append(rows, row{cmp.Or(colour, red), []string{
			r.Agent, string(r.Want), cmp.Or(r.Got, "-"), cmp.Or(r.Model, "-"), strings.ReplaceAll(string(r.Status), "_", " "),
		}})
		if r.Cause != "" {
			causes.Add(r.Agent, r.Cause)
		}
		if len(r.LeftOut) > 0 {
			leftOut.Add(r.Agent, "verified without "+strings.Join(r.LeftOut, ", ")+", which a probe must not act on")
		}
	}
	a.table("  ", rows)
	a.say(plain, "  %d proven, %d failed, %d not applied", counts[probe.Proven], counts[probe.Mismatch]+counts[probe.Failed], counts[probe.NotApplied])
	for _, cause := range causes.List {
		a.tell("%s", describeNote(cause))
	}
	a.noteGrouped(target.Host.Title, leftOut.List)
}
