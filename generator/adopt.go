package generator

import (
	"slices"

	"gsd-install/generator/internal/entry"
	"gsd-install/generator/internal/inventory"
	"gsd-install/hosts"
)

// An adopted agent is a hand-written one whose effort we set. Its entry keeps the line that its author wrote.

func fileOf(agent Installed) entry.File {
	return entry.File{Path: agent.Relative, Found: inventory.RecordOf(agent).Found, Content: []byte(agent.Content)}
}

// stepFor gives the step of an edit to the keys of an agent's file.
func stepFor(agent Installed, edit entry.Edit, to string) Step {
	if agent.Problem != nil {
		edit = entry.Refuse(agent.Problem)
	}
	step := agentStep(agent.Relative, agent.Agent.Name, agent.Name, edit)
	step.IsTwin = agent.IsTwin()
	step.From = agent.File.Effort
	step.To = to
	return step
}

// addAdoption gives a hand-written agent the config's effort, or else its author's.
func (p *FolderPlan) addAdoption(d decider, agent Installed) {
	record, effort := inventory.RecordOf(agent), d.file(agent).Effort
	adoption := entry.Adoption{By: entry.ByInclude}
	if record.Adoption != nil {
		adoption = *record.Adoption
	}
	adoption.Agent = agent.Name
	values, to := map[entry.KeyName]string{}, record.Authors.Effort
	if !effort.IsAuthors {
		to = string(effort.Wanted.Written)
		values[entry.EffortKey] = to
		p.noteSyncOf(d, agent, effort.Wanted)
	}
	edit, planned := adoption.Plan(p.Host, fileOf(agent), values)
	step := stepFor(agent, edit, to)
	if effort.IsAuthors && p.Host.Carrier.Channel == hosts.InSettings {
		step.To = "" // the author's level is in the author's own items
	}
	if step.Action != Conflict {
		p.forgetAdoption(record.Adoption)
		p.next.Adoptions = append(p.next.Adoptions, planned)
	}
	p.Steps = append(p.Steps, step)
}

// release ends an adoption.
func (p *FolderPlan) release(agent Installed) {
	record := inventory.RecordOf(agent)
	step := stepFor(agent, record.Adoption.TakeBack(p.Host, fileOf(agent)), record.Authors.Effort)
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
