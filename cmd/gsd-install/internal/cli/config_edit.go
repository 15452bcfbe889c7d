package cli

import (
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
	"gsd-install/hosts/host"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

// editFlags are the flags of every command that changes the config: set, unset, config set and config unset.
type editFlags struct {
	location locationFlags
	edit     edit.Edit
	options  workspace.WriteOptions
}

// A setting is a config key and its value, as the user typed them. A nil value removes the key.
type setting struct {
	key   string
	value *string
}

// parse returns the edit that makes this setting. Its other fields are copied from options.
func (s setting) parse(options edit.Edit) (edit.Edit, error) {
	key, err := resolver.ParseKeyPath(s.key, hosts.IDs())
	if err != nil {
		return edit.Edit{}, err
	}
	options.Key = key
	if s.value != nil {
		options.Value, err = key.Encode(*s.value)
	}
	return options, err
}

// A settingsFunc returns the settings that a command's arguments ask for.
type settingsFunc func(ws *workspace.Workspace, args []string) ([]setting, error)

// setUpEditCommand adds the flags and the RunE of a command that changes the config.
func (a *app) setUpEditCommand(cmd *cobra.Command, flags *editFlags, settings settingsFunc) {
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		ws, err := a.open(&flags.location)
		if err != nil {
			return err
		}
		typed, err := settings(ws, args)
		if err != nil {
			return err
		}
		return a.editConfig(ws, flags, typed)
	}
	cmd.Flags().BoolVar(&flags.edit.Personal, "personal", false,
		"keep it for this project and you alone, in a file that git ignores")
	cmd.Flags().BoolVar(&flags.edit.NoSync, "no-sync", false, "change the config, and no agent")
	cmd.Flags().BoolVar(&flags.edit.Force, "force", false, "take a name that we do not know")
	flags.location.addHostFlags(cmd)
	setFlagUsage(cmd, "global", "keep it in your own config (the default, unless the project has a config or an install)")
	setFlagUsage(cmd, "local", "keep it in the project's config, to commit")
	flags.location.addWritingFlags(cmd, &flags.options)
	a.addOutputFlags(cmd)
}

type editedKeyJSON struct {
	Key     string          `json:"key"`
	Value   json.RawMessage `json:"value"`
	Changed bool            `json:"changed"`
}

// editConfig writes the settings to the config, updates the agents that they affect, and prints what changed. If only
// some hosts failed, it prints the changes and then returns the error.
func (a *app) editConfig(ws *workspace.Workspace, flags *editFlags, settings []setting) error {
	edits := make([]edit.Edit, len(settings))
	for i, typed := range settings {
		parsed, err := typed.parse(flags.edit)
		if err != nil {
			return err
		}
		edits[i] = parsed
	}
	edited, editErr := edit.Config(ws, edits, flags.options)
	if editErr != nil && len(edited.Plan.Folders) == 0 {
		return editErr
	}
	keys := make([]editedKeyJSON, len(edits))
	for i, e := range edits {
		keys[i] = editedKeyJSON{e.Key.String(), e.Value, edited.Changed[i]}
	}
	a.printEdit(keys, edited, flags.options)
	for _, folder := range edited.Plan.Folders {
		a.printChangedFolder(folder, edited.Remarks, flags.options)
	}
	a.warnProblems(edited.Plan.Warnings)
	a.warn(edited.Remarks...)
	var printErr error
	if a.json {
		// The top level repeats the first key, but its "changed" is about the whole file.
		first := editedKeyJSON{keys[0].Key, keys[0].Value, edited.Before != edited.After}
		printErr = printJSON(a.printer, struct {
			File string `json:"file"`
			editedKeyJSON
			Keys []editedKeyJSON `json:"keys"`
			planJSON
		}{edited.Path, first, keys, a.planAsJSON(edited.Plan, flags.options)})
	}
	if editErr != nil {
		return editErr
	}
	if printErr != nil {
		return printErr
	}
	if err := a.offerLive(ws, edited.NeedLive, flags); err != nil {
		return err
	}
	return exitDiffersIf(edited.Plan.Count(entry.Conflict) > 0)
}

// offerLive asks a user at a terminal whether to turn live on for the hosts, and does so in the same step of the
// history.
func (a *app) offerLive(ws *workspace.Workspace, among []*host.Host, flags *editFlags) error {
	mayAsk := a.isInteractive && !a.json && !a.quiet && !flags.options.DryRun && !flags.edit.NoSync
	if len(among) == 0 || !mayAsk || ws.ConfigFiles.IsProjectExplicit || ws.Options.ConfigDir != "" {
		return nil
	}
	var titles []string
	for _, h := range among {
		titles = append(titles, h.Title)
	}
	if !a.confirm("Turn live on for " + strings.Join(titles, " and ") + " now?") {
		return nil
	}
	ws.Options.Hosts = among
	ws.Options.Local = false // live is installed for the user, wherever the choice is kept
	return a.liveOn(ws, false, flags.options)
}

// printEdit prints a line for each edited key. A key that was already unset is mentioned only if it is the first, and
// the file did not change at all.
func (a *app) printEdit(keys []editedKeyJSON, edited edit.ConfigResult, options workspace.WriteOptions) {
	fileChanged := edited.Before != edited.After
	for i, key := range keys {
		wasAlreadyUnset := !key.Changed && key.Value == nil
		if wasAlreadyUnset && (i > 0 || fileChanged) {
			continue
		}
		change := fmt.Sprintf("%s = %s", key.Key, plainValue(key.Value))
		if key.Value == nil {
			change = key.Key + " is unset"
		}
		switch {
		case !key.Changed:
			change += " already"
		case options.DryRun:
			change += " (not written)"
		}
		a.printf(bold, "%s: %s", edited.Path, change)
	}
	if options.Diff {
		a.printDiff(udiff.Unified(edited.Path, edited.Path, text.WithLF(edited.Before), text.WithLF(edited.After)))
	}
}

// printChangedFolder prints a folder's plan, unless nothing in the folder changes. It prints only the notes that are
// about changed agents, and that none of the remarks repeats.
func (a *app) printChangedFolder(folder *generator.FolderPlan, remarks []string, options workspace.WriteOptions) {
	if folder.Count(entry.Unchanged) == len(folder.Steps) {
		return
	}
	unchanged := map[string]bool{}
	for _, step := range folder.Steps {
		unchanged[step.Agent] = step.Action == entry.Unchanged
	}
	var notes []generator.Note
	for _, note := range folder.Notes.List {
		note.Agents = slices.DeleteFunc(slices.Clone(note.Agents), func(agent string) bool { return unchanged[agent] })
		isRepeated := slices.ContainsFunc(remarks, func(remark string) bool { return strings.Contains(remark, note.Message) })
		if len(note.Agents) > 0 && !isRepeated {
			notes = append(notes, note)
		}
	}
	a.printFolder(folder, options)
	a.printNotes(folder.Host.Title, notes)
}
