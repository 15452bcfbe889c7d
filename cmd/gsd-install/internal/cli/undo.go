package cli

import (
	"cmp"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/history"
	"gsd-install/internal/text"
)

type undoFlags struct {
	location    locationFlags
	options     workspace.WriteOptions
	force, list bool
}

func (a *app) undoCommand() *cobra.Command {
	var flags undoFlags
	cmd := &cobra.Command{
		Use:   "undo",
		Short: "Take back the last command that changed something",
		Long: `Gives back every byte that the last command changed, of your global files or of
this project, and removes what it created. Run it again to go further back.

If a file has changed since, nothing is written and the exit code is 2.`,
		Example: "gsd-install undo --dry-run --diff",
		Args:    a.rejectNames(&flags.location, removalCommand),
		RunE:    func(*cobra.Command, []string) error { return a.undo(&flags) },
	}
	cmd.Flags().BoolVar(&flags.list, "list", false, "show the steps, the newest first, and undo none")
	cmd.Flags().BoolVar(&flags.force, "force", false, "back up a file that has changed since, and go on")
	addDryRunFlags(cmd, &flags.options)
	flags.location.addConfigFlags(cmd)
	hideFlags(cmd, "config")
	a.addOutputFlags(cmd)
	return cmd
}

type historyStepJSON struct {
	Command []string  `json:"command"`
	Time    time.Time `json:"time"`
	Project nullable  `json:"project"`
	// Obstacle is why the step cannot be undone.
	Obstacle string `json:"obstacle,omitempty"`
}

type undoneFileJSON struct {
	Path         string `json:"path"`
	Action       string `json:"action"`
	ChangedSince bool   `json:"changed_since"`
	Backup       string `json:"backup,omitempty"`
	Diff         string `json:"diff,omitempty"`
}

func (a *app) undo(flags *undoFlags) error {
	ws, err := a.locate(&flags.location)
	if err != nil {
		return err
	}
	if flags.list {
		return a.listSteps(ws)
	}
	undone, err := edit.Undo(ws, flags.force, flags.options)
	if err != nil {
		return err
	}
	files := []undoneFileJSON{}
	for _, file := range undone.Results {
		switch {
		case file.Condition == history.Reverted && !undone.IsRefused:
			continue
		case file.Condition == history.Reverted:
			a.warn(file.Path + ": has changed since, back to what it was before, so nothing was undone; " +
				"if you have switched branches, switch back, or else pass --force")
		case file.HasChanged() && undone.IsRefused:
			a.warn(file.Path + ": has changed since, so nothing was undone; --force backs it up and goes on")
		}
		action := "restore"
		if file.WasCreated {
			action = "remove"
		}
		files = append(files, undoneFileJSON{file.Path, action, file.HasChanged(), file.Backup, file.Diff})
	}
	if undone.Obstacle != "" {
		a.warn(a.describeObstacle(undone, flags.options))
	} else if !undone.IsRefused {
		a.printUndone(undone, flags.options)
	}
	if a.json {
		err = printJSON(a.printer, struct {
			historyStepJSON
			DryRun   bool             `json:"dry_run"`
			Undone   bool             `json:"undone"`
			Files    []undoneFileJSON `json:"files"`
			Warnings []string         `json:"warnings"`
		}{
			historyStepJSON{undone.Command, undone.Time, nullable(undone.Project), undone.Obstacle},
			flags.options.DryRun, !undone.IsRefused && undone.Obstacle == "" && !flags.options.DryRun, files, a.allWarnings(),
		})
	}
	if err != nil {
		return err
	}
	return exitDiffersIf(undone.IsRefused)
}

// describeObstacle says why a step was not undone, and what happens next.
func (a *app) describeObstacle(undone edit.UndoResult, options workspace.WriteOptions) string {
	message := fmt.Sprintf(
		"`%s` cannot be undone, because %s",
		text.CommandLine(runtime.GOOS, undone.Command...),
		undone.Obstacle,
	)
	switch {
	case !undone.IsUnrecorded():
		return message
	case undone.IsRefused:
		return message + "; --force forgets it, so that the next undo takes the step before it"
	case options.DryRun:
		return message + "; it would be forgotten"
	}
	return message + "; it is now forgotten, and the next undo takes the step before it"
}

// printUndone prints the command that was undone, and its files. The agents of one host are counted on a single line
// for each verb, unless they have a backup to show.
func (a *app) printUndone(undone edit.UndoResult, options workspace.WriteOptions) {
	heading := "Undoing"
	if options.DryRun {
		heading = "Would undo"
	}
	command := text.CommandLine(runtime.GOOS, undone.Command...)
	a.printf(bold, "%s `%s`, of %s", heading, command, formatAge(a.now().Sub(undone.Time)))

	type group struct{ verb, host string }
	agentCounts := map[group]int{}
	var rows []row
	for _, file := range undone.Results {
		if file.Condition == history.Reverted {
			continue
		}
		a.printDiff(file.Diff)
		verb := undoVerb(file, options.DryRun)
		switch {
		case file.Backup != "":
			rows = append(rows, row{yellow, []string{verb, file.Path, "backup: " + file.Backup}})
		case file.Host != nil:
			agentCounts[group{verb, file.Host.Title}]++
		default:
			rows = append(rows, row{plain, []string{verb, file.Path}})
		}
	}
	byVerbAndHost := func(x, y group) int { return cmp.Or(cmp.Compare(x.verb, y.verb), cmp.Compare(x.host, y.host)) }
	for _, g := range slices.SortedFunc(maps.Keys(agentCounts), byVerbAndHost) {
		rows = append(rows, row{plain, []string{g.verb, pluralize(agentCounts[g], "agent") + " on " + g.host}})
	}
	if len(rows) == 0 {
		a.printf(plain, "  Its files are as it found them already.")
	}
	a.printTable("  ", rows)
}

// undoVerb returns the word for what undo does to a file. It removes a file that the command created, and restores any
// other.
func undoVerb(file edit.UndoneFile, dryRun bool) string {
	switch {
	case file.WasCreated && dryRun:
		return "to remove"
	case file.WasCreated:
		return "removed"
	case dryRun:
		return "to restore"
	default:
		return "restored"
	}
}

// listSteps runs `undo --list`.
func (a *app) listSteps(ws *workspace.Workspace) error {
	steps, err := edit.Steps(ws)
	if err != nil {
		return err
	}
	if len(steps) == 0 {
		a.printf(plain, "There is nothing to undo.")
	}
	var rows []row
	listed := []historyStepJSON{}
	for _, step := range steps {
		listed = append(listed, historyStepJSON{step.Command, step.Time, nullable(step.Project), step.Obstacle})
		age := formatAge(a.now().Sub(step.Time))
		command := text.CommandLine(runtime.GOOS, step.Command...)
		extent := pluralize(len(step.Files), "file")
		if step.Obstacle != "" {
			extent = "cannot be undone"
		}
		rows = append(rows, row{plain, []string{age, extent, command}})
	}
	a.printTable("", rows)
	if !a.json {
		return nil
	}
	return printJSON(a.printer, struct {
		Steps []historyStepJSON `json:"steps"`
	}{listed})
}

// formatAge returns how long ago something happened, as in "3 hours ago", rounded down.
func formatAge(span time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case span < time.Minute:
		return "a moment ago"
	case span < time.Hour:
		return pluralize(int(span/time.Minute), "minute") + " ago"
	case span < day:
		return pluralize(int(span/time.Hour), "hour") + " ago"
	}
	return pluralize(int(span/day), "day") + " ago"
}
