package agents

import (
	"cmp"
	"fmt"
	"slices"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/decide"
	"gsd-install/generator/inventory"
	"gsd-install/resolver"
)

func (v View) skillOutcome(skill inventory.Skill) Outcome {
	var use decide.SkillUse
	if skill.ForksInto != "" {
		use.Fork = new(v.running(skill.ForksInto).Facts())
	}
	return v.outcomeOn(skill.HostAgent, use)
}

func (v View) skillOutcomes() []*Outcome {
	var outcomes []*Outcome
	for _, skill := range v.Skills() {
		outcomes = append(outcomes, new(v.skillOutcome(skill)))
	}
	return outcomes
}

// ListSkills is List for skills and slash commands.
func ListSkills(ws *workspace.Workspace, filter Filter) ([]*Outcome, error) {
	var rows []*Outcome
	for _, host := range ws.Hosts() {
		outcomes := slices.DeleteFunc(ViewOf(ws, host).skillOutcomes(), func(o *Outcome) bool {
			return !ws.InScope(o.Target) || !filter.lets(*o)
		})
		slices.SortStableFunc(outcomes, filter.compare)
		rows = append(rows, outcomes...)
	}
	return rows, generator.CheckGlobs("the pattern", filter.Globs)
}

func AllSkills(ws *workspace.Workspace) []*Outcome {
	skills, _ := ListSkills(ws, Filter{}) // it has no glob to be wrong
	return skills
}

// NamedSkills gives the skills that the names or globs mean. One that means none is an error.
func NamedSkills(ws *workspace.Workspace, names []string) ([]*Outcome, error) {
	skills := AllSkills(ws)
	var named []*Outcome
	for _, name := range names {
		var known []string
		before := len(named)
		for _, skill := range skills {
			if known = append(known, skill.Name); MatchesKey(skill.Spec, name) {
				named = append(named, skill)
			}
		}
		if len(named) == before {
			return nil, fmt.Errorf("no host has a skill %q%s", name,
				cmp.Or(resolver.Suggest(name, known), "; `"+ws.Advice("list", "--skills")+"` shows them"))
		}
	}
	return named, nil
}
