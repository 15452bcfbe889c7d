package claude

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"gsd-install/hosts/host"
	"gsd-install/templates"
)

const (
	skillsFolder   = "skills"
	commandsFolder = "commands"
	skillFile      = "SKILL.md"
	// maxCommandDepth limits how deep a search goes, because symbolic links can form a cycle.
	maxCommandDepth = 8
)

// A skillFinder collects skills and commands from a series of folders.
type skillFinder struct {
	host.Surroundings
	found []host.Skill
	// origin has the Plugin and Project of the folder that is being read. Each skill starts as a copy of it.
	origin host.Skill
}

// skills returns all skills and commands. Of several with one name, the one that Claude Code uses comes first, so the
// user's skills come before a project's.
func (r settingsRules) skills(s host.Surroundings, plugins []host.Plugin) []host.Skill {
	finder := &skillFinder{Surroundings: s}
	for _, layer := range r.skillLayers(s, skillsFolder) {
		finder.origin = host.Skill{Project: layer.Project}
		finder.addSkills(filepath.Join(layer.Dir, skillsFolder))
	}
	for _, layer := range r.skillLayers(s, commandsFolder) {
		finder.origin = host.Skill{Project: layer.Project}
		finder.addCommands(filepath.Join(layer.Dir, commandsFolder), nil)
	}
	finder.found = slices.DeleteFunc(append(finder.found, r.builtInSkills()...), r.isTurnedOff)
	for _, plugin := range plugins {
		finder.addPlugin(plugin)
	}
	return finder.found
}

// builtInSkills returns the skills that are part of Claude Code, without those that a setting turns off together.
func (r settingsRules) builtInSkills() []host.Skill {
	isOff := host.IsOn(r.variable("CLAUDE_CODE_DISABLE_BUNDLED_SKILLS").Value)
	if at := slices.IndexFunc(r.files, func(file settingsFile) bool { return file.DisableBundledSkills != nil }); at >= 0 {
		isOff = isOff || *r.files[at].DisableBundledSkills
	}
	skills := []host.Skill{{Name: "init", IsBuiltIn: true}, {Name: "security-review", IsBuiltIn: true}}
	if isOff {
		return skills
	}
	skills = append(skills, host.Skill{Name: "code-review", IsBuiltIn: true, ForksInto: "general-purpose"})
	for name := range strings.FieldsSeq(`batch claude-api dataviz debug deep-research doctor fewer-permission-prompts loop
		plugin-authoring run run-skill-generator simplify update-config verify workflow-authoring`) {
		skills = append(skills, host.Skill{Name: name, IsBuiltIn: true})
	}
	return skills
}

// isTurnedOff reports whether skillOverrides turns the skill off. That setting does not reach a plugin's skills.
func (r settingsRules) isTurnedOff(skill host.Skill) bool {
	for _, file := range r.files {
		if state, isSet := file.SkillOverrides[skill.Name]; isSet {
			return state == "off"
		}
	}
	return false
}

// addPlugin adds a plugin's skills and commands. Paths in the manifest add to the skills folder, but replace the
// commands folder.
func (f *skillFinder) addPlugin(plugin host.Plugin) {
	f.origin = host.Skill{Plugin: plugin.Name}
	if plugin.Local {
		f.origin.Project = f.Project
	}
	manifest := host.DecodeSettings[struct{ Skills, Commands json.RawMessage }](
		f.ReadFile(filepath.Join(plugin.Dir, pluginManifest)))
	places := slices.Concat(plugin.Skills, manifestPaths(manifest.Skills))
	if !plugin.HasOnlyThoseSkills {
		places = append(places, skillsFolder)
	}
	for _, relative := range places {
		f.add(filepath.Base(relative), filepath.Join(plugin.Dir, relative, skillFile))
		f.addSkills(filepath.Join(plugin.Dir, relative))
	}
	commands := manifestPaths(manifest.Commands)
	if len(commands) == 0 {
		commands = []string{commandsFolder}
	}
	for _, relative := range commands {
		f.add(host.StemOf(filepath.Base(relative)), filepath.Join(plugin.Dir, relative))
		f.addCommands(filepath.Join(plugin.Dir, relative), nil)
	}
}

// addSkills adds the skills in dir. Claude Code names a skill after its folder, whatever its header says.
func (f *skillFinder) addSkills(dir string) {
	for _, name := range f.ReadDirNames(dir) {
		f.add(name, filepath.Join(dir, name, skillFile))
	}
}

// addCommands adds the commands in and below dir. A command's name starts with the subfolders that lead to it, which
// are in groups: a/b.md is named a:b.
func (f *skillFinder) addCommands(dir string, groups []string) {
	for _, name := range f.ReadDirNames(dir) {
		if stem, isCommand := strings.CutSuffix(name, ".md"); isCommand {
			f.add(strings.Join(append(slices.Clip(groups), stem), ":"), filepath.Join(dir, name))
		} else if len(groups) < maxCommandDepth {
			f.addCommands(filepath.Join(dir, name), append(slices.Clip(groups), name))
		}
	}
}

// add adds the skill in the file at path, if that file can be read.
func (f *skillFinder) add(name, path string) {
	content := f.ReadFile(path)
	if content == nil {
		return
	}
	skill := f.origin
	skill.Name = name
	if skill.Plugin != "" {
		skill.Name = skill.Plugin + ":" + name
	}
	skill.Path = path
	format := host.Markdown{Inspect: func(document templates.Document, _ *host.File) {
		if context, _ := document.Get("context"); context == "fork" {
			agent, _ := document.Get("agent")
			skill.ForksInto = strings.Clone(cmp.Or(agent, "general-purpose"))
		}
	}}
	file, _ := format.Read(string(content), "effort") // a skill without a header is valid
	skill.File = file.Detached()
	f.found = append(f.found, skill)
}

// skillLayers returns the layers that Claude Code loads skills or commands from, with the projects last.
func (r settingsRules) skillLayers(s host.Surroundings, folder string) []host.Layer {
	var global, projects []host.Layer
	for _, layer := range r.layers(s, folder) {
		if layer.Distrust != "" {
			continue
		}
		if layer.Project == "" {
			global = append(global, layer)
		} else {
			projects = append(projects, layer)
		}
	}
	return append(global, projects...)
}
