package workspace

import (
	"slices"

	"gsd-install/generator"
	"gsd-install/generator/internal/inventory"
	"gsd-install/hosts"
	"gsd-install/internal/decide"
	"gsd-install/resolver"
)

// A change is an edit that has been made to the config. It concerns the agents that its key names, and those whose
// answer it has changed, and no other.
type change struct {
	*Workspace
	Edit
	path   string
	before *resolver.Config
}

func (c change) names(agent resolver.Agent) bool {
	name, isAgents := c.Key.Agent()
	return isAgents && isMeant(agent, name)
}

// A concern tells, for one host, which agents a change concerns.
type concern struct {
	change
	setUp         decide.Host
	before, after decide.Policy
}

func (c change) concernOn(host *hosts.Host) concern {
	setUp := c.snapshot(host).AsSetUp()
	return concern{c, setUp, decide.NewPolicy(c.before, setUp), decide.NewPolicy(c.Config, setUp)}
}

func (c concern) differs(agent decide.Agent, occasion decide.Occasion) (before, after decide.Decision) {
	return decide.Decide(agent, c.before, c.setUp, occasion), decide.Decide(agent, c.after, c.setUp, occasion)
}

// covers says that the sync is to write the agent's file, and to adopt it if need be.
func (c concern) covers(agent decide.Agent) bool {
	host, isOfModel := c.Key.ModelsHost()
	isNamed := c.names(agent.Agent) && (c.Key.Drives() == resolver.DrivesEffort || isOfModel && host == c.setUp.ID)
	before, after := c.differs(agent, decide.File{})
	if agent.Standing.IsManaged() {
		return isNamed || before.Effort.Wanted.Written != after.Effort.Wanted.Written ||
			before.Effort.IsAuthors != after.Effort.IsAuthors || before.Model.Wanted != after.Model.Wanted
	}
	isWanted := after.Effort.Wanted.Level != "" || after.Model.Wanted != ""
	return agent.Standing == decide.Adoptable && isNamed && c.Value != nil && isWanted
}

// syncChanges writes the agents that the changes concern: in the folders that effort-sync covers, and wherever else a
// named one lies. A folder that fails keeps no other from going ahead.
func (w *Workspace) syncChanges(changes []change, manner Manner) (generator.Plan, error) {
	c := changes[0] // all are about the same agents
	targets, err := c.syncTargets(false)
	if err != nil {
		return generator.Plan{}, err
	}
	targets = slices.DeleteFunc(targets, func(target generator.Target) bool { return !c.hasAnyManifest(target) })
	usual := len(targets)
	for _, host := range c.presentHosts() {
		for _, agent := range c.snapshot(host).Names() {
			isListed := slices.ContainsFunc(targets, func(t generator.Target) bool { return t.Dir == agent.Target.Dir })
			if !isListed && c.names(agent.Agent) && c.isInScope(agent) && (agent.IsManaged() || canBeAdopted(agent)) {
				targets = append(targets, agent.Target)
			}
		}
	}
	concerns := make([][]concern, len(targets))
	for i, target := range targets {
		for _, each := range changes {
			concerns[i] = append(concerns[i], each.concernOn(target.Host))
		}
	}
	covers := func(i int, _ *resolver.Config, agent generator.Installed) bool {
		isOpen := (i < usual || c.names(agent.Agent)) && (agent.Problem == nil || agent.IsManaged())
		facts := inventory.FactsOfFile(agent, targets[i])
		return isOpen && slices.ContainsFunc(concerns[i], func(each concern) bool { return each.covers(facts) })
	}
	plan, err := w.CarryOut(generator.SyncSome(w.Disk, w.Config, targets, covers).Tolerant(), manner)
	for _, folder := range plan.Folders {
		if folder.Count(generator.Update) > 0 {
			c.warnOfCrossedConfig([]generator.Target{folder.Target})
		}
	}
	return plan, err
}
