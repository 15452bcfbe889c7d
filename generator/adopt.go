package generator

import (
	"cmp"
	"slices"

	"gsd-install/generator/internal/entry"
	"gsd-install/generator/internal/inventory"
	"gsd-install/hosts"
	"gsd-install/resolver"
)

// An adopted agent is a hand-written one, or one of gsd-core's, whose effort we set. Its entry keeps the line that its
// author wrote.

func fileOf(agent Installed) entry.File {
	return entry.File{Path: agent.Relative, Found: inventory.RecordOf(agent).Found, Content: []byte(agent.Content)}
}

// stepFor gives the step of an edit to the keys of an agent's file.
func stepFor(agent Installed, edit entry.Edit, to string, model resolver.Model) Step {
	if agent.Problem != nil {
		edit = entry.Refuse(agent.Problem)
	}
	step := agentStep(agent.Relative, agent.Agent.Name, agent.Name, edit)
	step.IsTwin = agent.IsTwin()
	step.From = agent.File.Effort
	step.To = to
	if from := inventory.RecordOf(agent).Model; from != model && step.Action == Update {
		step.FromModel = from
		step.ToModel = model
	}
	return step
}

// adopterOf gives what has adopted the agent, or else what is about to.
func adopterOf(agent Installed, next entry.Adopter) entry.Adopter {
	adoption := inventory.RecordOf(agent).Adoption
	switch {
	case agent.Origin == GSDCore:
		return entry.ByGSDCore
	case adoption == nil || adoption.By == "" || adoption.By == entry.ByGSDCore || next == entry.ByInclude:
		return next
	}
	return adoption.By
}

// addAdoption gives someone else's agent the config's effort, or else its author's. next is empty where the command
// adopts nothing by itself.
func (p *FolderPlan) addAdoption(d decider, agent Installed, next entry.Adopter) {
	record, by := inventory.RecordOf(agent), adopterOf(agent, next)
	lent := agent
	lent.File.Model = cmp.Or(p.folder.models[agent.Path], agent.File.Model)
	decision := d.file(lent, by)
	effort, model := decision.Effort, decision.Model.Wanted
	adoption := *cmp.Or(record.Adoption, &entry.Adoption{})
	adoption.Agent = agent.Name
	adoption.By = by
	values, to := map[entry.KeyName]string{}, record.Authors.Effort
	if !effort.IsAuthors {
		to = string(effort.Wanted.Written)
		values[entry.EffortKey] = to
		p.noteSyncOf(d, agent, effort.Wanted)
	}
	if model != "" {
		values[entry.ModelKey] = string(model)
	}
	edit, planned := adoption.Plan(p.Host, fileOf(agent), values)
	step := stepFor(agent, edit, to, cmp.Or(model, record.Authors.Model))
	if effort.IsAuthors && p.Host.Carrier.Channel == hosts.InSettings {
		step.To = "" // the author's level is in the author's own items
	}
	p.Steps = append(p.Steps, step)
	if step.Action == Conflict {
		return
	}
	if !p.mayBeAnotherVersion(agent, planned) {
		p.forgetAdoption(record.Adoption)
	}
	isUntouched := by == entry.ByGSDCore && record.Adoption == nil && step.Action == Unchanged
	isGivenBack := by == entry.ByConfig && len(values) == 0
	if !isUntouched && !isGivenBack {
		p.next.Adoptions = append(p.next.Adoptions, planned)
	}
}

// mayBeAnotherVersion says that the file is not the one that we set keys in, which may be on another branch, and come
// back.
func (p *FolderPlan) mayBeAnotherVersion(agent Installed, planned entry.Adoption) bool {
	last := inventory.RecordOf(agent).Adoption
	return last != nil && agent.Origin == HandWritten && last.Fingerprint != "" &&
		last.Fingerprint != planned.Fingerprint && !last.Landed(p.Host, agent.File)
}

// awayAdoptions gives those whose agents are not among these.
func (p *FolderPlan) awayAdoptions(present []Installed) []*entry.Adoption {
	isSeen := map[*entry.Adoption]bool{}
	for _, agent := range present {
		isSeen[inventory.RecordOf(agent).Adoption] = true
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
func (p *FolderPlan) release(agent Installed) {
	record := inventory.RecordOf(agent)
	step := stepFor(agent, record.Adoption.TakeBack(p.Host, fileOf(agent)), record.Authors.Effort, record.Authors.Model)
	if step.Action != Conflict {
		p.forgetAdoption(record.Adoption)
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
func (f *folder) asItsAuthorLeftIt(path, content string, adopted []Installed) string {
	if at := slices.IndexFunc(adopted, func(agent Installed) bool { return agent.Relative == path }); at >= 0 {
		if restored, err := inventory.RecordOf(adopted[at]).Adoption.AsItsAuthorLeftIt(f.Host, content); err == nil {
			return restored
		}
	}
	return content
}
