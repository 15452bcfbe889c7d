package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// This file leads a command line that is nearly right to the right one.

// leadingTo ends an error with the command lines to try.
func leadingTo(err error, fixes ...[]string) error {
	for _, fix := range fixes {
		err = fmt.Errorf("%w\ntry: %s", err, workspace.CommandLine(fix))
	}
	return err
}

// retyped gives the command line with other words in the place of one. It is nil if the line lacks that word.
func (a *app) retyped(word string, instead ...string) []string {
	at := slices.Index(a.args, word)
	if at < 0 {
		return nil
	}
	return slices.Concat(a.args[:at], instead, a.args[at+1:])
}

// withMeantName completes the error of a name that is nearly an agent's. Any other error stays as it is.
func (a *app) withMeantName(cmd *cobra.Command, err error) error {
	const mostShown = 3
	miss, isNear := errors.AsType[agents.NearMiss](err)
	switch {
	case !isNear || !slices.Contains(a.args, miss.Typed) || miss.IsSkill && cmd.Flags().Lookup("skill") == nil:
		return err
	case miss.IsSkill:
		return leadingTo(err, a.retyped(miss.Typed, "--skill", miss.Meant[0]))
	case miss.Glob != "" && cmd.Name() == "set":
		return leadingTo(err, a.retyped(miss.Typed, miss.Glob))
	case cmd.Name() == "verify":
		return leadingTo(err, a.retyped(miss.Typed, miss.Meant...))
	}
	for _, name := range miss.Meant[:min(len(miss.Meant), mostShown)] {
		err = leadingTo(err, a.retyped(miss.Typed, name))
	}
	return err
}

// noNames is noArguments for a command that people give a name all the same. meant gives the words of the command
// that does their job.
func (a *app) noNames(
	place *placeFlags,
	meant func(ws *workspace.Workspace, name string) []string,
) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return nil
		}
		ws, err := place.locate(a.Environment)
		if err != nil {
			return err
		}
		err = fmt.Errorf("%s takes no name, and was given %q", cmd.Name(), args[0])
		if _, notAHost := hosts.Find(args[0]); notAHost == nil && cmd.Flags().Lookup("host") != nil {
			return leadingTo(err, a.retyped(args[0], "--host", args[0]))
		}
		fix := meant(ws, args[0])
		for _, flag := range []string{"--global", "--local", "--dry-run"} {
			if cmd.Flags().Changed(flag[len("--"):]) {
				fix = append(fix, flag)
			}
		}
		return leadingTo(err, ws.Command(fix...))
	}
}

// commandFor is a meant of noNames that is the same for every name.
func commandFor(command string) func(*workspace.Workspace, string) []string {
	return func(_ *workspace.Workspace, name string) []string { return []string{command, name} }
}

// takingBack gives the command that takes back one thing.
func takingBack(ws *workspace.Workspace, name string) []string {
	sources, _ := edit.Sources(ws) // the advised command reports a manifest that cannot be read
	gives := func(source generator.Source) bool { return source.Name == name || slices.Contains(source.Agents, name) }
	switch {
	case slices.ContainsFunc(sources, gives) || strings.ContainsAny(name, `/\`):
		return []string{"remove", name}
	case name == "live":
		return []string{"live", "off"}
	}
	return []string{"unset", name}
}

// slipInSet finds the mistakes in `set NAME VALUE` that tell what was meant. It gives nil for any other.
func (a *app) slipInSet(name, value string) error {
	_, noLevel := resolver.ParseEffort(value)
	_, nameIsNoLevel := resolver.ParseEffort(name)
	_, nameIsNoKey := resolver.ParseKeyPath(name, hosts.IDs())
	isModel := slices.ContainsFunc(hosts.All(), func(h *host.Host) bool {
		return host.KnowsModel(h, resolver.Model(value))
	})
	switch {
	case nameIsNoKey == nil && strings.Contains(name, "."):
		return leadingTo(fmt.Errorf("%q is a key of the config, and no agent", name), a.retyped("set", "config", "set"))
	case noLevel == nil:
		return nil
	case nameIsNoLevel == nil:
		fix := slices.Clone(a.args)
		fix[slices.Index(a.args, name)], fix[slices.Index(a.args, value)] = value, name
		return leadingTo(errors.New("the agent comes before the level"), fix)
	case isModel:
		return leadingTo(fmt.Errorf("%q is a model, and no level", value), a.retyped(value, "--model", value))
	}
	return nil
}

// slipInConfigSet is slipInSet for `config set KEY VALUE`.
func (a *app) slipInConfigSet(key, value string) error {
	_, noKey := resolver.ParseKeyPath(key, hosts.IDs())
	_, noEffortKey := resolver.ParseKeyPath("effort."+key, hosts.IDs())
	_, noLevel := resolver.ParseEffort(value)
	switch {
	case noKey == nil:
		return nil
	case noEffortKey == nil:
		return leadingTo(noKey, a.retyped(key, "effort."+key))
	case noLevel == nil && !strings.Contains(key, "."):
		return leadingTo(noKey, a.retyped("config"))
	}
	return noKey
}

// suggestCommand also knows what other tools call ours.
func suggestCommand(parent *cobra.Command, typed string) string {
	names := commandNames(parent)
	ours := map[string]string{
		"ls": "list", "doctor": "status", "show": "explain", "why": "explain", "get": "explain", "sync": "effort-sync",
		"cost": "usage", "revert": "undo", "reset": "unset", "rm": "remove", "delete": "remove", "update": "install",
		"enable": "on", "disable": "off",
	}[typed]
	if slices.Contains(names, ours) {
		typed = ours
	}
	return resolver.Suggest(typed, names)
}
