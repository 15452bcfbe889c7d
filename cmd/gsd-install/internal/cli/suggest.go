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

// This file recognizes common mistakes in a command line, and suggests the corrected line.

// withSuggestions returns err with a "try:" line for each of the command lines.
func withSuggestions(err error, fixes ...[]string) error {
	for _, fix := range fixes {
		err = fmt.Errorf("%w\ntry: %s", err, workspace.CommandLine(fix))
	}
	return err
}

// argsReplacing returns a copy of the command line in which the first old is replaced. It returns nil if the command
// line does not contain old.
func (a *app) argsReplacing(old string, replacement ...string) []string {
	at := slices.Index(a.args, old)
	if at < 0 {
		return nil
	}
	return slices.Concat(a.args[:at], replacement, a.args[at+1:])
}

// suggestAgentName adds corrected command lines to an agents.NearMissError, which is the error for a name that is
// almost that of an agent or a skill. It returns any other error, or nil, unchanged.
func (a *app) suggestAgentName(cmd *cobra.Command, err error) error {
	const maxSuggestions = 3
	miss, isNearMiss := errors.AsType[agents.NearMissError](err)
	if !isNearMiss || !slices.Contains(a.args, miss.Typed) {
		return err
	}
	switch {
	case miss.IsSkill && cmd.Flags().Lookup("skill") == nil:
		return err
	case miss.IsSkill:
		return withSuggestions(err, a.argsReplacing(miss.Typed, "--skill", miss.Meant[0]))
	case miss.Glob != "" && cmd.Name() == "set":
		return withSuggestions(err, a.argsReplacing(miss.Typed, miss.Glob))
	case cmd.Name() == "verify":
		return withSuggestions(err, a.argsReplacing(miss.Typed, miss.Meant...))
	}
	for _, name := range miss.Meant[:min(len(miss.Meant), maxSuggestions)] {
		err = withSuggestions(err, a.argsReplacing(miss.Typed, name))
	}
	return err
}

// rejectNames is like noArguments, for a command to which people often pass a name anyway. Its error suggests --host if
// the name is that of a host, and otherwise the command that suggest returns for the name.
func (a *app) rejectNames(
	location *locationFlags,
	suggest func(ws *workspace.Workspace, name string) []string,
) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return nil
		}
		ws, err := location.locate(a.Environment)
		if err != nil {
			return err
		}
		err = fmt.Errorf("%s takes no name, and was given %q", cmd.Name(), args[0])
		if isHostName(args[0]) && cmd.Flags().Lookup("host") != nil {
			return withSuggestions(err, a.argsReplacing(args[0], "--host", args[0]))
		}
		fix := suggest(ws, args[0])
		for _, flag := range []string{"global", "local", "dry-run"} {
			if cmd.Flags().Changed(flag) {
				fix = append(fix, "--"+flag)
			}
		}
		return withSuggestions(err, ws.Command(fix...))
	}
}

// fixedCommand returns a suggest function for rejectNames that always passes the name to the given command.
func fixedCommand(command string) func(*workspace.Workspace, string) []string {
	return func(_ *workspace.Workspace, name string) []string { return []string{command, name} }
}

// removalCommand is a suggest function for rejectNames. It returns the command that takes back only the named thing.
func removalCommand(ws *workspace.Workspace, name string) []string {
	sources, _ := edit.Sources(ws) // if the manifest cannot be read, the suggested command will say so
	isInstalled := slices.ContainsFunc(sources, func(source generator.Source) bool {
		return source.Name == name || slices.Contains(source.Agents, name)
	})
	isPath := strings.ContainsAny(name, `/\`)
	switch {
	case isInstalled || isPath:
		return []string{"remove", name}
	case name == "live":
		return []string{"live", "off"}
	}
	return []string{"unset", name}
}

// checkSetArgs returns an error with the corrected command line if `set NAME VALUE` has a common mistake: a config key
// in place of the agent, the arguments swapped, or a model in place of the level. Otherwise it returns nil, even if
// the arguments are invalid.
func (a *app) checkSetArgs(name, value string) error {
	switch {
	case isConfigKey(name) && strings.Contains(name, "."):
		err := fmt.Errorf("%q is a key of the config, and no agent", name)
		return withSuggestions(err, a.argsReplacing("set", "config", "set"))
	case isEffortName(value):
		return nil
	case isEffortName(name):
		swapped := slices.Clone(a.args)
		swapped[slices.Index(a.args, name)] = value
		swapped[slices.Index(a.args, value)] = name
		return withSuggestions(errors.New("the agent comes before the level"), swapped)
	case isKnownModel(value):
		err := fmt.Errorf("%q is a model, and no level", value)
		return withSuggestions(err, a.argsReplacing(value, "--model", value))
	}
	return nil
}

// checkConfigSetArgs returns an error if the key in `config set KEY VALUE` is not valid. The error has the corrected
// command line if the key only lacks "effort.", or if the user seems to have meant `set AGENT LEVEL`.
func (a *app) checkConfigSetArgs(key, value string) error {
	_, err := resolver.ParseKeyPath(key, hosts.IDs())
	switch {
	case err == nil:
		return nil
	case isConfigKey("effort." + key):
		return withSuggestions(err, a.argsReplacing(key, "effort."+key))
	case isEffortName(value) && !strings.Contains(key, "."):
		return withSuggestions(err, a.argsReplacing("config"))
	}
	return err
}

func isHostName(arg string) bool {
	_, err := hosts.Find(arg)
	return err == nil
}

func isConfigKey(arg string) bool {
	_, err := resolver.ParseKeyPath(arg, hosts.IDs())
	return err == nil
}

func isEffortName(arg string) bool {
	_, err := resolver.ParseEffort(arg)
	return err == nil
}

func isKnownModel(arg string) bool {
	return slices.ContainsFunc(hosts.All(), func(h *host.Host) bool { return host.KnowsModel(h, resolver.Model(arg)) })
}

// suggestCommand returns the hint that follows an unknown command in the error. Besides misspellings, it knows the
// names that other tools use for our commands.
func suggestCommand(parent *cobra.Command, typed string) string {
	names := commandNames(parent)
	synonyms := map[string]string{
		"ls": "list", "doctor": "status", "show": "explain", "why": "explain", "get": "explain", "sync": "effort-sync",
		"cost": "usage", "revert": "undo", "reset": "unset", "rm": "remove", "delete": "remove", "update": "install",
		"enable": "on", "disable": "off",
	}
	if slices.Contains(names, synonyms[typed]) {
		typed = synonyms[typed]
	}
	return resolver.Suggest(typed, names)
}
