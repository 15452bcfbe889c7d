package claude

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"gsd-install/hosts/host"
	"gsd-install/internal/sieve"
	"gsd-install/internal/text"
	"gsd-install/templates"
)

// definitionKeys are the keys of an agent's header that a trial keeps. The others would start hooks or servers, widen
// its permissions, or let it write to its memory.
const definitionKeys = "description tools disallowedTools model skills maxTurns omitClaudeMd"

// headerOf returns the definitionKeys of an agent's file. Like Claude Code, it reads a header that is not valid YAML
// line by line.
func headerOf(content string) sieve.Object {
	document, _ := templates.ReadDocument(text.WithLF(content)) // a file with no header has no keys
	_, header, _ := document.Sections()
	var decoded sieve.Object
	isYAML := yaml.Unmarshal([]byte(header), &decoded) == nil
	kept := sieve.Object{}
	for key := range strings.FieldsSeq(definitionKeys) {
		value := decoded[key]
		if line, isSet := document.Get(key); !isYAML && isSet && yaml.Unmarshal([]byte(line), &value) != nil {
			value = line
		}
		if value != nil {
			kept[key] = value
		}
	}
	return kept
}

// bodyOf returns what follows the header of a Markdown file, or all of it if it has none.
func bodyOf(content string) string {
	document, err := templates.ReadDocument(text.WithLF(content))
	if err != nil {
		return content
	}
	_, _, body := document.Sections()
	return strings.TrimSpace(body)
}

// namesIn returns the items of a header's list, which may also be written as one text with commas.
func namesIn(value any) []string {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	names := []string{}
	for _, item := range items {
		written, _ := item.(string)
		for name := range strings.SplitSeq(written, ",") {
			if name = strings.TrimSpace(name); name != "" {
				names = append(names, name)
			}
		}
	}
	return names
}

// definitionOf returns the agent in the form that --agents takes.
func definitionOf(call host.Call) sieve.Object {
	definition := headerOf(call.Definition)
	for _, key := range []string{"tools", "disallowedTools"} {
		if value, isSet := definition[key]; isSet {
			definition[key] = namesIn(value)
		}
	}
	skills := []string{}
	for _, skill := range call.Skills {
		skills = append(skills, skillFolder(skill))
	}
	description, _ := definition["description"].(string)
	definition["description"] = cmp.Or(description, call.Agent.Name)
	definition["skills"] = skills
	definition["prompt"] = cmp.Or(withPluginDir(bodyOf(call.Definition), call), " ")
	return definition
}

// withPluginDir expands the variable by which a plugin's agents and skills name its folder.
func withPluginDir(prompt string, call host.Call) string {
	if call.PluginDir == "" {
		return prompt
	}
	return strings.ReplaceAll(prompt, "${CLAUDE_PLUGIN_ROOT}", call.PluginDir)
}

func skillFolder(skill host.Preloaded) string { return templates.FileName(skill.Name) }

// Preloads returns the skills that the agent's header lists and that have a file. A plugin's agent may name one of the
// plugin's skills without the prefix.
func (launcher) Preloads(s host.Surroundings, agent, definition string, all []host.Skill) (skills []host.Preloaded) {
	plugin, _, _ := strings.Cut(agent, ":")
	for _, name := range namesIn(headerOf(definition)["skills"]) {
		at := slices.IndexFunc(all, func(skill host.Skill) bool {
			return !skill.IsBuiltIn && (skill.Name == name || skill.Name == plugin+":"+name)
		})
		if at >= 0 {
			dir := filepath.Dir(all[at].Path)
			body := strings.ReplaceAll(bodyOf(string(s.ReadFile(all[at].Path))), "${CLAUDE_SKILL_DIR}", dir)
			skills = append(skills, host.Preloaded{Name: name, Dir: dir, Text: body})
		}
	}
	return skills
}
