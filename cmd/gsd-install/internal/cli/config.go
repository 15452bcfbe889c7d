package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/entry"
	"gsd-install/hosts"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

type editFlags struct {
	place   placeFlags
	edit    edit.Edit
	options workspace.WriteOptions
}

// A setting is a key and a value, as they were typed. With no value it removes the key.
type setting struct {
	key   string
	value *string
}

// A settingsOf gives what a command line sets.
type settingsOf func(ws *workspace.Workspace, args []string) ([]setting, error)

// editCommand completes a command that changes the config.
func (a *app) editCommand(cmd *cobra.Command, flags *editFlags, settings settingsOf) {
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		ws, err := a.open(&flags.place)
		if err != nil {
			return err
		}
		typed, err := settings(ws, args)
		if err != nil {
			return err
		}
		return a.edit(ws, flags, typed)
	}
	cmd.Flags().
		BoolVar(&flags.edit.Personal, "personal", false, "keep it for this project and you alone, in a file that git ignores")
	cmd.Flags().BoolVar(&flags.edit.NoSync, "no-sync", false, "change the config, and no agent")
	cmd.Flags().BoolVar(&flags.edit.Force, "force", false, "take a name that we do not know")
	flags.place.addHostFlags(cmd)
	explainFlag(cmd, "global", "keep it in your own config (the default, unless the project has a config or an install)")
	explainFlag(cmd, "local", "keep it in the project's config, to commit")
	flags.place.addWritingFlags(cmd, &flags.options)
	a.addOutputFlags(cmd)
}

func (a *app) configCommand() *cobra.Command {
	set := &cobra.Command{
		Use:     "set KEY VALUE",
		Short:   "Set a key, and update the agents that it concerns",
		Example: "gsd-install config set effort.ceiling high",
		Args:    takes(2, 2, "a key and a value"),
	}
	unset := &cobra.Command{
		Use:     "unset KEY",
		Short:   "Remove a key, and update the agents that it concerned",
		Example: "gsd-install config unset effort.ceiling",
		Args:    takes(1, 1, "a key"),
	}
	for _, cmd := range []*cobra.Command{set, unset} {
		a.editCommand(cmd, &editFlags{}, func(_ *workspace.Workspace, args []string) ([]setting, error) {
			if len(args) == 1 {
				return []setting{{key: args[0]}}, nil
			}
			return []setting{{args[0], &args[1]}}, a.slipInConfigSet(args[0], args[1])
		})
	}
	cmd := group(
		"config",
		"Set many agents at once, or cap them all",
		a.configGetCommand(),
		a.configListCommand(),
		set,
		unset,
	)
	cmd.Long = configSummary
	cmd.Example = set.Example
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	return cmd
}

// parse returns the edit that the setting stands for, with the other fields taken from options.
func (s setting) parse(options edit.Edit) (edit.Edit, error) {
	key, err := resolver.ParseKeyPath(s.key, hosts.IDs())
	options.Key = key
	if err == nil && s.value != nil {
		options.Value, err = key.Encode(*s.value)
	}
	return options, err
}

type editedKeyJSON struct {
	Key     string          `json:"key"`
	Value   json.RawMessage `json:"value"`
	Changed bool            `json:"changed"`
}

func (a *app) edit(ws *workspace.Workspace, flags *editFlags, settings []setting) (err error) {
	edits := make([]edit.Edit, len(settings))
	for i, typed := range settings {
		if edits[i], err = typed.parse(flags.edit); err != nil {
			return err
		}
	}
	edited, failure := edit.Config(ws, edits, flags.options)
	if failure != nil && len(edited.Plan.Folders) == 0 {
		return failure
	}
	keys := make([]editedKeyJSON, len(edits))
	for i, e := range edits {
		keys[i] = editedKeyJSON{e.Key.String(), e.Value, edited.Changed[i]}
	}
	a.printEdit(keys, edited, flags.options)
	for _, folder := range edited.Plan.Folders {
		a.printMoved(folder, edited.Remarks, flags.options)
	}
	a.warnOf(edited.Plan.Warnings)
	a.warn(edited.Remarks...)
	if a.json {
		first := editedKeyJSON{keys[0].Key, keys[0].Value, edited.Before != edited.After}
		err = printJSON(a.printer, struct {
			File string `json:"file"`
			editedKeyJSON
			Keys []editedKeyJSON `json:"keys"`
			planJSON
		}{edited.Path, first, keys, a.planAsJSON(edited.Plan, flags.options)})
	}
	return cmp.Or(failure, err, differsIf(edited.Plan.Count(entry.Conflict) > 0))
}

// printEdit names a key that was not there only if nothing else is to be said.
func (a *app) printEdit(keys []editedKeyJSON, edited edit.Edited, options workspace.WriteOptions) {
	for i, key := range keys {
		change := fmt.Sprintf("%s = %s", key.Key, bare(key.Value))
		if key.Value == nil {
			change = key.Key + " is unset"
		}
		switch {
		case !key.Changed && key.Value == nil && (i > 0 || edited.Before != edited.After):
			continue
		case !key.Changed:
			change += " already"
		case options.DryRun:
			change += " (not written)"
		}
		a.say(bold, "%s: %s", edited.Path, change)
	}
	if options.Diff {
		a.printDiff(udiff.Unified(edited.Path, edited.Path, text.WithLF(edited.Before), text.WithLF(edited.After)))
	}
}

// printMoved shows a folder only if something in it moved, and only the notes on that which no remark repeats.
func (a *app) printMoved(folder *generator.FolderPlan, remarks []string, options workspace.WriteOptions) {
	if folder.Count(entry.Unchanged) == len(folder.Steps) {
		return
	}
	stayed := map[string]bool{}
	for _, step := range folder.Steps {
		stayed[step.Agent] = step.Action == entry.Unchanged
	}
	var notes []generator.Note
	for _, note := range folder.Notes.List {
		note.Agents = slices.DeleteFunc(slices.Clone(note.Agents), func(agent string) bool { return stayed[agent] })
		isRemarked := slices.ContainsFunc(remarks, func(remark string) bool { return strings.Contains(remark, note.Message) })
		if len(note.Agents) > 0 && !isRemarked {
			notes = append(notes, note)
		}
	}
	a.printFolder(folder, options)
	a.noteGrouped(folder.Host.Title, notes)
}
