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

// A Queried is the answer to an orchestrator's question about an agent.
type Queried struct {
	decide.Decision
	// IsKnown says that a host or the catalog has the agent.
	IsKnown bool
	// File is the one that the runtime would load. Its Path is empty if there is none.
	File inventory.HostAgent
	// Argument is the level to pass to the host that was asked about.
	Argument host.Fit
}

// Query answers for the config's runtime. If argumentFor is not nil, the agent is looked for on that host first, and the
// result has the level to pass to it.
func Query(ws *workspace.Workspace, name string, query decide.Query, argumentFor *host.Host) Queried {
	runtime := hosts.ForRuntime(ws.Config.Runtime())
	agent, isKnown := lookUp(ws, name, cmp.Or(argumentFor, runtime).ID)
	ask := func(h *host.Host, file inventory.HostAgent) decide.Decision {
		file.Spec = agent.Spec
		return ViewOf(ws, h).Decider.Decide(file.Facts(), query)
	}
	result := Queried{IsKnown: isKnown, File: fileOn(ws, runtime, agent)}
	result.Decision = ask(runtime, result.File)
	if warning := result.Execution.Model.Warning; warning != "" {
		ws.Warn(warning)
	}
	if argumentFor != nil {
		query.Override = result.Execution.Effort
		result.Argument = ask(argumentFor, fileOn(ws, argumentFor, agent)).Effort.Wanted
	}
	return result
}

// fileOn gives the file that the host would load for the agent, or the zero value if there is none.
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

// lookUp gives what is known of an agent, on the preferred host first, and warns of the config's slips.
func lookUp(ws *workspace.Workspace, name string, preferred resolver.Runtime) (agent inventory.HostAgent, known bool) {
	order := hostsFrom(ws, preferred)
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
	if hint := resolver.Suggest(name, append(roughNames(ws, order), resolver.CatalogNames()...)); hint != "" {
		ws.Warn(fmt.Sprintf("%q is neither in the catalog nor installed%s", name, hint))
	}
	return agent, false
}
