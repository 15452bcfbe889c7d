package inventory

import (
	"strings"

	"gsd-install/hosts/host"
)

// A Skill is one that the host would load, as a row like an agent's.
type Skill struct {
	HostAgent
	// ForksInto names the agent that runs it, if it does not run in its caller's turn.
	ForksInto string
}

// Skills gives the winner of each name. It gives none for a host on which a skill has no effort.
func (s *Snapshot) Skills() []Skill {
	find := s.Settings.Skills
	if find == nil {
		return nil
	}
	var skills []Skill
	isTaken := map[string]bool{}
	for _, found := range find() {
		if !isTaken[found.Name] {
			isTaken[found.Name] = true
			skills = append(skills, SkillOf(s.Host, found))
		}
	}
	return skills
}

// SkillOf gives the row of a skill.
func SkillOf(h *host.Host, found host.Skill) Skill {
	row := outsideFolders(h, HandWritten, found.Name, found.Path, found.File)
	row.Target.Project = found.Project
	row.Target.Borrowed = true // its file is never written
	row.Spec.FileName = ""
	if found.Plugin != "" {
		row.Origin = Plugin
		row.Spec.BareName = strings.TrimPrefix(found.Name, found.Plugin+":")
	}
	return Skill{row, found.ForksInto}
}
