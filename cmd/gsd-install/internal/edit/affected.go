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

// affectedAgents works out which agents of one host a change affects: those that its key names, and those for which the
// old and the new config lead to different decisions.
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

// needsSync reports whether the sync should write the agent's file. An agent that we manage is written if the key names
// it, or if what the config wants for it has changed. A hand-written one is adopted only by a new value that names it.
func (c affectedAgents) needsSync(agent inventory.HostAgent) bool {
	modelsHost, isModelKey := c.Key.ModelsHost()
	isModelForThisHost := isModelKey && modelsHost == c.after.Host.ID
	appliesToHost := c.Key.Drives() == resolver.DrivesEffort || isModelForThisHost
	isNamed := appliesToHost && c.namesAgent(agent.Spec)
	before, after := c.decideBoth(agent, decide.File{})
	if !agent.IsManaged() {
		return agent.Ownership() == decide.Adoptable && isNamed && c.Value != nil && after.IsWanted()
	}
	effortChanged := before.Effort.Wanted.Written != after.Effort.Wanted.Written ||
		before.Effort.KeepsOriginal != after.Effort.KeepsOriginal
	modelChanged := before.Model.Wanted != after.Model.Wanted
	return isNamed || effortChanged || modelChanged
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
	syncTargetCount := len(targets)
	targets = first.appendTargetsOfNamedAgents(targets)
	affected := make([][]affectedAgents, len(targets))
	for i, target := range targets {
		for _, c := range changes {
			affected[i] = append(affected[i], c.affectedOn(target.Host))
		}
	}
	covers := func(i int, agent inventory.HostAgent) bool {
		if i >= syncTargetCount && !first.namesAgent(agent.Spec) {
			return false
		}
		if agent.Problem != nil && !agent.IsManaged() { // a broken file that is not ours is not an error of this command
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

// appendTargetsOfNamedAgents appends each folder that has an agent which the key names and whose file we may edit.
func (c change) appendTargetsOfNamedAgents(targets []inventory.Target) []inventory.Target {
	for _, h := range c.ws.Hosts() {
		for _, agent := range c.ws.Snapshot(h).AllNamesOnly() {
			if !c.namesAgent(agent.Spec) || !c.ws.InScope(agent.Target) || agent.Ownership() == decide.NotEditable {
				continue
			}
			targets = appendIfMissing(targets, agent.Target)
		}
	}
	return targets
}

// appendIfMissing appends target unless targets already has one with the same folder.
func appendIfMissing(targets []inventory.Target, target inventory.Target) []inventory.Target {
	if slices.ContainsFunc(targets, func(t inventory.Target) bool { return t.Dir == target.Dir }) {
		return targets
	}
	return append(targets, target)
}
