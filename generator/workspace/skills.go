package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"gsd-install/generator"
	"gsd-install/generator/internal/inventory"
	"gsd-install/hosts/probe"
	"gsd-install/internal/decide"
	"gsd-install/resolver"
)

func (j judge) skillOutcome(skill inventory.Skill) Outcome {
	var use decide.SkillUse
	if skill.ForksInto != "" {
		use.Fork = new(inventory.Facts(j.running(skill.ForksInto)))
	}
	return j.outcomeOf(skill.Agent, j.decide(skill.Agent, use))
}

func (j judge) skillOutcomes() []*Outcome {
	var outcomes []*Outcome
	for _, skill := range j.Skills() {
		outcomes = append(outcomes, new(j.skillOutcome(skill)))
	}
	return outcomes
}

// ListSkills is List for skills and slash commands.
func (w *Workspace) ListSkills(filter Filter) ([]*Outcome, error) {
	var rows []*Outcome
	for _, host := range w.presentHosts() {
		outcomes := slices.DeleteFunc(w.judgeFor(host).skillOutcomes(), func(o *Outcome) bool {
			return !w.isInScope(o.Agent) || !filter.lets(*o)
		})
		slices.SortStableFunc(outcomes, filter.compare)
		rows = append(rows, outcomes...)
	}
	return rows, generator.CheckGlobs("the pattern", filter.Globs)
}

func (w *Workspace) everySkill() []*Outcome {
	skills, _ := w.ListSkills(Filter{}) // it has no glob to be wrong
	return skills
}

// NamedSkills gives the skills that the names or globs mean. One that means none is an error.
func (w *Workspace) NamedSkills(names []string) ([]*Outcome, error) {
	skills := w.everySkill()
	var named []*Outcome
	for _, name := range names {
		var known []string
		before := len(named)
		for _, skill := range skills {
			if known = append(known, skill.Name); isMeant(skill.Agent.Agent, name) {
				named = append(named, skill)
			}
		}
		if len(named) == before {
			return nil, fmt.Errorf("no host has a skill %q%s", name,
				cmp.Or(resolver.Suggest(name, known), "; `"+w.Advice("list", "--skills")+"` shows them"))
		}
	}
	return named, nil
}

// SkillProbeJobs is ProbeJobs for the named skills, or else for all that the policy gives a level.
func (w *Workspace) SkillProbeJobs(names []string, programs Programs) ([]probe.Job, []generator.Target, error) {
	skills, err := w.NamedSkills(names)
	if len(names) == 0 {
		skills = slices.DeleteFunc(w.everySkill(), func(o *Outcome) bool { return !o.IsWanted() })
	}
	if len(skills) == 0 {
		return nil, nil, cmp.Or(err, errors.New("your policy gives no skill a level; name one to see what it sends"))
	}
	target, err := w.target(skills[0].Target.Host, Global)
	p := w.prober(target)
	job := p.probeJob(nil, trustAsItIs)
	for _, skill := range skills {
		probed := p.probeAgent(*skill)
		probed.IsSkill = true
		job.Agents = append(job.Agents, probed)
	}
	p.hasSkills = true
	job.Stage = p.stager(job, trustAsItIs)
	job.Program, job.Missing = programs.Find(target.Host)
	return []probe.Job{job}, []generator.Target{target}, err
}
