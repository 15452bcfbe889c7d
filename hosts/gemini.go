package hosts

import (
	"fmt"
	"hash/fnv"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"gsd-install/resolver"
	"gsd-install/templates"
)

const geminiDir = ".gemini"

func gemini() *Host {
	own := []string{"codebase_investigator", "cli_help", "generalist"}
	return define(Host{
		ID:        "gemini",
		Title:     "Gemini CLI",
		Program:   "gemini",
		LocalDir:  geminiDir,
		Suffix:    ".md",
		PromptKey: "body",
		Carrier: Carrier{
			Channel:      InSettings,
			Key:          geminiListKey,
			SettingsFile: geminiSettingsFile,
			Param:        "thinkingConfig.thinkingLevel",
			Propagation:  "settings",
		},
		Layout:   Layout{SkipsPrefix: []string{"_"}},
		BuiltIn:  builtIn(own...),
		reserved: own,
		home:     homeFolder{geminiDir, []dirVariable{{name: "GEMINI_CLI_HOME", within: geminiDir}}},
		format:   markdown{},
		models:   geminiModels(),
		dialect:  geminiDialect{},
	})
}

type geminiDialect struct{}

func (geminiDialect) suits(model resolver.Model) bool { return isGeminiName(model) }

func isOutsideSlug(r rune) bool {
	return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '-' && r != '_'
}

// nameFor gives a slug. Where that loses letters, a hash of the name keeps two agents apart.
func (geminiDialect) nameFor(t templates.Template) string {
	if !strings.ContainsFunc(t.FileName, isOutsideSlug) {
		return t.FileName
	}
	words := strings.FieldsFunc(t.FileName, func(r rune) bool { return isOutsideSlug(r) || r == '-' })
	if strings.ContainsFunc(t.FileName, func(r rune) bool { return r > unicode.MaxASCII }) {
		hash := fnv.New32a()
		_, _ = hash.Write([]byte(t.FileName)) // a hash takes every write
		words = append(words, fmt.Sprintf("%08x", hash.Sum32()))
	}
	return strings.Join(words, "-")
}

func (geminiDialect) nameOf(file File, withinAgents string) (name, dropped string) {
	if strings.ContainsFunc(file.Name, isOutsideSlug) {
		return file.Name, "its name has a character other than a-z, 0-9, - and _"
	}
	return namedAndDescribed(file, withinAgents)
}

// render writes no other key, and no other host's tool: either drops the agent.
func (geminiDialect) render(t templates.Template, s Setup) (Text, []string) {
	header := identityLines(t, s)
	var notes []string
	if t.Tools.Limited() {
		var tools []string
		tools, notes = geminiTools(t.Tools)
		header += templates.HeaderList("tools", tools)
	}
	body := t.Body
	if strings.Contains(body, "${") {
		body = regexp.MustCompile(`\$(\{\w+\})`).ReplaceAllString(body, "$$"+wordJoiner+"$1")
	}
	if body != t.Body {
		notes = append(notes, "an invisible character was put into ${WORD}, on which Gemini CLI would fail the spawn")
	}
	return markdownFile(s, header, body), notes
}

func geminiTools(limit templates.Tools) (tools, notes []string) {
	table := templates.ToolTable()
	names, listNotes := allowList(limit, table)
	notes = append(narrowingNotes(limit, table), listNotes...)
	for _, name := range names {
		server, served, isMCP := templates.MCPTool(name)
		tool, isKnown := toolNamed(table, name)
		switch {
		case isMCP && !limit.Denies(name) && isGeminiMCP(server, served):
			tools = append(tools, "mcp_"+server+"_"+served)
		case isKnown && grantsTool(limit, tool) && len(tool.Gemini) > 0:
			tools = append(tools, tool.Gemini...)
		case limit.Listed && limit.Grants(name) && (isMCP || isKnown):
			notes = append(notes, "tools that a subagent of Gemini CLI cannot have, such as Agent, are left out")
		}
	}
	slices.Sort(tools)
	return slices.Compact(tools), slices.Compact(notes)
}

// isGeminiMCP says that Gemini CLI, which ends a server's name at the first _, would read the two as they are meant.
func isGeminiMCP(server, tool string) bool {
	isSlug := func(text string) bool {
		return strings.Trim(text, "_") != "" && !strings.ContainsFunc(strings.ToLower(text), isOutsideSlug)
	}
	return isSlug(server) && !strings.Contains(server, "_") && (tool == "*" || isSlug(tool))
}

func (geminiDialect) probe() Probe {
	return Probe{
		Command:       geminiProbeCommand,
		Spawn:         geminiSpawn,
		LevelOfBudget: geminiLevelOfBudget,
		Settings: `{"security": {"auth": {"selectedType": "gemini-api-key"}},
			"privacy": {"usageStatisticsEnabled": false}, "general": {"enableAutoUpdate": false}}`,
		unsafeKeys: []string{"mcp_servers", "agent_card_url", "auth"},
	}
}

func geminiProbeCommand(run ProbeRun) (args, env []string) {
	return []string{"--model", "gemini-3.1-pro-preview", "-p", run.Prompt}, []string{
		"GEMINI_API_KEY=" + DummyKey,
		"GOOGLE_GEMINI_BASE_URL=" + run.URL,
		"GEMINI_CLI_TRUST_WORKSPACE=true",
		"GEMINI_CLI_NO_RELAUNCH=true",
	}
}

func geminiSpawn(request SpawnRequest, offered []string) (ToolCall, bool) {
	arguments := map[string]string{"agent_name": request.Agent, "prompt": request.Prompt}
	return ToolCall{Name: "invoke_agent", Arguments: encodeJSON(arguments)}, slices.Contains(offered, "invoke_agent")
}
