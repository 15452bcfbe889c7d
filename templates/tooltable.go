package templates

import (
	"slices"
	"strings"
)

// A Capability is what a tool lets an agent do. No host may grant one that Claude Code would not.
type Capability string

// The capabilities.
const (
	ReadFiles   Capability = "read files"
	SearchText  Capability = "search text"
	FindFiles   Capability = "find files"
	ChangeFiles Capability = "change files"
	RunCommands Capability = "run commands"
	FetchPages  Capability = "fetch pages"
	SearchWeb   Capability = "search the web"
	SpawnAgents Capability = "spawn agents"
	UseSkills   Capability = "use skills"
	KeepTodos   Capability = "keep a to-do list"
)

// A Tool is one tool of Claude Code, with its names on each of the other hosts.
type Tool struct {
	Can Capability
	// Claude has its names on Claude Code, the current one first. They are case-sensitive there. Copilot CLI accepts them
	// too.
	Claude []string
	// Copilot has the other names that Copilot CLI and VS Code know.
	Copilot []string
	// OpenCode has the name of the permission that guards the tool, and then older names.
	OpenCode []string
	// Kilo has the tools that Kilo has in addition to those of OpenCode.
	Kilo []string
	// Gemini has its names on Gemini CLI.
	Gemini []string
}

// ToolTable returns every tool of Claude Code that has a counterpart on another host.
func ToolTable() []Tool {
	names := strings.Fields
	return []Tool{
		{
			Can: ReadFiles, Claude: names("Read"), OpenCode: names("read"), Gemini: names("read_file"),
			Copilot: names("view readFile read/readFile"),
		},
		{
			Can: SearchText, Claude: names("Grep"), OpenCode: names("grep"), Gemini: names("grep_search"),
			Copilot: names("search rg codebase textSearch usages search/codebase search/textSearch search/usages"),
		},
		{
			Can: FindFiles, Claude: names("Glob"), OpenCode: names("glob"), Gemini: names("glob list_directory"),
			Copilot: names("search codebase fileSearch search/codebase search/fileSearch search/listDirectory"),
		},
		{
			Can: ChangeFiles, Claude: names("Write"), OpenCode: names("edit write"), Gemini: names("write_file"),
			Copilot: names("edit create createFile edit/createFile"),
		},
		{
			Can: ChangeFiles, Claude: names("Edit"), OpenCode: names("edit patch multiedit"), Gemini: names("replace"),
			Copilot: names("editFiles edit/editFiles"),
		},
		{
			Can: RunCommands, Claude: names("Bash"), OpenCode: names("bash"), Gemini: names("run_shell_command"),
			Copilot: names("shell execute runCommands terminalCommand runInTerminal execute/runInTerminal"),
			Kilo:    names("background_process"),
		},
		{
			Can: FetchPages, Claude: names("WebFetch"), OpenCode: names("webfetch"), Gemini: names("web_fetch"),
			Copilot: names("web fetch web_fetch web/fetch"),
		},
		{
			Can: SearchWeb, Claude: names("WebSearch"), OpenCode: names("websearch"), Gemini: names("google_web_search"),
			Copilot: names("web web_search"),
		},
		{
			Can: SpawnAgents, Claude: names("Agent Task"), OpenCode: names("task"),
			Copilot: names("custom-agent runSubagent agent/runSubagent"),
		},
		{Can: UseSkills, Claude: names("Skill"), OpenCode: names("skill"), Gemini: names("activate_skill")},
		{
			Can: KeepTodos, Claude: names("TodoWrite"), OpenCode: names("todowrite"), Gemini: names("write_todos"),
			Copilot: names("todo todos update_todo"),
		},
	}
}

// toolsNamed returns Claude Code's names for the tools that any host calls by this name, in any letter case.
func toolsNamed(name string) []string {
	isName := func(other string) bool { return strings.EqualFold(other, name) }
	var found []string
	for _, tool := range ToolTable() {
		if slices.ContainsFunc(slices.Concat(tool.Claude, tool.Copilot, tool.OpenCode, tool.Gemini), isName) {
			found = append(found, tool.Claude[0])
		}
	}
	return found
}

const mcpPrefix = "mcp__"

// MCPTool splits Claude Code's name for an MCP tool, mcp__SERVER__TOOL. If the name is that of a whole server, tool is
// "*". ok is false if it is not the name of an MCP tool.
func MCPTool(name string) (server, tool string, ok bool) {
	rest, ok := strings.CutPrefix(name, mcpPrefix)
	server, tool, _ = strings.Cut(rest, "__")
	if tool == "" {
		tool = "*"
	}
	return server, tool, ok && server != ""
}

// mcpName is the inverse of MCPTool.
func mcpName(server, tool string) string {
	return strings.TrimSuffix(mcpPrefix+server+"__"+tool, "__*")
}

// translateTools returns Claude Code's names for the tools of another host, and the names that it could not translate.
func translateTools(names []string) (known, unknown []string) {
	// Copilot writes an MCP tool as SERVER/TOOL. VS Code uses the same form for the tools in these built-in sets, and
	// for the tools of an extension, whose name has a dot.
	editorSets := strings.Fields("read edit search execute web vscode agent browser runCommands runTasks")
	for _, name := range names {
		found := toolsNamed(name)
		server, tool, hasServer := strings.Cut(name, "/")
		switch {
		case len(found) > 0:
			known = appendNew(known, found...)
		case strings.HasPrefix(name, mcpPrefix):
			known = appendNew(known, name)
		case hasServer && !slices.Contains(editorSets, server) && !strings.Contains(server, "."):
			known = appendNew(known, mcpName(server, tool))
		default:
			unknown = append(unknown, name)
		}
	}
	return known, unknown
}

// appendNew appends each of the names that is not yet in list.
func appendNew(list []string, names ...string) []string {
	for _, name := range names {
		if !slices.Contains(list, name) {
			list = append(list, name)
		}
	}
	return list
}
