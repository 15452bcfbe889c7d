package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/resolver"
)

func (a *app) statusCommand() *cobra.Command {
	var place placeFlags
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Say whether all that you set is in force, and what to do",
		Long: `Names everything that you set or installed and that is not in force, each with
the command that mends it. It starts no host and writes nothing. The exit code
is 2 if there is a problem.`,
		Example: "gsd-install status --json",
		Args:    a.noNames(&place, commandFor("explain")),
		RunE:    func(*cobra.Command, []string) error { return a.status(&place) },
	}
	place.addHostFlags(cmd)
	a.addOutputFlags(cmd)
	return cmd
}

type hostStatusJSON struct {
	Host        resolver.Runtime `json:"host"`
	Agents      int              `json:"agents"`
	SetByPolicy int              `json:"set_by_policy"`
	Broken      int              `json:"broken"`
	Live        agents.LiveWord  `json:"live"`
}

type statusProblemJSON struct {
	Host    nullable           `json:"host"`
	Agents  []string           `json:"agents"`
	Kind    agents.ProblemKind `json:"kind"`
	Message string             `json:"message"`
	Fix     []string           `json:"fix"`
}

func (a *app) status(place *placeFlags) error {
	ws, err := a.locate(place)
	if err != nil {
		return err
	}
	statuses, problems, err := agents.Status(ws, ws.LoadConfig())
	if err != nil {
		return err
	}
	ws.TakeWarnings() // those that matter are problems
	if a.json {
		return cmp.Or(a.printStatusJSON(statuses, problems), differsIf(len(problems) > 0))
	}
	var rows []row
	for _, status := range statuses {
		rows = append(rows, row{plain, []string{status.Host.Title, describeStatus(status)}})
	}
	a.table("", rows)
	if len(problems) == 0 {
		a.say(green, "No problem found.")
		return nil
	}
	a.say(plain, "")
	a.printProblems(ws, problems)
	return exitDiffers
}

func describeStatus(status agents.HostStatus) string {
	line := fmt.Sprintf("%s, %d set by your config or by default", counted(status.Agents, "agent"), status.SetByPolicy)
	if status.Broken > 0 {
		line += fmt.Sprintf(", and %s that it does not load", counted(status.Broken, "file"))
	}
	return line + map[agents.LiveWord]string{
		"on": "; live is on", "off": "; live is off",
		"awaits_trust": "; live waits for your trust", "not_loading": "; live is on, but will not load",
	}[status.Live]
}

// printProblems fits one screen.
func (a *app) printProblems(ws *workspace.Workspace, problems []agents.Problem) {
	const most, named = 8, 3
	for _, problem := range problems[:min(len(problems), most)] {
		subject := strings.Join(problem.Agents, ", ") + " on "
		if len(problem.Agents) > named {
			subject = counted(len(problem.Agents), "agent") + " on "
		}
		switch {
		case problem.Host == nil:
			a.say(yellow, "%s", problem.Message)
		case len(problem.Agents) == 0:
			a.say(yellow, "%s: %s", problem.Host.Title, problem.Message)
		default:
			a.say(yellow, "%s%s: %s", subject, problem.Host.Title, problem.Message)
		}
		if problem.Fix != nil {
			a.say(plain, "  %s", workspace.CommandLine(problem.Fix))
		}
	}
	if len(problems) > most {
		a.say(plain, "There are %d more, which `%s` lists.", len(problems)-most, ws.Advice("status", "--json"))
	}
}

func (a *app) printStatusJSON(statuses []agents.HostStatus, problems []agents.Problem) error {
	hostRows, problemRows := []hostStatusJSON{}, []statusProblemJSON{}
	for _, s := range statuses {
		hostRows = append(hostRows, hostStatusJSON{s.Host.ID, s.Agents, s.SetByPolicy, s.Broken, s.Live})
	}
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
	}{len(problems) == 0, hostRows, problemRows})
}
