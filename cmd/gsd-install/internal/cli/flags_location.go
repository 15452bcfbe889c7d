package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// locationFlags are the flags that say where the config and the agents are.
type locationFlags struct {
	workspace.Options
	// hostNames are the values of --host.
	hostNames []string
	// hostSwitches are the flags that are named after a host, such as --codex.
	hostSwitches map[resolver.Runtime]*bool
	// writes is set for a command whose changes are recorded for undo. It is nil for any other.
	writes *workspace.WriteOptions
}

// addConfigFlags adds the flags that locate the config: --home, --config and --cwd.
func (f *locationFlags) addConfigFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Var(stringFlag{value: &f.Home, placeholder: "DIR"}, "home",
		"use DIR as the home folder, and ignore the variables that move folders")
	flags.Var(stringFlag{value: &f.Config, placeholder: "FILE"}, "config", "read this config file and no other")
	flags.Var(stringFlag{value: &f.Cwd, placeholder: "DIR"}, "cwd", "act as if started in DIR")
	markFolderFlags(cmd, "home", "config", "cwd")
}

// addScopeFlags adds the config flags, and the flags that choose between the user's folders and the project's.
func (f *locationFlags) addScopeFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.Global, "global", false, "your own folders (the default, unless the project has an install)")
	flags.BoolVar(&f.Local, "local", false, "the project's folders")
	flags.Var(stringFlag{value: &f.ConfigDir, placeholder: "DIR"}, "config-dir",
		"the folder of a single host, in place of its usual one")
	markFolderFlags(cmd, "global", "local", "config-dir")
	f.addConfigFlags(cmd)
}

// addHostFlags adds the config and scope flags, and the flags that choose hosts.
func (f *locationFlags) addHostFlags(cmd *cobra.Command) {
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

// addWritingFlags adds the flags of a command that writes files. It also makes the command one step in the undo
// history, unless it is a dry run.
func (f *locationFlags) addWritingFlags(cmd *cobra.Command, options *workspace.WriteOptions) {
	f.writes = options
	addDryRunFlags(cmd, options)
	f.addFollowLinksFlag(cmd)
}

func (f *locationFlags) addFollowLinksFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.FollowLinks, "follow-links", false, "let the project's links and lock files lead out of it")
	markFolderFlags(cmd, "follow-links")
}

// describeDestinationFlags describes --host and --local in the help of install and add, because a new user must choose
// where the agents go.
func describeDestinationFlags(cmd *cobra.Command) {
	setFlagUsage(cmd, "host", "the `HOSTS` to write for, joined by commas: "+strings.Join(hostNames(), ", ")+
		" (default: those of last time, or else the first two)")
	setFlagUsage(cmd, "local", "write into this project, to commit, and not into your home folder")
}

func hostNames() []string { return resolver.Strings(hosts.IDs()) }

// hasHostOrScopeFlag reports whether the user passed a flag that chooses a host or a scope.
func hasHostOrScopeFlag(flags *pflag.FlagSet) bool {
	return slices.ContainsFunc(append(hostNames(), "host", "global", "local"), flags.Changed)
}

// namedHosts returns the hosts that the flags name, in the order of hosts.All.
func (f *locationFlags) namedHosts() ([]*host.Host, error) {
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
func (f *locationFlags) locate(env workspace.Environment) (*workspace.Workspace, error) {
	named, err := f.namedHosts()
	if err != nil {
		return nil, err
	}
	options := f.Options
	options.Hosts = named
	return workspace.Locate(env, options)
}
