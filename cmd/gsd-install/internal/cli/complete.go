package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/resolver"
)

// completeAgents returns a shell completion that offers the names of agents, both those that the hosts have and those
// in the built-in catalog, for the first maxArgs arguments.
func (a *app) completeAgents(location *locationFlags, maxArgs int) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
		ws, err := location.locate(a.Environment)
		isComplete := maxArgs != unlimited && len(args) >= maxArgs
		if err != nil || isComplete {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		names := slices.DeleteFunc(agents.Names(ws), func(name string) bool {
			return !strings.HasPrefix(name, prefix) || escapeUnsafe(name) != name
		})
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}

// completeWith makes shell completion offer the result of words as the values of a flag.
func completeWith[Words ~[]T, T ~string](cmd *cobra.Command, flag string, words func() Words) {
	complete := func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return resolver.Strings(words()), cobra.ShellCompDirectiveNoFileComp
	}
	// This fails only for a flag that does not exist, which the completion test would show.
	_ = cmd.RegisterFlagCompletionFunc(flag, complete)
}
