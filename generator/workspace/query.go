package workspace

import (
	"cmp"
	"errors"
	"fmt"

	"gsd-install/generator"
	"gsd-install/hosts"
	"gsd-install/internal/decide"
	"gsd-install/resolver"
)

// A Queried is the answer to an orchestrator's question about an agent.
type Queried struct {
	decide.Decision
	// IsKnown says that a host or the catalog has the agent.
	IsKnown bool
	// File is the one that the runtime would load. Its Path is empty if there is none.
	File generator.Installed
	// Argument is the level to pass to the host that was asked about.
	Argument hosts.Fit
}

// Query answers for the config's runtime. It looks for the agent on argumentFor first, which may be nil.
func (w *Workspace) Query(name string, query decide.Query, argumentFor *hosts.Host) Queried {
	runtime := hosts.ForRuntime(w.Config.Runtime())
	agent, isKnown := w.lookUp(name, cmp.Or(argumentFor, runtime).ID)
	result := Queried{IsKnown: isKnown, File: w.fileOn(runtime, agent)}
	ask := func(host *hosts.Host, file generator.Installed) decide.Decision {
		facts, setUp := decide.Agent{Agent: agent.Agent, File: file.File, Path: file.Path}, decide.Host{Host: host}
		return decide.Decide(facts, decide.NewPolicy(w.Config, setUp), setUp, query)
	}
	result.Decision = ask(runtime, result.File)
	if warning := result.Execution.Model.Warning; warning != "" {
		w.warn(warning)
	}
	if argumentFor != nil {
		query.Override = result.Execution.Effort
		result.Argument = ask(argumentFor, w.fileOn(argumentFor, agent)).Effort.Wanted
	}
	return result
}

// fileOn gives the file that the host would load for the agent, or the zero value if there is none.
func (w *Workspace) fileOn(host *hosts.Host, agent Agent) generator.Installed {
	if agent.Target.Host == nil || agent.Target.Host.ID != host.ID {
		agent, _ = w.find(host, agent.Agent.Name)
	}
	switch {
	case agent.Path == "" || errors.Is(agent.Problem, generator.ErrMissing):
		return generator.Installed{}
	case agent.Problem != nil:
		w.warn(fmt.Sprintf("%s: its effort cannot be read: %v", agent.Path, agent.Problem))
		return generator.Installed{}
	}
	return agent.Installed
}

// lookUp gives what is known of an agent, on the preferred host first, and warns of the config's slips.
func (w *Workspace) lookUp(name string, preferred resolver.Runtime) (agent Agent, known bool) {
	order := w.hostsFrom(preferred)
	agent.Agent = bareAgent(name)
	for _, host := range order {
		if found, ok := w.find(host, name); ok {
			agent = found
			known = true
			break
		}
	}
	w.warn(w.unmatchedOverrides([]resolver.Agent{agent.Agent}, order)...)
	if known || w.Config.InCatalog(agent.Agent) {
		return agent, true
	}
	if hint := resolver.Suggest(name, append(w.roughNames(order), resolver.CatalogNames()...)); hint != "" {
		w.warn(fmt.Sprintf("%q is neither in the catalog nor installed%s", name, hint))
	}
	return agent, false
}
