package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/resolver"
)

func (a *app) statusCommand() *cobra.Command {
	var location locationFlags
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Say whether all that you set is in force, and what to do",
		Long: `Names everything that you set or installed and that is not in force, each with
the command that fixes it. It starts no host and writes nothing. The exit code
is 2 if there is a problem.`,
		Example: "gsd-install status --json",
		Args:    a.rejectNames(&location, fixedCommand("explain")),
		RunE:    func(*cobra.Command, []string) error { return a.status(&location) },
	}
	location.addHostFlags(cmd)
	a.addOutputFlags(cmd)
	return cmd
}

type hostStatusJSON struct {
	Host        resolver.Runtime `json:"host"`
	Agents      int              `json:"agents"`
	SetByPolicy int              `json:"set_by_policy"`
	Broken      int              `json:"broken"`
	Live        agents.LiveState `json:"live"`
	Unknown     int              `json:"unknown"`
}

type statusProblemJSON struct {
	Host    nullable           `json:"host"`
	Agents  []string           `json:"agents"`
	Kind    agents.ProblemKind `json:"kind"`
	Message string             `json:"message"`
	Fix     []string           `json:"fix"`
}

func (a *app) status(location *locationFlags) error {
	ws, err := a.locate(location)
	if err != nil {
		return err
	}
	_ = ws.LoadConfig() // a broken config is reported as one of the problems
	statuses, problems, err := agents.Status(ws)
	if err != nil {
		return err
	}
	saver := a.saverStatusOf(ws)
	ws.TakeWarnings() // discard them: those that matter are among the problems
	if a.json {
		if err := a.printStatusJSON(statuses, problems, saver); err != nil {
			return err
		}
		return exitDiffersIf(len(problems) > 0)
	}
	var rows []row
	for _, status := range statuses {
		rows = append(rows, row{plain, []string{status.Host.Title, describeStatus(status)}})
	}
	a.printTable("", rows)
	for _, status := range statuses {
		for _, note := range status.Unknown.List {
			a.printf(yellow, "%s: %s", status.Host.Title, note)
		}
	}
	a.printSaver(saver)
	if len(problems) == 0 {
		a.printf(green, "No problem found.")
		return nil
	}
	a.printf(plain, "")
	a.printProblems(ws, problems)
	return exitDiffers
}

func describeStatus(status agents.HostStatus) string {
	line := fmt.Sprintf("%s, %d set by your config or by default", pluralize(status.Agents, "agent"), status.SetByPolicy)
	if status.Broken > 0 {
		line += fmt.Sprintf(", and %s that it does not load", pluralize(status.Broken, "file"))
	}
	liveSuffixes := map[agents.LiveState]string{
		"on": "; live is on", "off": "; live is off",
		"awaits_trust": "; live waits for your trust", "not_loading": "; live is on, but will not load",
	}
	return line + liveSuffixes[status.Live]
}

// describeAgents returns the names of a few agents, or the number of many.
func describeAgents(names []string) string {
	const maxNames = 3
	if len(names) > maxNames {
		return pluralize(len(names), "agent")
	}
	return strings.Join(names, ", ")
}

// printProblems prints each problem with the command that fixes it. It prints only the first few, so that they fit on
// one screen.
func (a *app) printProblems(ws *workspace.Workspace, problems []agents.Problem) {
	const maxProblems = 8
	for _, problem := range problems[:min(len(problems), maxProblems)] {
		switch {
		case problem.Host == nil:
			a.printf(yellow, "%s", problem.Message)
		case len(problem.Agents) == 0:
			a.printf(yellow, "%s: %s", problem.Host.Title, problem.Message)
		default:
			a.printf(yellow, "%s on %s: %s", describeAgents(problem.Agents), problem.Host.Title, problem.Message)
		}
		if problem.Fix != nil {
			a.printf(plain, "  %s", workspace.CommandLine(problem.Fix))
		}
	}
	if len(problems) > maxProblems {
		a.printf(plain, "There are %d more, which `%s` lists.", len(problems)-maxProblems, ws.Advice("status", "--json"))
	}
}

func (a *app) printStatusJSON(statuses []agents.HostStatus, problems []agents.Problem, saver saverStatus) error {
	hostRows := []hostStatusJSON{}
	for _, s := range statuses {
		unknown := 0
		for _, note := range s.Unknown.List {
			unknown += len(note.Agents)
		}
		hostRows = append(hostRows, hostStatusJSON{s.Host.ID, s.Agents, s.SetByPolicy, s.Broken, s.Live, unknown})
	}
	problemRows := []statusProblemJSON{}
	for _, p := range problems {
		listed := statusProblemJSON{Agents: append([]string{}, p.Agents...), Kind: p.Kind, Message: p.Message, Fix: p.Fix}
		if p.Host != nil {
			listed.Host = nullable(p.Host.ID)
		}
		problemRows = append(problemRows, listed)
	}
	return printJSON(a.printer, struct {
		OK       bool                `json:"ok"`
		Hosts    []hostStatusJSON    `json:"hosts"`
		Problems []statusProblemJSON `json:"problems"`
		Saver    saverJSON           `json:"saver"`
	}{len(problems) == 0, hostRows, problemRows, saverAsJSON(saver)})
}
