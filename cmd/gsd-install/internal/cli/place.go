package cli

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// placeFlags say where the config and the agents are.
type placeFlags struct {
	workspace.Options
	hostNames    []string
	hostSwitches map[resolver.Runtime]*bool
	// writes is nil for a command that never does.
	writes *workspace.WriteOptions
}

// addConfigFlags adds the flags that find the config.
func (f *placeFlags) addConfigFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Var(word{value: &f.Home, name: "DIR"}, "home",
		"use DIR as the home folder, and ignore the variables that move folders")
	flags.Var(word{value: &f.Config, name: "FILE"}, "config", "read this config file and no other")
	flags.Var(word{value: &f.Cwd, name: "DIR"}, "cwd", "act as if started in DIR")
	markFolderFlags(cmd, "home", "config", "cwd")
}

// addScopeFlags adds those, and the flags that choose between a user's and a project's folders.
func (f *placeFlags) addScopeFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.Global, "global", false, "your own folders (the default, unless the project has an install)")
	flags.BoolVar(&f.Local, "local", false, "the project's folders")
	flags.Var(word{value: &f.ConfigDir, name: "DIR"}, "config-dir",
		"the folder of a single host, in place of its usual one")
	markFolderFlags(cmd, "global", "local", "config-dir")
	f.addConfigFlags(cmd)
}

// addHostFlags adds those, and the flags that choose hosts.
func (f *placeFlags) addHostFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVar(&f.hostNames, "host", nil, "`HOSTS`, joined by commas (default: those in use here)")
	completeWith(cmd, "host", hostNames)
	markFolderFlags(cmd, "host")
	f.hostSwitches = map[resolver.Runtime]*bool{}
	for _, id := range hosts.IDs() {
		f.hostSwitches[id] = flags.Bool(string(id), false, "the same as --host "+string(id))
		hideFlags(cmd, string(id))
	}
	f.addScopeFlags(cmd)
}

// addWritingFlags makes the command one step for undo, unless it is a dry run.
func (f *placeFlags) addWritingFlags(cmd *cobra.Command, options *workspace.WriteOptions) {
	f.writes = options
	addMannerFlags(cmd, options)
	f.addFollowLinksFlag(cmd)
}

func (f *placeFlags) addFollowLinksFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.FollowLinks, "follow-links", false, "write through the repository's links that lead out of it")
	markFolderFlags(cmd, "follow-links")
}

// explainDestination is for a command whose first use must say where the agents go.
func explainDestination(cmd *cobra.Command) {
	explainFlag(cmd, "host", "the `HOSTS` to write for, joined by commas: "+strings.Join(hostNames(), ", ")+
		" (default: those of last time, or else the first two)")
	explainFlag(cmd, "local", "write into this project, to commit, and not into your home folder")
}

func hostNames() []string { return resolver.Strings(hosts.IDs()) }

func namesHostOrScope(flags *pflag.FlagSet) bool {
	return slices.ContainsFunc(append(hostNames(), "host", "global", "local"), flags.Changed)
}

// namedHosts gives the hosts that the flags name, in the table's order.
func (f *placeFlags) namedHosts() ([]*host.Host, error) {
	if f.hostNames != nil && len(f.hostNames) == 0 {
		return nil, errors.New("--host is blank; name one of " + strings.Join(hostNames(), ", "))
	}
	named := map[resolver.Runtime]bool{}
	for id, on := range f.hostSwitches {
		named[id] = *on
	}
	for _, name := range f.hostNames {
		h, err := hosts.Find(name)
		if err != nil {
			return nil, err
		}
		named[h.ID] = true
	}
	return slices.DeleteFunc(hosts.All(), func(h *host.Host) bool { return !named[h.ID] }), nil
}

// locate returns the workspace that the flags point to.
func (f *placeFlags) locate(env workspace.Environment) (*workspace.Workspace, error) {
	named, err := f.namedHosts()
	if err != nil {
		return nil, err
	}
	options := f.Options
	options.Hosts = named
	return workspace.Locate(env, options)
}

// locate gives the workspace without its config. From now on its warnings are printed before anything else is.
func (a *app) locate(flags *placeFlags) (ws *workspace.Workspace, err error) {
	if ws, err = flags.locate(a.Environment); err != nil {
		return nil, err
	}
	a.pending = ws.TakeWarnings
	if flags.writes != nil {
		a.endStep, err = ws.BeginStep(a.args, a.now(), *flags.writes)
	}
	return ws, err
}

// open is locate and LoadConfig, for the commands that a broken config stops.
func (a *app) open(flags *placeFlags) (*workspace.Workspace, error) {
	ws, err := a.locate(flags)
	if err != nil {
		return nil, err
	}
	return ws, ws.LoadConfig()
}

// openLeniently goes on without a broken config file, for the commands that must give an answer.
func (a *app) openLeniently(flags *placeFlags) (*workspace.Workspace, error) {
	ws, err := a.locate(flags)
	if err != nil {
		return nil, err
	}
	if err := ws.LoadConfig(); err != nil {
		for line := range strings.SplitSeq(err.Error(), "\n") {
			a.warn(line + " (going on without this file)")
		}
	}
	return ws, nil
}

// input opens a file that the user named, or stdin for "-", and gives the name to show for it.
func (a *app) input(ws *workspace.Workspace, name string) (io.ReadCloser, string, error) {
	if name == "-" {
		return io.NopCloser(a.stdin), "stdin", nil
	}
	file, err := ws.Open(name)
	return file, name, err
}

// completeAgents offers the inventory's agents and the catalog's, for up to most arguments.
func (a *app) completeAgents(place *placeFlags, most int) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
		ws, err := place.locate(a.Environment)
		if err != nil || most > 0 && len(args) >= most {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		names := slices.DeleteFunc(agents.Names(ws), func(name string) bool {
			return !strings.HasPrefix(name, prefix) || printable(name) != name
		})
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}

// titlesOf names the hosts that can do something.
func titlesOf(can func(*host.Host) bool) string {
	var titles []string
	for _, h := range hosts.All() {
		if can(h) {
			titles = append(titles, h.Title)
		}
	}
	return strings.Join(titles, ", ")
}

func (a *app) confirms(question string) bool {
	a.tell("%s [y/N]", question)
	answer, _ := bufio.NewReader(a.stdin).ReadString('\n') // no answer is a no
	return strings.HasPrefix(strings.ToLower(strings.TrimSpace(answer)), "y")
}
