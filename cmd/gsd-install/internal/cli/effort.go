package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/entry"
	"gsd-install/resolver"
)

// gsdSyncFlags are the flags of `effort sync`, which match those of gsd-core's command.
type gsdSyncFlags struct {
	location           locationFlags
	runtime            string
	apply, dryRun, raw bool
}

// effortCommand returns `effort sync`, which is effort-sync with gsd-core's flags and output. See effort_sync.go for
// our own form.
func (a *app) effortCommand() *cobra.Command {
	var flags gsdSyncFlags
	sync := &cobra.Command{
		Use:   "sync",
		Short: "effort-sync with gsd-core's flags and JSON",
		Long: `For scripts written against gsd-core: one host, a dry run unless --apply, and
that tool's JSON. Like it, this covers every agent named gsd-*.`,
		Example: "gsd-install effort sync --runtime HOST --apply",
		Args:    noArguments(),
		RunE:    func(*cobra.Command, []string) error { return a.gsdSync(&flags) },
	}
	sync.Flags().BoolVar(&flags.apply, "apply", false, "write the changes")
	sync.Flags().BoolVar(&flags.dryRun, "dry-run", false, "write nothing (the default)")
	sync.Flags().Var(stringFlag{value: &flags.runtime, placeholder: "HOST"}, "runtime",
		"the host (default: the config's runtime)")
	sync.Flags().BoolVar(&flags.raw, "raw", false, "print only ok, changed or failed")
	completeWith(sync, "runtime", hostNames)
	flags.location.addScopeFlags(sync)
	flags.location.ConfigDirIsForRuntime = true
	flags.location.addFollowLinksFlag(sync)
	acceptJSONFlag(sync)
	return groupCommand("effort", "gsd-core's spelling of effort-sync, for its scripts", sync)
}

// gsdSyncJSON is the output of `effort sync`, in gsd-core's format.
type gsdSyncJSON struct {
	Synced    int             `json:"synced"`
	Skipped   int             `json:"skipped"`
	Changes   []gsdChangeJSON `json:"changes"`
	DryRun    bool            `json:"dry_run"`
	AgentsDir string          `json:"agents_dir,omitempty"`
	Reason    string          `json:"reason,omitempty"`

	conflicts int
}

type gsdChangeJSON struct {
	Agent string   `json:"agent"`
	From  nullable `json:"from"`
	To    nullable `json:"to"`
}

func (a *app) gsdSync(flags *gsdSyncFlags) error {
	flags.location.writes = &workspace.WriteOptions{DryRun: !flags.apply || flags.dryRun}
	ws, err := a.open(&flags.location)
	if err != nil {
		return err
	}
	result := gsdSyncJSON{Changes: []gsdChangeJSON{}, DryRun: flags.location.writes.DryRun}
	runtime := cmp.Or(resolver.ParseRuntime(flags.runtime), ws.Config.Runtime())
	if err := a.syncRuntime(ws, runtime, &result); err != nil {
		return err
	}
	switch {
	case !flags.raw:
		err = printJSON(a.printer, result)
	case result.conflicts > 0:
		a.printf(plain, "failed")
	case result.Synced > 0:
		a.printf(plain, "changed")
	default:
		a.printf(plain, "ok")
	}
	if err != nil {
		return err
	}
	return exitDiffersIf(result.conflicts > 0)
}

// syncRuntime syncs the agents of one host, fills in result, and prints the warnings and notes.
func (a *app) syncRuntime(ws *workspace.Workspace, runtime resolver.Runtime, result *gsdSyncJSON) error {
	synced, err := edit.SyncRuntime(ws, runtime, workspace.WriteOptions{DryRun: result.DryRun})
	result.AgentsDir = synced.AgentsDir
	result.Reason = synced.Skipped
	if err != nil || synced.Skipped != "" {
		return err
	}
	plan := synced.Plan
	folder := plan.Folders[0]
	for _, step := range folder.Steps {
		if step.IsAgent && step.Action == entry.Update {
			result.Changes = append(result.Changes, gsdChangeJSON{step.Agent, nullable(step.From), nullable(step.To)})
		}
	}
	result.Synced = len(result.Changes)
	result.conflicts = folder.Count(entry.Conflict)
	result.Skipped = len(folder.Steps) - result.Synced
	a.warnProblems(append(plan.Warnings, untouchedFileWarnings(folder)...))
	a.printNotes(folder.Host.Title, folder.Notes.List)
	return nil
}
