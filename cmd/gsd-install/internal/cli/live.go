package cli

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/entry"
	"gsd-install/resolver"
)

type liveFlags struct {
	place   placeFlags
	options workspace.WriteOptions
}

func (a *app) liveCommand() *cobra.Command {
	subcommand := func(name, short string, run func(*workspace.Workspace, workspace.WriteOptions) error) *cobra.Command {
		var flags liveFlags
		cmd := &cobra.Command{Use: name, Short: short, Args: noArguments(), RunE: func(*cobra.Command, []string) error {
			ws, err := a.openLeniently(&flags.place)
			if err != nil {
				return err
			}
			return run(ws, flags.options)
		}}
		cmd.Example = "gsd-install live " + name
		flags.place.addHostFlags(cmd)
		hideFlags(cmd, "global", "local")
		flags.place.addWritingFlags(cmd, &flags.options)
		if name == "status" {
			flags.place.writes = nil
			hideFlags(cmd, "dry-run", "diff", "follow-links")
		}
		a.addOutputFlags(cmd)
		return cmd
	}
	var force bool
	on := subcommand("on", "Put the extension into each host's folder",
		func(ws *workspace.Workspace, options workspace.WriteOptions) error {
			return a.liveOn(ws, force, options)
		})
	on.Flags().BoolVar(&force, "force", false, "install it even beside another hook that may change how agents start")
	live := group("live", "Also reach built-in agents, plugins' agents and skills", on,
		subcommand("off", "Remove the extensions", a.liveOff),
		subcommand("status", "Say whether each host will ask, and what live cannot reach", a.liveStatus))
	live.Long = `Built-in agents, plugins' agents and skills have no file that gsd-install may
edit. With live on, a small extension makes the host ask gsd-install for the
effort and the model each time that it starts one.`
	live.Example = on.Example
	return live
}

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
		job = job.Forced()
	}
	plan, failure := ws.Apply(job, options)
	if len(plan.Folders) == 0 {
		return failure
	}
	statuses, err := edit.LiveStatuses(ws)
	for _, status := range statuses {
		at := slices.IndexFunc(plan.Folders, func(f *generator.FolderPlan) bool { return f.Dir == status.Target.Dir })
		if at < 0 || plan.Folders[at].Count(entry.Conflict) > 0 {
			continue
		}
		notes := &plan.Folders[at].Notes
		notes.List = append(
			notes.List,
			generator.Note{Message: "live does not reach " + status.Unreached, Agents: []string{}},
		)
		if status.BlockedBy != "" && !options.DryRun {
			a.warn(status.Target.Host.Title + ": " + status.BlockedBy)
		}
	}
	return cmp.Or(failure, err, a.report(plan, options))
}

func (a *app) liveOff(ws *workspace.Workspace, options workspace.WriteOptions) error {
	job, err := edit.LiveOff(ws)
	if err != nil {
		return err
	}
	return a.carryOut(ws, job, options)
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
		a.say(plain, "Found no host that live has an extension for.")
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
		a.say(bold, "%s: off", title)
		return
	case status.WillLoad():
		a.say(green, "%s: on, and asks %s", title, status.Program)
	default:
		a.say(yellow, "%s: on, but not in force: %s", title, status.BlockedBy)
	}
	a.say(plain, "  It does not reach %s.", generator.Note{Message: status.Unreached, Agents: status.UnreachedAgents})
}
