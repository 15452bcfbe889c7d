package cli

import (
	"cmp"

	"gsd-install/cmd/gsd-install/internal/agents"
)

// explainSkills runs `explain --skill`. With no names, it lists all the skills.
func (a *app) explainSkills(location *locationFlags, names []string) error {
	ws, err := a.open(location)
	if err != nil {
		return err
	}
	if len(names) == 0 {
		return a.listSkills(ws, agents.Filter{})
	}
	skills, err := agents.NamedSkills(ws, names)
	if err != nil {
		return err
	}
	if a.json {
		return a.printSkillsJSON(skills)
	}
	for _, skill := range skills {
		a.printf(bold, "%s on %s, from %s", skill.Name, skill.Target.Host.Title, skill.Path)
		a.printTable("  ", []row{
			{plain, []string{"It runs at", listRow(skill).cells[effortColumn]}},
			{plain, []string{"Its own effort", cmp.Or(skill.File.Effort, "none")}},
			{plain, []string{"Your policy gives", cmp.Or(string(skill.Effort.Wanted.Level), "none")}},
			{plain, []string{"Decided by", skill.Reason()}},
		})
	}
	a.printProblems(ws, agents.Problems(ws, skills))
	return nil
}
