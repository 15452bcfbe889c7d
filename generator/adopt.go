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

// An adopted agent is a hand-written one, or one of gsd-core's, whose effort we set. Its entry keeps the line that its
// author wrote.

func fileOf(agent inventory.HostAgent) entry.File {
	return entry.File{Path: agent.Relative, State: agent.FileState, Content: []byte(agent.Content)}
}

// stepFor gives the step of an edit to the keys of an agent's file.
func stepFor(agent inventory.HostAgent, edit entry.Edit, to string, model resolver.Model) Step {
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

// adopterOf gives what has adopted the agent, or else what is about to.
func adopterOf(agent inventory.HostAgent, next entry.Adopter) entry.Adopter {
	adoption := agent.Adoption
	switch {
	case agent.Origin == inventory.GSDCore:
		return entry.ByGSDCore
	case adoption == nil || adoption.By == "" || adoption.By == entry.ByGSDCore || next == entry.ByInclude:
		return next
	}
	return adoption.By
}

// addAdoption gives someone else's agent the config's effort, or else its author's. next is empty where the command
// adopts nothing by itself.
func (p *FolderPlan) addAdoption(d decide.Decider, agent inventory.HostAgent, next entry.Adopter) {
	by := adopterOf(agent, next)
	lent := agent
	lent.File.Model = cmp.Or(p.folder.models[agent.Path], agent.File.Model)
	decision := d.Decide(lent.FactsOnceAdopted(by), decide.File{})
	effort, model := decision.Effort, decision.Model.Wanted
	adoption := *cmp.Or(agent.Adoption, &entry.Adoption{})
	adoption.Agent = agent.Name
	adoption.By = by
	values, to := map[entry.KeyName]string{}, agent.Original.Effort
	if !effort.KeepsOriginal {
		to = string(effort.Wanted.Written)
		values[entry.EffortKey] = to
		p.noteSyncOf(d, agent, effort.Wanted)
	}
	if model != "" {
		values[entry.ModelKey] = string(model)
	}
	edit, planned := adoption.Plan(p.Host, fileOf(agent), values)
	step := stepFor(agent, edit, to, cmp.Or(model, agent.Original.Model))
	if effort.KeepsOriginal && p.Host.Carrier.Channel == host.InSettings {
		step.To = "" // the author's level is in the author's own items
	}
	p.Steps = append(p.Steps, step)
	if step.Action == entry.Conflict {
		return
	}
	if !p.mayBeAnotherVersion(agent, planned) {
		p.forgetAdoption(agent.Adoption)
	}
	isUntouched := by == entry.ByGSDCore && agent.Adoption == nil && step.Action == entry.Unchanged
	isGivenBack := by == entry.ByConfig && len(values) == 0
	if !isUntouched && !isGivenBack {
		p.next.Adoptions = append(p.next.Adoptions, planned)
	}
}

// mayBeAnotherVersion says that the file is not the one that we set keys in, which may be on another branch, and come
// back.
func (p *FolderPlan) mayBeAnotherVersion(agent inventory.HostAgent, planned entry.Adoption) bool {
	last := agent.Adoption
	return last != nil && agent.Origin == inventory.HandWritten && last.Fingerprint != "" &&
		last.Fingerprint != planned.Fingerprint && !last.IsApplied(p.Host, agent.File)
}

// awayAdoptions gives those whose agents are not among these.
func (p *FolderPlan) awayAdoptions(present []inventory.HostAgent) []*entry.Adoption {
	isSeen := map[*entry.Adoption]bool{}
	for _, agent := range present {
		isSeen[agent.Adoption] = true
	}
	var away []*entry.Adoption
	for i := range p.folder.Manifest.Adoptions {
		if adoption := &p.folder.Manifest.Adoptions[i]; !isSeen[adoption] {
			away = append(away, adoption)
		}
	}
	return away
}

// release ends an adoption.
func (p *FolderPlan) release(agent inventory.HostAgent) {
	step := stepFor(agent, agent.Adoption.Revert(p.Host, fileOf(agent)), agent.Original.Effort, agent.Original.Model)
	if step.Action != entry.Conflict {
		p.forgetAdoption(agent.Adoption)
	}
	p.Steps = append(p.Steps, step)
}

// forgetAdoption takes nil for none.
func (p *FolderPlan) forgetAdoption(last *entry.Adoption) {
	if last != nil {
		p.ended[last] = true
	}
}

// settleAdoptions keeps those of the last manifest that the plan has not ended, since their agents may be back.
func (p *FolderPlan) settleAdoptions() {
	for i := range p.folder.Manifest.Adoptions {
		if last := &p.folder.Manifest.Adoptions[i]; !p.ended[last] {
			p.next.Adoptions = append(p.next.Adoptions, *last)
		}
	}
}

// asItsAuthorLeftIt gives what a backup should hold of a file that may be among the adopted.
func (f *folder) asItsAuthorLeftIt(path, content string, adopted []inventory.HostAgent) string {
	if at := slices.IndexFunc(adopted, func(agent inventory.HostAgent) bool { return agent.Relative == path }); at >= 0 {
		if restored, err := adopted[at].Adoption.OriginalContent(f.Host, content); err == nil {
			return restored
		}
	}
	return content
}
