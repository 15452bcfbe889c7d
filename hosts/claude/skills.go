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
	// deepestCommand bounds a search, since a link can lead in a circle.
	deepestCommand = 8
)

// A skillFinder gathers the skills of one folder after another.
type skillFinder struct {
	host.Surroundings
	found []host.Skill
	// from has the plugin or the project of the folder in hand.
	from host.Skill
}

// skills gives the user's before the project's, since that is the order in which they win.
func (r settingsRules) skills(s host.Surroundings, plugins []host.Plugin) []host.Skill {
	finder := &skillFinder{Surroundings: s}
	for _, layer := range r.usersFirst(s, skillsFolder) {
		finder.from = host.Skill{Project: layer.Project}
		finder.skillsIn(filepath.Join(layer.Dir, skillsFolder))
	}
	for _, layer := range r.usersFirst(s, commandsFolder) {
		finder.from = host.Skill{Project: layer.Project}
		finder.commandsIn(filepath.Join(layer.Dir, commandsFolder), nil)
	}
	for _, plugin := range plugins {
		finder.ofPlugin(plugin)
	}
	return finder.found
}

func (f *skillFinder) ofPlugin(plugin host.Plugin) {
	f.from = host.Skill{Plugin: plugin.Name}
	if plugin.Local {
		f.from.Project = f.Project
	}
	manifest := host.DecodeSettings[struct{ Skills, Commands json.RawMessage }](
		f.ReadFile(filepath.Join(plugin.Dir, pluginManifest)))
	for _, place := range append(placesIn(manifest.Skills), skillsFolder) {
		f.add(filepath.Base(place), filepath.Join(plugin.Dir, place, skillFile))
		f.skillsIn(filepath.Join(plugin.Dir, place))
	}
	commands := placesIn(manifest.Commands)
	if len(commands) == 0 {
		commands = []string{commandsFolder}
	}
	for _, place := range commands {
		f.add(host.StemOf(filepath.Base(place)), filepath.Join(plugin.Dir, place))
		f.commandsIn(filepath.Join(plugin.Dir, place), nil)
	}
}

// skillsIn names each after its folder, whatever its header says.
func (f *skillFinder) skillsIn(dir string) {
	for _, name := range f.Names(dir) {
		f.add(name, filepath.Join(dir, name, skillFile))
	}
}

func (f *skillFinder) commandsIn(dir string, groups []string) {
	for _, name := range f.Names(dir) {
		if stem, isCommand := strings.CutSuffix(name, ".md"); isCommand {
			f.add(strings.Join(append(slices.Clip(groups), stem), ":"), filepath.Join(dir, name))
		} else if len(groups) < deepestCommand {
			f.commandsIn(filepath.Join(dir, name), append(slices.Clip(groups), name))
		}
	}
}

func (f *skillFinder) add(name, path string) {
	content := f.ReadFile(path)
	if content == nil {
		return
	}
	skill := f.from
	skill.Name = strings.TrimPrefix(skill.Plugin+":"+name, ":")
	skill.Path = path
	format := host.Markdown{Inspect: func(document templates.Document, _ *host.File) {
		if context, _ := document.Get("context"); context == "fork" {
			agent, _ := document.Get("agent")
			skill.ForksInto = strings.Clone(cmp.Or(agent, "general-purpose"))
		}
	}}
	file, _ := format.Read(string(content), "effort") // a skill needs no header
	skill.File = file.Detached()
	f.found = append(f.found, skill)
}

func (r settingsRules) usersFirst(s host.Surroundings, folder string) []host.Layer {
	layers := slices.DeleteFunc(r.layers(s, folder), func(layer host.Layer) bool { return layer.Distrust != "" })
	slices.SortStableFunc(layers, func(a, b host.Layer) int { return min(len(a.Project), 1) - min(len(b.Project), 1) })
	return layers
}
