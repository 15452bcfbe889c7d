package cli

import (
	"cmp"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/hosts/host"
)

func (a *app) listSkills(ws *workspace.Workspace, filter agents.Filter) error {
	skills, err := agents.ListSkills(ws, filter)
	switch {
	case err != nil:
		return err
	case a.json:
		return a.printSkillsJSON(skills)
	case len(skills) == 0:
		a.say(plain, "No skill or slash command was found. They take an effort only on %s.", titlesOf(hasSkills))
		return nil
	}
	rows := []row{{bold, []string{"SKILL", "ORIGIN", "ITS OWN", "EFFORT", "WHY"}}}
	for _, skill := range skills {
		line := listRow(skill)
		line.cells[2] = cmp.Or(skill.File.Effort, "-")
		rows = append(rows, line)
	}
	a.say(bold, "%s", skills[0].Target.Host.Title)
	a.table("  ", a.squeeze(rows, 2, 0, 4))
	a.say(plain, "")
	a.printProblems(ws, agents.Problems(ws, skills))
	a.say(plain, "To change one: %s", ws.Advice("set", "--skill", "SKILL", "LEVEL"))
	return nil
}

func hasSkills(h *host.Host) bool { return h.StageSkills != nil }

func (a *app) printSkillsJSON(skills []*agents.Outcome) error {
	return printJSON(a.printer, struct {
		Skills   []listedJSON `json:"skills"`
		Warnings []string     `json:"warnings"`
	}{listedOf(skills), a.allWarnings()})
}

func (a *app) explainSkills(place *placeFlags, names []string) error {
	ws, err := a.open(place)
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
		a.say(bold, "%s on %s, from %s", skill.Name, skill.Target.Host.Title, skill.Path)
		a.table("  ", []row{
			{plain, []string{"It runs at", listRow(skill).cells[3]}},
			{plain, []string{"Its own effort", cmp.Or(skill.File.Effort, "none")}},
			{plain, []string{"Your policy gives", cmp.Or(string(skill.Effort.Wanted.Level), "none")}},
			{plain, []string{"Decided by", skill.Reason()}},
		})
	}
	a.printProblems(ws, agents.Problems(ws, skills))
	return nil
}
