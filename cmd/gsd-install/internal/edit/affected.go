package edit

import (
	"slices"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/decide"
	"gsd-install/generator/entry"
	"gsd-install/generator/inventory"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// A change is an edit that has been made to the config.
type change struct {
	Edit
	ws *workspace.Workspace
	// path is the file that was edited, and before the config as it was without the edit.
	path   string
	before *resolver.Config
}

// names reports whether the change's key names the agent.
func (c change) names(spec resolver.Agent) bool {
	name, ok := c.Key.Agent()
	return ok && agents.MatchesKey(spec, name)
}

// affectedAgents tells which agents of one host a change affects: those that its key names, and those whose decision
// it has changed.
type affectedAgents struct {
	change
	before, after decide.Decider
}

func (c change) affectedOn(h *host.Host) affectedAgents {
	snapshot := c.ws.Snapshot(h)
	return affectedAgents{change: c, before: snapshot.Decider(c.before), after: snapshot.Decider(c.ws.Config)}
}

// decideBoth returns the decisions without and with the change.
func (c affectedAgents) decideBoth(
	agent inventory.HostAgent,
	occasion decide.Occasion,
) (before, after decide.Decision) {
	return c.before.Decide(agent.Facts(), occasion), c.after.Decide(agent.Facts(), occasion)
}

// needsSync reports whether the agent's file is to be written, and adopted if need be.
func (c affectedAgents) needsSync(agent inventory.HostAgent) bool {
	modelsHost, isModelKey := c.Key.ModelsHost()
	isForThisHost := c.Key.Drives() == resolver.DrivesEffort || isModelKey && modelsHost == c.after.Host.ID
	isNamed := isForThisHost && c.names(agent.Spec)
	before, after := c.decideBoth(agent, decide.File{})
	if agent.IsManaged() {
		return isNamed || before.Effort.Wanted.Written != after.Effort.Wanted.Written ||
			before.Effort.KeepsOriginal != after.Effort.KeepsOriginal || before.Model.Wanted != after.Model.Wanted
	}
	return agent.Ownership() == decide.Adoptable && isNamed && c.Value != nil && after.IsWanted()
}

// syncChanges writes the agents that the changes affect. It covers the folders that effort-sync covers, and any other
// that has a named agent. A folder that fails does not stop the others.
func syncChanges(ws *workspace.Workspace, changes []change, options workspace.WriteOptions) (generator.Plan, error) {
	first := changes[0] // all of them name the same agents
	targets, err := ws.SyncTargets(false)
	if err != nil {
		return generator.Plan{}, err
	}
	targets = slices.DeleteFunc(targets, func(target inventory.Target) bool { return !ws.HasAnyManifest(target) })
	usual := len(targets)
	targets = first.withTargetsOfNamed(targets)
	affected := make([][]affectedAgents, len(targets))
	for i, target := range targets {
		for _, c := range changes {
			affected[i] = append(affected[i], c.affectedOn(target.Host))
		}
	}
	covers := func(i int, agent inventory.HostAgent) bool {
		if i >= usual && !first.names(agent.Spec) || agent.Problem != nil && !agent.IsManaged() {
			return false
		}
		return slices.ContainsFunc(affected[i], func(c affectedAgents) bool { return c.needsSync(agent) })
	}
	plan, err := ws.Apply(generator.SyncSome(ws.Disk, ws.Config, targets, covers).KeepGoing(), options)
	for _, folder := range plan.Folders {
		if folder.Count(entry.Update) > 0 {
			warnOfCrossedConfig(ws, []inventory.Target{folder.Target})
		}
	}
	return plan, err
}

// withTargetsOfNamed appends the folders in which the change names an agent that we may edit.
func (c change) withTargetsOfNamed(targets []inventory.Target) []inventory.Target {
	for _, h := range c.ws.Hosts() {
		for _, agent := range c.ws.Snapshot(h).Names() {
			if !c.names(agent.Spec) || !c.ws.InScope(agent.Target) || agent.Ownership() == decide.NotEditable {
				continue
			}
			if !slices.ContainsFunc(targets, func(t inventory.Target) bool { return t.Dir == agent.Target.Dir }) {
				targets = append(targets, agent.Target)
			}
		}
	}
	return targets
}
