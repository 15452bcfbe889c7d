package edit

import (
	"slices"
	"sync"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/decide"
	"gsd-install/generator/entry"
	"gsd-install/generator/inventory"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// A change is an edit that has been made to the config. The workspace already has the new config.
type change struct {
	Edit
	ws *workspace.Workspace
	// path is the file that was edited.
	path string
	// oldConfig is the config as it was before the edit.
	oldConfig *resolver.Config
}

// namesAgent reports whether the change's key is about the agent, by its name or by a glob.
func (c change) namesAgent(spec resolver.Agent) bool {
	name, ok := c.Key.Agent()
	return ok && agents.MatchesKey(spec, name)
}

// affectedAgents is a change, with one host's deciders for the old and the new config.
type affectedAgents struct {
	change
	before, after decide.Decider
}

func (c change) affectedOn(h *host.Host) affectedAgents {
	snapshot := c.ws.Snapshot(h)
	return affectedAgents{change: c, before: snapshot.Decider(c.oldConfig), after: snapshot.Decider(c.ws.Config)}
}

// decideBoth returns the decisions without and with the change.
func (c affectedAgents) decideBoth(
	agent inventory.HostAgent,
	occasion decide.Occasion,
) (before, after decide.Decision) {
	return c.before.Decide(agent.Facts(), occasion), c.after.Decide(agent.Facts(), occasion)
}

// namesOnHost reports whether the change's key gives the agent its level or tier, or a model on the agent's own host.
func (c change) namesOnHost(agent inventory.HostAgent) bool {
	modelsHost, isModelKey := c.Key.ModelsHost()
	appliesToHost := c.Key.Drives() == resolver.DrivesEffort || isModelKey && modelsHost == agent.Target.Host.ID
	return appliesToHost && c.namesAgent(agent.Spec)
}

// syncChanges writes the files of the agents that the changes affect. It covers the folders that effort-sync covers. In
// any other folder it writes only the agents that the key names. A folder that fails does not stop the others.
func syncChanges(ws *workspace.Workspace, changes []change, options workspace.WriteOptions) (generator.Plan, error) {
	first := changes[0] // all of them name the same agents
	targets, err := ws.SyncTargets(false)
	if err != nil {
		return generator.Plan{}, err
	}
	targets = slices.DeleteFunc(targets, func(target inventory.Target) bool { return !ws.HasAnyManifest(target) })
	edit := generator.ConfigEdit{Edit: decide.Edit{Before: first.oldConfig}, Removes: first.Value == nil}
	targets, edit.OnlyNamed = appendTargetsOf(ws, targets, func(agent inventory.HostAgent) bool {
		return first.namesAgent(agent.Spec)
	})
	for _, c := range changes {
		if source := ws.Config.SourceIn(c.path, c.Key); source.IsSet() {
			edit.Chosen = append(edit.Chosen, source)
		}
	}
	edit.Names = func(agent inventory.HostAgent) bool {
		return slices.ContainsFunc(changes, func(c change) bool { return c.namesOnHost(agent) })
	}
	edit.IsCarriedByLive = carriedByLive(ws)
	plan, err := ws.Apply(generator.SyncEdit(ws.Disk, ws.Config, targets, edit).KeepGoing(), options)
	if plan.Count(entry.Update) > 0 {
		warnOfConfigUnknownToLive(ws, targets)
	}
	return plan, err
}

// carriedByLive returns a function that reports whether live gives an agent all that the config wants.
// That function is safe for concurrent use.
func carriedByLive(ws *workspace.Workspace) func(inventory.HostAgent) bool {
	var mutex sync.Mutex
	return func(agent inventory.HostAgent) bool {
		mutex.Lock()
		defer mutex.Unlock()
		o := agents.ViewOf(ws, agent.Target.Host).Outcome(agent)
		return o.State == decide.InStep && (o.Effort.ByLive || o.Model.ByLive)
	}
}

// appendTargetsOf appends each folder in scope that has an agent which matches and whose file we may edit. It also
// returns the folders that it has appended.
func appendTargetsOf(
	ws *workspace.Workspace, targets []inventory.Target, matches func(inventory.HostAgent) bool,
) (all []inventory.Target, appended []string) {
	all = targets
	for _, h := range ws.Hosts() {
		for _, agent := range ws.Snapshot(h).AllNamesOnly() {
			if ws.InScope(agent.Target) && agent.Ownership() != decide.NotEditable && matches(agent) {
				all = appendIfMissing(all, agent.Target)
			}
		}
	}
	for _, target := range all[len(targets):] {
		appended = append(appended, target.Dir)
	}
	return all, appended
}

// appendIfMissing appends target unless targets already has one with the same folder.
func appendIfMissing(targets []inventory.Target, target inventory.Target) []inventory.Target {
	if slices.ContainsFunc(targets, func(t inventory.Target) bool { return t.Dir == target.Dir }) {
		return targets
	}
	return append(targets, target)
}
