package inventory

import (
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/host"
	"gsd-install/internal/text"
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
	fromGSDCore := s.filesOfGSDCore()
	for _, found := range find() {
		if !isTaken[found.Name] {
			isTaken[found.Name] = true
			skill := SkillOf(s.Host, found)
			if fromGSDCore[found.Path] {
				skill.Origin = GSDCore
			}
			skills = append(skills, skill)
		}
	}
	return skills
}

// filesOfGSDCore returns the set of all paths that gsd-core's manifests in the host's folders list.
func (s *Snapshot) filesOfGSDCore() map[string]bool {
	paths := map[string]bool{}
	for _, place := range s.Places {
		content, _ := s.disk.ReadFile(filepath.Join(place.Dir, GSDCoreManifest)) // Errors has any failure already
		for relative := range gjson.Get(text.TrimBOM(content), "files").ForEach {
			paths[filepath.Join(place.Dir, filepath.FromSlash(relative.Str))] = true
		}
	}
	return paths
}

// SkillOf returns the Skill for a skill that the host has found.
func SkillOf(h *host.Host, found host.Skill) Skill {
	agent := newAgentOutsideFolders(h, HandWritten, found.Name, found.Path, found.File)
	agent.Target.Project = found.Project
	agent.Target.Borrowed = true // its file is never written
	agent.Spec.FileName = ""
	if found.IsBuiltIn {
		agent.Origin = BuiltIn
	}
	if found.Plugin != "" {
		agent.Origin = Plugin
		agent.Spec.BareName = strings.TrimPrefix(found.Name, found.Plugin+":")
	}
	return Skill{agent, found.ForksInto}
}
