package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/entry"
	"gsd-install/resolver"
)

type liveFlags struct {
	location locationFlags
	options  workspace.WriteOptions
}

func (a *app) liveCommand() *cobra.Command {
	var force bool
	on := a.liveSubcommand("on", "Put the extension into each host's folder",
		func(ws *workspace.Workspace, options workspace.WriteOptions) error {
			return a.liveOn(ws, force, options)
		})
	on.Flags().BoolVar(&force, "force", false, "install it even beside another hook that may change how agents start")
	live := groupCommand("live", "Also reach built-in agents, plugins' agents and skills", on,
		a.liveSubcommand("off", "Remove the extensions", a.liveOff),
		a.liveSubcommand("status", "Say whether each host will ask, and what live cannot reach", a.liveStatus))
	live.Long = `Built-in agents, plugins' agents and skills have no file that gsd-install may
edit. With live on, a small extension makes the host ask gsd-install for the
effort and the model each time that it starts one.`
	live.Example = on.Example
	return live
}

// liveSubcommand returns a subcommand of live, which opens the workspace and then calls action.
func (a *app) liveSubcommand(
	name, short string, action func(*workspace.Workspace, workspace.WriteOptions) error,
) *cobra.Command {
	var flags liveFlags
	cmd := &cobra.Command{
		Use:     name,
		Short:   short,
		Example: "gsd-install live " + name,
		Args:    noArguments(),
		RunE: func(*cobra.Command, []string) error {
			ws, err := a.openLeniently(&flags.location)
			if err != nil {
				return err
			}
			return action(ws, flags.options)
		},
	}
	flags.location.addHostFlags(cmd)
	hideFlags(cmd, "global", "local")
	flags.location.addWritingFlags(cmd, &flags.options)
	if name == "status" { // it accepts the same flags as on and off, but writes nothing
		flags.location.writes = nil
		hideFlags(cmd, "dry-run", "diff", "follow-links")
	}
	a.addOutputFlags(cmd)
	return cmd
}

// liveOn installs the extensions. For each host that gets one, it notes what live cannot reach, and warns if the host
// will not run it.
func (a *app) liveOn(ws *workspace.Workspace, force bool, options workspace.WriteOptions) error {
	program, err := a.program()
	if err != nil {
		return err
	}
	job, err := edit.LiveOn(ws, program)
	if err != nil {
		return err
	}
	if force {
		job = job.IgnoreHookConflicts()
	}
	plan, applyErr := ws.Apply(job, options)
	if len(plan.Folders) == 0 {
		return applyErr
	}
	statuses, statusErr := edit.LiveStatuses(ws)
	for _, status := range statuses {
		at := slices.IndexFunc(plan.Folders, func(f *generator.FolderPlan) bool { return f.Dir == status.Target.Dir })
		if at < 0 || plan.Folders[at].Count(entry.Conflict) > 0 {
			continue
		}
		notes := &plan.Folders[at].Notes
		unreached := generator.Note{Message: "live does not reach " + status.Unreached, Agents: []string{}}
		notes.List = append(notes.List, unreached)
		if status.BlockedBy != "" && !options.DryRun {
			a.warn(status.Target.Host.Title + ": " + status.BlockedBy)
		}
	}
	reportErr := a.reportPlan(plan, options)
	if applyErr != nil {
		return applyErr
	}
	if statusErr != nil {
		return statusErr
	}
	return reportErr
}

func (a *app) liveOff(ws *workspace.Workspace, options workspace.WriteOptions) error {
	job, err := edit.LiveOff(ws)
	if err != nil {
		return err
	}
	return a.applyAndReport(ws, job, options)
}

type liveJSON struct {
	Host            resolver.Runtime `json:"host"`
	On              bool             `json:"on"`
	WillLoad        bool             `json:"will_load"`
	Program         nullable         `json:"program"`
	ProgramFound    bool             `json:"program_found"`
	BlockedBy       nullable         `json:"obstacle"`
	Unreached       string           `json:"unreached"`
	UnreachedAgents []string         `json:"unreached_agents"`
}

func (a *app) liveStatus(ws *workspace.Workspace, _ workspace.WriteOptions) error {
	statuses, err := edit.LiveStatuses(ws)
	if err != nil {
		return err
	}
	if len(statuses) == 0 {
		a.printf(plain, "Found no host that live has an extension for.")
	}
	results := []liveJSON{}
	for _, status := range statuses {
		a.printLiveStatus(status)
		results = append(results, liveJSON{
			Host:            status.Target.Host.ID,
			On:              status.On,
			WillLoad:        status.WillLoad(),
			Program:         nullable(status.Program),
			ProgramFound:    status.ProgramFound,
			BlockedBy:       nullable(status.BlockedBy),
			Unreached:       status.Unreached,
			UnreachedAgents: append([]string{}, status.UnreachedAgents...),
		})
	}
	if !a.json {
		return nil
	}
	return printJSON(a.printer, struct {
		Hosts    []liveJSON `json:"hosts"`
		Warnings []string   `json:"warnings"`
	}{results, a.allWarnings()})
}

func (a *app) printLiveStatus(status edit.LiveStatus) {
	title := status.Target.Host.Title
	switch {
	case !status.On:
		a.printf(bold, "%s: off", title)
		return
	case status.WillLoad():
		a.printf(green, "%s: on, and asks %s", title, status.Program)
	default:
		a.printf(yellow, "%s: on, but not in force: %s", title, status.BlockedBy)
	}
	a.printf(plain, "  It does not reach %s.", generator.Note{Message: status.Unreached, Agents: status.UnreachedAgents})
}
