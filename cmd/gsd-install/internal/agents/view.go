// Package agents answers questions about the agents that the hosts would load: list, explain, status, the queries, and
// the answer to live's hook. It writes nothing.
package agents

import (
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/decide"
	"gsd-install/generator/inventory"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// A View is what one host would load, together with the decider for that host.
type View struct {
	*inventory.Snapshot
	Decider decide.Decider
}

// ViewOf returns the host's view from the workspace's working folder.
func ViewOf(ws *workspace.Workspace, h *host.Host) View {
	return NewView(ws.Snapshot(h), ws.Config)
}

// NewView returns the view of a snapshot under the config.
func NewView(snapshot *inventory.Snapshot, config *resolver.Config) View {
	return View{Snapshot: snapshot, Decider: snapshot.Decider(config)}
}

// WithLive returns a view that assumes that the host runs our extension.
func (v View) WithLive() View {
	v.Decider = v.Decider.WithLive()
	return v
}

// Outcome returns the outcome of the agent's next spawn.
func (v View) Outcome(agent inventory.HostAgent) Outcome { return v.outcomeOn(agent, decide.Spawn{}) }

func (v View) outcomeOn(agent inventory.HostAgent, occasion decide.Occasion) Outcome {
	return Outcome{HostAgent: agent, Decision: v.Decider.Decide(agent.Facts(), occasion), live: &v.Live}
}

// runningAgent returns the agent that the host runs under a name. If no folder has it, it is assumed to be built in.
func (v View) runningAgent(name string) inventory.HostAgent {
	named := v.Named(name)
	if len(named) > 0 && named[0].Runs() && named[0].Name == name {
		return named[0]
	}
	return inventory.Unlisted(v.Host, name)
}
