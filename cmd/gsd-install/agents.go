package main

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gsd-install/hosts"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// manifestAgents yields the agents of each manifest, the preferred host's first.
func (ws *workspace) manifestAgents(preferred resolver.Runtime) iter.Seq[[]resolver.Agent] {
	return func(yield func([]resolver.Agent) bool) {
		order := []*hosts.Host{hosts.ForRuntime(preferred)}
		if ws.flags.configDir == "" {
			order = append(order, slices.DeleteFunc(hosts.All(), func(h *hosts.Host) bool { return h.ID == preferred })...)
		}
		for _, host := range order {
			for _, target := range ws.placesOf(host) {
				agents, err := target.Agents(ws.disk)
				if err != nil {
					ws.warn(err.Error())
				}
				if !yield(agents) {
					return
				}
			}
		}
	}
}

func isNamed(name string) func(resolver.Agent) bool {
	return func(agent resolver.Agent) bool { return agent.Name == name || agent.FileName == name }
}

func bareAgent(name string) resolver.Agent {
	return resolver.Agent{Name: name, FileName: templates.FileName(name)}
}

// lookUp gives what the manifests and the catalog know of an agent. It reads no more manifests than it must.
func (ws *workspace) lookUp(name string, preferred resolver.Runtime) (agent resolver.Agent, known bool) {
	agent = bareAgent(name)
	seen := []resolver.Agent{agent}
	for agents := range ws.manifestAgents(preferred) {
		seen = append(seen, agents...)
		if i := slices.IndexFunc(agents, isNamed(name)); i >= 0 && !known {
			agent, known = agents[i], true
		}
		if known && len(ws.config.UnmatchedOverrides(seen)) == 0 {
			return agent, true
		}
	}
	ws.warn(ws.config.UnmatchedOverrides(seen)...)
	if known = known || ws.config.InCatalog(agent); !known {
		if hint := resolver.Suggest(name, append(agentNames(seen[1:]), resolver.CatalogNames()...)); hint != "" {
			ws.warn(fmt.Sprintf("%q is neither in the catalog nor installed%s", name, hint))
		}
	}
	return agent, known
}

func agentNames(agents []resolver.Agent) []string {
	names := make([]string, len(agents))
	for i, agent := range agents {
		names[i] = agent.Name
	}
	return names
}

// completeAgents offers the installed agents and the catalog's, for up to most arguments.
func (a *app) completeAgents(place *placeFlags, most int) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
		ws, err := a.locate(place)
		if err != nil || most > 0 && len(args) >= most {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		names := resolver.CatalogNames()
		for agents := range ws.manifestAgents(resolver.Claude) {
			for _, agent := range agents {
				names = append(names, agent.FileName)
			}
		}
		slices.Sort(names)
		return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return !strings.HasPrefix(name, prefix) }),
			cobra.ShellCompDirectiveNoFileComp
	}
}
