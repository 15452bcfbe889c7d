package cli

import (
	"cmp"
	"maps"
	"runtime"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/internal/text"
)

type undoFlags struct {
	place       placeFlags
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
		Args:    a.noNames(&flags.place, takingBack),
		RunE:    func(*cobra.Command, []string) error { return a.undo(&flags) },
	}
	cmd.Flags().BoolVar(&flags.list, "list", false, "show the steps, the newest first, and undo none")
	cmd.Flags().BoolVar(&flags.force, "force", false, "back up a file that has changed since, and go on")
	addMannerFlags(cmd, &flags.options)
	flags.place.addConfigFlags(cmd)
	hideFlags(cmd, "config")
	a.addOutputFlags(cmd)
	return cmd
}

type stepOfHistoryJSON struct {
	Command []string  `json:"command"`
	Time    time.Time `json:"time"`
	Project nullable  `json:"project"`
}

type undoneFileJSON struct {
	Path         string `json:"path"`
	Action       string `json:"action"`
	ChangedSince bool   `json:"changed_since"`
	Backup       string `json:"backup,omitempty"`
	Diff         string `json:"diff,omitempty"`
}

func (a *app) undo(flags *undoFlags) error {
	ws, err := a.locate(&flags.place)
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
		if file.HasChanged && undone.IsRefused {
			a.warn(file.Path + ": has changed since, so nothing was undone; --force backs it up and goes on")
		}
		action := "restore"
		if file.WasCreated {
			action = "remove"
		}
		files = append(files, undoneFileJSON{file.Path, action, file.HasChanged, file.Backup, file.Diff})
	}
	if !undone.IsRefused {
		a.printUndone(undone, flags.options)
	}
	if a.json {
		err = printJSON(a.printer, struct {
			stepOfHistoryJSON
			DryRun   bool             `json:"dry_run"`
			Undone   bool             `json:"undone"`
			Files    []undoneFileJSON `json:"files"`
			Warnings []string         `json:"warnings"`
		}{
			stepOfHistoryJSON{undone.Command, undone.Time, nullable(undone.Project)},
			flags.options.DryRun, !undone.IsRefused && !flags.options.DryRun, files, a.allWarnings(),
		})
	}
	return cmp.Or(err, differsIf(undone.IsRefused))
}

// printUndone gives one line to all the agents of a host.
func (a *app) printUndone(undone edit.Undone, options workspace.WriteOptions) {
	heading, verbs := "Undoing", map[bool]string{false: "restored", true: "removed"}
	if options.DryRun {
		heading, verbs = "Would undo", map[bool]string{false: "to restore", true: "to remove"}
	}
	a.say(
		bold,
		"%s `%s`, of %s",
		heading,
		text.CommandLine(runtime.GOOS, undone.Command...),
		ago(a.now().Sub(undone.Time)),
	)
	var rows []row
	agents := map[[2]string]int{}
	for _, file := range undone.Results {
		a.printDiff(file.Diff)
		switch verb := verbs[file.WasCreated]; {
		case file.Backup != "":
			rows = append(rows, row{yellow, []string{verb, file.Path, "backup: " + file.Backup}})
		case file.Host != nil:
			agents[[2]string{verb, file.Host.Title}]++
		default:
			rows = append(rows, row{plain, []string{verb, file.Path}})
		}
	}
	byWords := func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }
	for _, key := range slices.SortedFunc(maps.Keys(agents), byWords) {
		rows = append(rows, row{plain, []string{key[0], counted(agents[key], "agent") + " on " + key[1]}})
	}
	a.table("  ", rows)
}

func (a *app) listSteps(ws *workspace.Workspace) error {
	steps, err := edit.Steps(ws)
	if err != nil {
		return err
	}
	if len(steps) == 0 {
		a.say(plain, "There is nothing to undo.")
	}
	var rows []row
	listed := []stepOfHistoryJSON{}
	for _, step := range steps {
		listed = append(listed, stepOfHistoryJSON{step.Command, step.Time, nullable(step.Project)})
		rows = append(rows, row{plain, []string{
			ago(a.now().Sub(step.Time)), counted(len(step.Files), "file"), text.CommandLine(runtime.GOOS, step.Command...),
		}})
	}
	a.table("", rows)
	if !a.json {
		return nil
	}
	return printJSON(a.printer, struct {
		Steps []stepOfHistoryJSON `json:"steps"`
	}{listed})
}

func ago(span time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case span < time.Minute:
		return "a moment ago"
	case span < time.Hour:
		return counted(int(span/time.Minute), "minute") + " ago"
	case span < day:
		return counted(int(span/time.Hour), "hour") + " ago"
	}
	return counted(int(span/day), "day") + " ago"
}
