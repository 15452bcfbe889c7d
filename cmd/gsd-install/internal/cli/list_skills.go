package cli

import (
	"cmp"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/hosts/host"
)

// listSkills runs `list --skills`.
func (a *app) listSkills(ws *workspace.Workspace, filter agents.Filter) error {
	skills, err := agents.ListSkills(ws, filter)
	switch {
	case err != nil:
		return err
	case a.json:
		return a.printSkillsJSON(skills)
	case len(skills) == 0:
		a.printf(plain, "No skill or slash command was found. They take an effort only on %s.", hostTitles(hasSkills))
		return nil
	}
	rows := []row{{bold, []string{"SKILL", "ORIGIN", "ITS OWN", "EFFORT", "WHY"}}}
	for _, skill := range skills {
		line := listRow(skill)
		line.cells[modelColumn] = cmp.Or(skill.File.Effort, "-") // this table shows the skill's own effort there
		rows = append(rows, line)
	}
	a.printf(bold, "%s", skills[0].Target.Host.Title)
	a.printTable("  ", a.fitToTerminal(rows, 2, []int{whyColumn}, nameColumn))
	a.printf(plain, "")
	a.printProblems(ws, agents.Problems(ws, skills))
	a.printf(plain, "To change one: %s", ws.Advice("set", "--skill", "SKILL", "LEVEL"))
	return nil
}

func hasSkills(h *host.Host) bool { return h.StageSkills != nil }

func (a *app) printSkillsJSON(skills []*agents.Outcome) error {
	return printJSON(a.printer, struct {
		Skills   []listedJSON `json:"skills"`
		Warnings []string     `json:"warnings"`
	}{outcomesAsJSON(skills), a.allWarnings()})
}
