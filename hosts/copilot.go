package hosts

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"gsd-install/resolver"
	"gsd-install/templates"
)

const copilotID resolver.Runtime = "copilot"

const (
	copilotDir = ".github"
	skillsKey  = "skills"
)

func copilot() *Host {
	own := []string{"explore", "task", "general-purpose", "rubber-duck", "code-review", "research", "security-review"}
	return define(Host{
		ID:         copilotID,
		Title:      "Copilot CLI",
		Program:    "copilot",
		GlobalWins: true,
		LocalDir:   copilotDir,
		Suffix:     ".agent.md",
		PromptKey:  "body",
		Carrier:    fileKey("reasoning-effort"),
		Layout: Layout{
			Subfolders:     true,
			Extension:      ".md",
			Borrowed:       []string{claudeDir},
			GSDCoreDirVars: []string{"COPILOT_CONFIG_DIR"},
		},
		BuiltIn:  builtIn(own...),
		reserved: own,
		home:     homeFolder{".copilot", []dirVariable{{name: "COPILOT_HOME"}}},
		format:   markdown{},
		models:   copilotModels(),
		dialect:  copilotDialect{},
	})
}

type copilotDialect struct{ basic }

func (copilotDialect) suits(model resolver.Model) bool { return !model.IsAlias() && !model.IsInherit() }

func (copilotDialect) nameOf(file File, withinAgents string) (name, dropped string) {
	if !file.Described {
		dropped = "it has no description"
	}
	return cmp.Or(file.Name, stemOf(withinAgents)), dropped
}

func (copilotDialect) render(t templates.Template, s Setup) (Text, []string) {
	var notes []string
	if dotted := copilotSpelling(s.Pin); dotted != s.Pin {
		notes = append(notes, fmt.Sprintf("the pin is written as it is, but GitHub's own id for that model is %q", dotted))
	}
	if t.Format == templates.CopilotFormat {
		return markdownFile(s, t.Header(string(s.Pin)), t.Body), notes
	}
	header := identityLines(t, s)
	if t.Tools.Limited() {
		tools, narrowed := copilotTools(t.Tools)
		header += templates.HeaderList("tools", tools)
		notes = append(notes, narrowed...)
	}
	if len(t.Skills) > 0 {
		header += templates.HeaderList(skillsKey, t.Skills)
	}
	return markdownFile(s, header, t.Body), notes
}

// copilotTools passes on no name that it does not know, since Copilot has many aliases for a shell and an editor.
func copilotTools(limit templates.Tools) (tools, notes []string) {
	table := templates.ToolTable()
	names, listNotes := allowList(limit, table)
	for _, name := range names {
		server, served, isMCP := templates.MCPTool(name)
		tool, isKnown := toolNamed(table, name)
		switch {
		case isMCP && !limit.Denies(name):
			tools = append(tools, server+"/"+served)
		case isKnown && grantsCapability(limit, table, tool.Can):
			tools = append(tools, name)
		}
	}
	return tools, slices.Concat(narrowingNotes(limit, table), oneEditToolNotes(limit, table), listNotes)
}

func (copilotDialect) argv(level resolver.Effort) []string {
	return []string{"--reasoning-effort", string(level)}
}

// A copilotFile is one settings.json.
type copilotFile struct {
	Subagents struct {
		Agents map[string]struct {
			EffortLevel resolver.Effort
			Model       resolver.Model
		}
	}
	DisableAllHooks bool

	path string
}

type copilotRules struct{ copilotFile }

func (r copilotRules) model(spawn Spawn) (chosen resolver.Sourced[resolver.Model]) {
	if model := r.Subagents.Agents[spawn.Name].Model; model != "" && !model.IsInherit() {
		return setting(model, "subagents.agents."+spawn.Name+".model", r.path)
	}
	return chosen
}

func (r copilotRules) effort(spawn Spawn) (forced resolver.Sourced[resolver.Effort]) {
	if level := r.Subagents.Agents[spawn.Name].EffortLevel; level != "" && level != resolver.Inherit {
		return setting(level, "subagents.agents."+spawn.Name+".effortLevel", r.path)
	}
	return forced
}

func (copilotDialect) readSettings(s Surroundings) Settings {
	path := filepath.Join(s.GlobalDir, "settings.json")
	file := decodeSettings[copilotFile](s.ReadFile(path))
	file.path = path
	settings := Settings{rules: copilotRules{file}}
	if file.DisableAllHooks {
		settings.ExtensionsOff = "disableAllHooks in " + path + " is true"
	}
	record := decodeSettings[struct {
		InstalledPlugins []struct {
			Name    string
			Dir     string `json:"cache_path"`
			Enabled *bool
		}
	}](s.ReadFile(filepath.Join(s.GlobalDir, "config.json")))
	for _, installed := range record.InstalledPlugins {
		if installed.Enabled == nil || *installed.Enabled {
			plugin := readPlugin(s, installed.Dir, installed.Name)
			plugin.ByFileName = true
			settings.Plugins = append(settings.Plugins, plugin)
		}
	}
	return settings
}

func (copilotDialect) probe() Probe {
	return Probe{
		Command:          copilotProbeCommand,
		Spawn:            copilotSpawn,
		SessionHasEffort: true,
		unsafeKeys:       []string{"hooks", "mcp-servers", "mcpServers"},
	}
}

func copilotProbeCommand(run ProbeRun) (args, env []string) {
	// The flag lets the recorder's one kind of tool call, a spawn, through without a prompt.
	return append([]string{"--allow-all-tools", "-p", run.Prompt}, copilot().Argv(run.Effort)...), []string{
		"COPILOT_OFFLINE=true",
		"COPILOT_AUTO_UPDATE=false",
		"COPILOT_MODEL=claude-opus-4-8",
		"COPILOT_PROVIDER_TYPE=anthropic",
		"COPILOT_PROVIDER_BASE_URL=" + run.URL,
		"COPILOT_PROVIDER_API_KEY=" + DummyKey,
	}
}

func copilotSpawn(request SpawnRequest, offered []string) (ToolCall, bool) {
	arguments := map[string]string{
		"name":        request.ID,
		"description": request.ID,
		"prompt":      request.Prompt,
		"agent_type":  request.Agent,
		"mode":        "sync",
	}
	return ToolCall{Name: "task", Arguments: encodeJSON(arguments)}, slices.Contains(offered, "task")
}
