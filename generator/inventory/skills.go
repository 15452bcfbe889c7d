package inventory

import (
	"strings"

	"gsd-install/hosts/host"
)

// A Skill is a skill that the host would load. It embeds a HostAgent, so that it can be listed and decided like an
// agent.
type Skill struct {
	HostAgent
	// ForksInto is the name of the agent that runs the skill, or "" if the skill runs in its caller's turn.
	ForksInto string
}

// Skills returns the skill that the host would use for each name. It returns nil for a host whose skills have no
// effort.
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

// SkillOf returns the Skill for a skill that the host has found.
func SkillOf(h *host.Host, found host.Skill) Skill {
	agent := newAgentOutsideFolders(h, HandWritten, found.Name, found.Path, found.File)
	agent.Target.Project = found.Project
	agent.Target.Borrowed = true // its file is never written
	agent.Spec.FileName = ""
	if found.Plugin != "" {
		agent.Origin = Plugin
		agent.Spec.BareName = strings.TrimPrefix(found.Name, found.Plugin+":")
	}
	return Skill{agent, found.ForksInto}
}
