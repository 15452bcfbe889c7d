package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"gsd-install/generator"
	"gsd-install/generator/workspace"
	"gsd-install/hosts"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

type editFlags struct {
	place  placeFlags
	edit   workspace.Edit
	manner workspace.Manner
}

// editCommand completes a command that changes one key. keyAndValue gives no value to remove the key.
func (a *app) editCommand(cmd *cobra.Command, keyAndValue func(args []string) (key string, value []string)) *editFlags {
	flags := &editFlags{}
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		key, value := keyAndValue(args)
		return a.edit(flags, key, value)
	}
	cmd.Flags().BoolVar(&flags.edit.Personal, "personal", false, "change .planning/config.local.json, which git ignores")
	cmd.Flags().BoolVar(&flags.edit.NoSync, "no-sync", false, "change the config, and no agent")
	cmd.Flags().BoolVar(&flags.edit.Force, "force", false, "take the name of an agent that no host has")
	flags.place.addHostFlags(cmd)
	cmd.Flags().Lookup("global").Usage = "change ~/.gsd/defaults.json " +
		"(the default, unless the project has a config or an install)"
	cmd.Flags().Lookup("local").Usage = "change .planning/config.json"
	flags.place.addWritingFlags(cmd, &flags.manner)
	a.addOutputFlags(cmd)
	return flags
}

func (a *app) setCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "set AGENT LEVEL",
		Short: "Give one agent, or all that fit a glob, an effort",
		Long: `Writes effort.agent_overrides.AGENT into your config, and then sets the effort in
the agents' files. The levels are minimal, low, medium, high, xhigh and max, and
inherit leaves the effort to the session.`,
		Example: "  gsd-install set code-reviewer low\n  gsd-install set 'test-*' medium --personal",
		Args:    takes(2, 2, "an agent and a level"),
	}
	flags := a.editCommand(cmd, func(args []string) (key string, value []string) {
		return "effort.agent_overrides." + args[0], args[1:]
	})
	cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
		if len(args) == 1 {
			return resolver.Strings(resolver.Efforts()), cobra.ShellCompDirectiveNoFileComp
		}
		return a.completeAgents(&flags.place, 1)(cmd, args, prefix)
	}
	return cmd
}

func (a *app) configCommand() *cobra.Command {
	set := &cobra.Command{
		Use:     "set KEY VALUE",
		Short:   "Set a key, keep every other byte of the file, and sync",
		Example: "  gsd-install config set effort.routing_tier_defaults.heavy high",
		Args:    takes(2, 2, "a key and a value"),
	}
	unset := &cobra.Command{Use: "unset KEY", Short: "Remove a key, and sync", Args: takes(1, 1, "a key")}
	for _, cmd := range []*cobra.Command{set, unset} {
		a.editCommand(cmd, func(args []string) (string, []string) { return args[0], args[1:] })
	}
	cmd := group(
		"config",
		"Get, set or unset a config key; `help config` lists them",
		a.configGetCommand(),
		a.configListCommand(),
		set,
		unset,
	)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	usual := cmd.HelpFunc()
	cmd.SetHelpFunc(func(asked *cobra.Command, args []string) {
		if asked == cmd {
			asked.Print(configHelp())
		} else {
			usual(asked, args)
		}
	})
	return cmd
}

func (a *app) edit(flags *editFlags, key string, value []string) (err error) {
	edit := flags.edit
	if edit.Key, err = resolver.ParseKeyPath(key, hosts.IDs()); err != nil {
		return err
	}
	if len(value) > 0 {
		if edit.Value, err = edit.Key.Encode(value[0]); err != nil {
			return err
		}
	}
	ws, err := a.open(&flags.place)
	if err != nil {
		return err
	}
	edited, failure := ws.Edit(edit, flags.manner)
	if failure != nil && len(edited.Plan.Folders) == 0 {
		return failure
	}
	a.printEdit(edit, edited, flags.manner)
	for _, folder := range edited.Plan.Folders {
		a.printMoved(folder, edited.Remarks, flags.manner)
	}
	a.warnOf(edited.Plan.Warnings)
	a.warn(edited.Remarks...)
	if a.json {
		err = printJSON(a.printer, struct {
			File    string          `json:"file"`
			Key     string          `json:"key"`
			Value   json.RawMessage `json:"value"`
			Changed bool            `json:"changed"`
			planJSON
		}{edited.Path, edit.Key.String(), edit.Value, edited.Before != edited.After, a.planAsJSON(edited.Plan, flags.manner)})
	}
	return cmp.Or(failure, err, differsIf(edited.Plan.Count(generator.Conflict) > 0))
}

func (a *app) printEdit(edit workspace.Edit, edited workspace.Edited, manner workspace.Manner) {
	change := fmt.Sprintf("%s = %s", edit.Key, bare(edit.Value))
	if edit.Value == nil {
		change = edit.Key.String() + " is unset"
	}
	switch {
	case edited.Before == edited.After:
		change += " already"
	case manner.DryRun:
		change += " (not written)"
	}
	a.say(bold, "%s: %s", edited.Path, change)
	if manner.Diff {
		a.printDiff(udiff.Unified(edited.Path, edited.Path, text.WithLF(edited.Before), text.WithLF(edited.After)))
	}
}

// printMoved shows a folder only if something in it moved, and only the notes on that which no remark repeats.
func (a *app) printMoved(folder *generator.FolderPlan, remarks []string, manner workspace.Manner) {
	if folder.Count(generator.Unchanged) == len(folder.Steps) {
		return
	}
	stayed := map[string]bool{}
	for _, step := range folder.Steps {
		stayed[step.Agent] = step.Action == generator.Unchanged
	}
	var notes []generator.Note
	for _, note := range folder.Notes.List {
		note.Agents = slices.DeleteFunc(slices.Clone(note.Agents), func(agent string) bool { return stayed[agent] })
		isRemarked := slices.ContainsFunc(remarks, func(remark string) bool { return strings.Contains(remark, note.Message) })
		if len(note.Agents) > 0 && !isRemarked {
			notes = append(notes, note)
		}
	}
	a.printFolder(folder, manner)
	a.noteGrouped(folder.Host.Title, notes)
}
