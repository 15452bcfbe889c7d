package agents

import (
	"cmp"
	"errors"
	"fmt"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/decide"
	"gsd-install/generator/inventory"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// A QueryResult is the answer to an orchestrator's question about an agent.
type QueryResult struct {
	decide.Decision
	// IsKnown reports whether a host or gsd-core's catalog has the agent.
	IsKnown bool
	// File is the agent file that the config's runtime would load. Its Path is empty if there is none.
	File inventory.HostAgent
	// Argument is the level to pass to the host that was asked about.
	Argument host.Fit
}

// Query returns how the named agent should run on the config's runtime. An unknown agent gets an answer too. If
// argumentFor is not nil, Query looks for the agent on that host first, and also returns the level to pass to it.
func Query(ws *workspace.Workspace, name string, query decide.Query, argumentFor *host.Host) QueryResult {
	runtime := hosts.ForRuntime(ws.Config.Runtime())
	agent, isKnown := lookUp(ws, name, cmp.Or(argumentFor, runtime).ID)
	decideOn := func(h *host.Host, file inventory.HostAgent) decide.Decision {
		file.Spec = agent.Spec
		return ViewOf(ws, h).Decider.Decide(file.Facts(), query)
	}
	result := QueryResult{IsKnown: isKnown, File: fileOn(ws, runtime, agent)}
	result.Decision = decideOn(runtime, result.File)
	if warning := result.Execution.Model.Warning; warning != "" {
		ws.Warn(warning)
	}
	if argumentFor != nil {
		// The level is already decided, and only has to be fitted to this host.
		query.Override = result.Execution.Effort
		result.Argument = decideOn(argumentFor, fileOn(ws, argumentFor, agent)).Effort.Wanted
	}
	return result
}

// fileOn returns the file that the host would load for the agent. It returns the zero value if there is none, or if it
// cannot be read, which it warns of.
func fileOn(ws *workspace.Workspace, h *host.Host, agent inventory.HostAgent) inventory.HostAgent {
	if agent.Target.Host == nil || agent.Target.Host.ID != h.ID {
		agent, _ = Find(ws, h, agent.Spec.Name)
	}
	switch {
	case agent.Path == "" || errors.Is(agent.Problem, inventory.ErrMissing):
		return inventory.HostAgent{}
	case agent.Problem != nil:
		ws.Warn(fmt.Sprintf("%s: its effort cannot be read: %v", agent.Path, agent.Problem))
		return inventory.HostAgent{}
	}
	return agent
}

// lookUp returns the named agent from the first host that has it, starting with the preferred one. If none has it, only
// the agent's Spec is set. lookUp warns of config keys that match no agent, and of a name that looks like a typo.
func lookUp(ws *workspace.Workspace, name string, preferred resolver.Runtime) (agent inventory.HostAgent, known bool) {
	order := searchOrder(ws, preferred)
	agent.Spec = inventory.SpecOfName(name)
	for _, h := range order {
		if found, ok := Find(ws, h, name); ok {
			agent = found
			known = true
			break
		}
	}
	ws.Warn(UnmatchedOverrides(ws, []resolver.Agent{agent.Spec}, order)...)
	if known || ws.Config.InCatalog(agent.Spec) {
		return agent, true
	}
	candidates := append(namesFromListings(ws, order), resolver.CatalogNames()...)
	if hint := resolver.Suggest(name, candidates); hint != "" {
		ws.Warn(fmt.Sprintf("%q is neither in the catalog nor installed%s", name, hint))
	}
	return agent, false
}
