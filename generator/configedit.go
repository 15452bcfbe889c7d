package generator

import (
	"cmp"
	"slices"

	"gsd-install/generator/decide"
	"gsd-install/generator/entry"
	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/resolver"
)

// A ConfigEdit is an edit of the config, and says which agents it may reach.
type ConfigEdit struct {
	decide.Edit
	// Names reports whether the edit names the agent on its host. Such an agent is reported even if it stays the same.
	Names func(inventory.HostAgent) bool
	// Removes reports whether the edit only removes keys.
	Removes bool
	// OnlyNamed lists targets' folders in which the other agents are left as they are.
	OnlyNamed []string
	// IsCarriedByLive is as in SyncOptions.
	IsCarriedByLive func(inventory.HostAgent) bool
}

// SyncEdit returns a job that carries one edit of the config into the files that it affects, and changes nothing else.
// config has the edit already. The job adopts a hand-written agent only if the edit gives it a value by name.
func SyncEdit(disk store.Disk, config *resolver.Config, targets []inventory.Target, edit ConfigEdit) Job {
	planFolder := func(_ int, p *FolderPlan) error {
		agents, err := p.folder.readAllAgents()
		if err != nil {
			return err
		}
		settleEarlierAdoptions(p.folder.Decider(edit.Before), agents)
		d := p.folder.Decider(config)
		d.Writer = decide.ConfigEdit
		for _, agent := range agents {
			if edit.namesEarlierNameOf(agent) {
				p.addSync(d, agent, entry.ByConfig, decide.File{})
			} else if edit.reaches(p.folder, d, agent) && !isLeftToLive(agent, edit.IsCarriedByLive) {
				p.addSync(d, agent, entry.ByConfig, edit.occasionFor(agent))
			}
		}
		return p.addEffortSettings()
	}
	return Job{disk: disk, targets: targets, planFolder: planFolder}
}

// settleEarlierAdoptions works out whether a sync or only an edit of the config led an earlier release to adopt
// gsd-core's agents, since it recorded both alike. An edit adopted the agents that it named, and those whose tier is
// above the ceiling. A sync adopted all. d has the config as it was before this edit.
func settleEarlierAdoptions(d decide.Decider, agents []inventory.HostAgent) {
	var unsettled []*entry.Adoption
	var hasUnnamed, hasUnexplained, hasUnadopted bool
	for _, agent := range agents {
		hasUnadopted = hasUnadopted || agent.Origin == inventory.GSDCore && agent.Adoption == nil
		if agent.Ownership() != decide.GSDCore || agent.Adoption.IsSynced {
			continue
		}
		unsettled = append(unsettled, agent.Adoption)
		if !d.Config.Names(agent.Spec, d.Host.ID) {
			hasUnnamed = true
			hasUnexplained = hasUnexplained || d.Config.Ceiling().Allows(d.Config.Effort(agent.Spec).Value)
		}
	}
	wasSynced := hasUnexplained || hasUnnamed && !hasUnadopted
	for _, adoption := range unsettled {
		adoption.IsSynced = wasSynced
		if !wasSynced {
			adoption.By = entry.ByConfig
		}
	}
}

// occasionFor returns the edit as it concerns one agent.
func (e ConfigEdit) occasionFor(agent inventory.HostAgent) decide.Edit {
	occasion := e.Edit
	occasion.IsUnsetByName = e.Removes && e.Names(agent)
	return occasion
}

// namesEarlierNameOf reports whether the edit is about the name that an adopted agent had before it was renamed.
func (e ConfigEdit) namesEarlierNameOf(agent inventory.HostAgent) bool {
	if agent.Ownership() != decide.Adopted || agent.Adoption.Agent == agent.Name {
		return false
	}
	agent.Spec = inventory.SpecOfName(agent.Adoption.Agent)
	return e.Names(agent)
}

// reaches reports whether the edit has to plan the agent's file.
func (e ConfigEdit) reaches(f *folder, d decide.Decider, agent inventory.HostAgent) bool {
	isNamed := e.Names(agent)
	if !isNamed && slices.Contains(e.OnlyNamed, f.Dir) {
		return false
	}
	if !agent.IsManaged() {
		// A broken file that is not ours is not an error of this command.
		return isNamed && agent.Problem == nil && d.IsChosenBy(e.Edit, agent.Facts())
	}
	if agent.Problem != nil {
		return isNamed
	}
	facts := f.factsOf(agent, entry.ByConfig)
	if d.IsChosenBy(e.Edit, facts) {
		return true
	}
	decision := d.Decide(facts, e.occasionFor(agent))
	changesEffort := string(decision.Effort.Wanted.Written) != agent.File.Effort
	changesModel := cmp.Or(decision.Model.Wanted, agent.Original.Model) != agent.ModelInFile
	changesRecord := decision.Displaced != facts.Displaced || dropsKey(agent, decision)
	return changesEffort || changesModel || changesRecord && (isNamed || e.concerns(d, facts))
}

// concerns reports whether the edit changes what the config says of the agent. If not, an agent that someone has edited
// by hand must stay on record as it was, so that check still reports it.
func (e ConfigEdit) concerns(d decide.Decider, facts decide.AgentFacts) bool {
	earlier := d
	earlier.Config = e.Before
	before, after := earlier.Decide(facts, decide.File{}), d.Decide(facts, decide.File{})
	return before.Effort != after.Effort || before.Model != after.Model || e.Before.Ceiling() != d.Config.Ceiling()
}

// dropsKey reports whether the manifest records a key of the agent's that the decision no longer sets. The file need
// not change then, since our value may be the same as its author's.
func dropsKey(agent inventory.HostAgent, decision decide.Decision) bool {
	if agent.Entry != nil {
		return agent.Entry.Model.Value == string(agent.ModelInFile) && agent.ModelInFile != "" && decision.Model.Wanted == ""
	}
	if agent.Ownership() == decide.Adoptable {
		return false
	}
	_, hasEffort := agent.Adoption.Keys[entry.EffortKey]
	_, hasModel := agent.Adoption.Keys[entry.ModelKey]
	dropsEffort := hasEffort && decision.Effort.KeepsOriginal && agent.Ownership() != decide.GSDCore
	return dropsEffort || hasModel && decision.Model.Wanted == ""
}
