package generator

import (
	"cmp"
	"slices"

	"gsd-install/generator/decide"
	"gsd-install/generator/entry"
	"gsd-install/generator/inventory"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// This file plans for adopted agents. An agent is adopted when we set its effort or model although we did not install
// it: it is hand-written, or belongs to gsd-core. Its entry in the manifest keeps the lines that its author wrote.

func fileOf(agent inventory.HostAgent) entry.File {
	return entry.File{Path: agent.Relative, State: agent.FileState, Content: []byte(agent.Content)}
}

// keyEditStep returns the step for an edit that gives an existing agent file the effort to and the model. The step is a
// conflict if the file has a problem.
func keyEditStep(agent inventory.HostAgent, edit entry.Edit, to string, model resolver.Model) Step {
	if agent.Problem != nil {
		edit = entry.Refuse(agent.Problem)
	}
	step := agentStep(agent.Relative, agent.Spec.Name, agent.Name, edit)
	step.IsCompactCopy = agent.IsCompactCopy()
	step.From = agent.File.Effort
	step.To = to
	if from := agent.ModelInFile; from != model && step.Action == entry.Update {
		step.FromModel = from
		step.ToModel = model
	}
	return step
}

// adopterOf returns the adopter to record for the agent. next is the adopter of the running command, if it has one. An
// agent keeps the adopter that it has, except that a sync of the whole cascade replaces it, and that ByGSDCore applies
// only as long as gsd-core owns the file.
func adopterOf(agent inventory.HostAgent, next entry.Adopter) entry.Adopter {
	adoption := agent.Adoption
	hasAdopter := adoption != nil && adoption.By != "" && adoption.By != entry.ByGSDCore
	switch {
	case agent.Ownership() == decide.GSDCore, next == entry.ByGSDCore:
		return entry.ByGSDCore
	case !hasAdopter || next == entry.ByInclude:
		return next
	}
	return adoption.By
}

// factsOf returns the facts that a sync decides the agent's file by. next is as for adopterOf.
func (f *folder) factsOf(agent inventory.HostAgent, next entry.Adopter) decide.AgentFacts {
	if agent.Entry != nil {
		return agent.Facts()
	}
	agent.File.Model = cmp.Or(f.inheritedModels[agent.Path], agent.File.Model)
	return agent.FactsOnceAdopted(adopterOf(agent, next))
}

// addAdoption plans to give someone else's agent the effort and model of the decision, or the original ones where that
// has none. next is empty if the command does not itself adopt agents.
func (p *FolderPlan) addAdoption(agent inventory.HostAgent, next entry.Adopter, decision decide.Decision) {
	by := adopterOf(agent, next)
	effort, model := decision.Effort, decision.Model.Wanted

	var adoption entry.Adoption
	if agent.Adoption != nil {
		adoption = *agent.Adoption
	}
	adoption.Agent = agent.Name
	adoption.By = by
	adoption.IsSynced = by == entry.ByGSDCore && (adoption.IsSynced || next == entry.ByGSDCore)
	adoption.Displaced = decision.Displaced
	values := map[entry.KeyName]string{}
	to := agent.Original.Effort
	if !effort.KeepsOriginal {
		to = string(effort.Wanted.Written)
		values[entry.EffortKey] = to
	}
	if model != "" {
		values[entry.ModelKey] = string(model)
	}
	edit, planned := adoption.Plan(p.Host, fileOf(agent), values)
	step := keyEditStep(agent, edit, to, cmp.Or(model, agent.Original.Model))
	if effort.KeepsOriginal && p.Host.Carrier.Channel == host.InSettings {
		step.To = "" // the original level is already in the host's settings, so we need no item for it
	}
	p.Steps = append(p.Steps, step)
	if step.Action == entry.Conflict {
		return
	}
	if !p.mayBeAnotherVersion(agent, planned) {
		p.forgetAdoption(agent.Adoption)
	}
	isReleased := by == entry.ByConfig && len(values) == 0 && decision.Displaced == decide.Displaced{}
	if !isReleased {
		p.next.Adoptions = append(p.next.Adoptions, planned)
	}
}

// mayBeAnotherVersion reports whether the agent's file differs from the one that we set keys in. That one may be on
// another git branch and come back, so its adoption must be kept.
func (p *FolderPlan) mayBeAnotherVersion(agent inventory.HostAgent, planned entry.Adoption) bool {
	last := agent.Adoption
	if last == nil || last.Fingerprint == "" || agent.Origin != inventory.HandWritten {
		return false
	}
	return last.Fingerprint != planned.Fingerprint && !last.IsApplied(p.Host, agent.File)
}

// adoptionsOfMissingAgents returns the adoptions in the manifest whose agents are not in present.
func (p *FolderPlan) adoptionsOfMissingAgents(present []inventory.HostAgent) []*entry.Adoption {
	isSeen := map[*entry.Adoption]bool{}
	for _, agent := range present {
		isSeen[agent.Adoption] = true
	}
	var missing []*entry.Adoption
	for i := range p.folder.Manifest.Adoptions {
		if adoption := &p.folder.Manifest.Adoptions[i]; !isSeen[adoption] {
			missing = append(missing, adoption)
		}
	}
	return missing
}

// revertAdoption plans to restore the agent's original lines, and to drop its entry.
func (p *FolderPlan) revertAdoption(agent inventory.HostAgent) {
	edit := agent.Adoption.Revert(p.Host, fileOf(agent))
	step := keyEditStep(agent, edit, agent.Original.Effort, agent.Original.Model)
	if step.Action != entry.Conflict {
		p.forgetAdoption(agent.Adoption)
	}
	p.Steps = append(p.Steps, step)
}

// forgetAdoption leaves an adoption out of the next manifest. It does nothing if last is nil.
func (p *FolderPlan) forgetAdoption(last *entry.Adoption) {
	if last != nil {
		p.droppedAdoptions[last] = true
	}
}

// carryOverAdoptions copies to the next manifest each adoption that the plan has not dropped. That includes those of
// missing agents, which may come back.
func (p *FolderPlan) carryOverAdoptions() {
	for i := range p.folder.Manifest.Adoptions {
		if last := &p.folder.Manifest.Adoptions[i]; !p.droppedAdoptions[last] {
			p.next.Adoptions = append(p.next.Adoptions, *last)
		}
	}
}

// withoutOurKeys returns the content of the file at path with its original lines restored, for use as a backup. It
// returns content unchanged if the file is not one of the adopted agents, or cannot be restored.
func (f *folder) withoutOurKeys(path, content string, adopted []inventory.HostAgent) string {
	at := slices.IndexFunc(adopted, func(agent inventory.HostAgent) bool { return agent.Relative == path })
	if at < 0 {
		return content
	}
	restored, err := adopted[at].Adoption.OriginalContent(f.Host, content)
	if err != nil {
		return content
	}
	return restored
}
