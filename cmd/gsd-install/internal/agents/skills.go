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

// skillOutcome returns the outcome of the skill's next use.
func (v View) skillOutcome(skill inventory.Skill) Outcome {
	var use decide.SkillUse
	if skill.ForksInto != "" {
		use.Fork = new(v.runningAgent(skill.ForksInto).Facts())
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

// ListSkills is like List, but for skills and slash commands.
func ListSkills(ws *workspace.Workspace, filter Filter) ([]*Outcome, error) {
	var rows []*Outcome
	for _, h := range ws.Hosts() {
		outcomes := slices.DeleteFunc(ViewOf(ws, h).skillOutcomes(), func(o *Outcome) bool {
			return !ws.InScope(o.Target) || !filter.matches(*o)
		})
		slices.SortStableFunc(outcomes, filter.compare)
		rows = append(rows, outcomes...)
	}
	return rows, generator.CheckGlobs("the pattern", filter.Globs)
}

// AllSkills returns every skill and slash command in the scopes that the options allow.
func AllSkills(ws *workspace.Workspace) []*Outcome {
	skills, _ := ListSkills(ws, Filter{}) // only an invalid glob is an error, and there is none
	return skills
}

// NamedSkills returns the skills that the names or globs match. It returns an error if one of them matches no skill.
func NamedSkills(ws *workspace.Workspace, names []string) ([]*Outcome, error) {
	skills := AllSkills(ws)
	var named []*Outcome
	for _, name := range names {
		var known []string
		before := len(named)
		for _, skill := range skills {
			known = append(known, skill.Name)
			if MatchesKey(skill.Spec, name) {
				named = append(named, skill)
			}
		}
		if len(named) == before {
			hint := cmp.Or(resolver.Suggest(name, known), "; `"+ws.Advice("list", "--skills")+"` shows them")
			return nil, fmt.Errorf("no host has a skill %q%s", name, hint)
		}
	}
	return named, nil
}
