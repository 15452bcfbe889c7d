package copilot

import (
	"cmp"
	"fmt"
	"slices"

	"gsd-install/hosts/host"
	"gsd-install/hosts/internal/toollimit"
	"gsd-install/templates"
)

func readName(file host.File, withinAgents string) (name, dropped string) {
	if !file.Described {
		dropped = "it has no description"
	}
	return cmp.Or(file.Name, host.StemOf(withinAgents)), dropped
}

// render returns the agent's file, and notes on what did not carry over. A template in Copilot's own format keeps its
// header.
func render(t templates.Template, s host.Setup) (host.Text, []string) {
	var notes []string
	if dotted := githubID(s.Pin); dotted != s.Pin {
		notes = append(notes, fmt.Sprintf("the model is written as it is, but GitHub's own id for that model is %q", dotted))
	}
	if t.Format == templates.CopilotFormat {
		return host.MarkdownFile(s, t.Header(string(s.Pin)), t.Body), notes
	}
	header := host.IdentityLines(t, s)
	if t.Tools.Limited() {
		tools, toolNotes := toolsFor(t.Tools)
		header += templates.HeaderList("tools", tools)
		notes = append(notes, toolNotes...)
	}
	if len(t.Skills) > 0 {
		header += templates.HeaderList(skillsKey, t.Skills)
	}
	return host.MarkdownFile(s, header, t.Body), notes
}

// toolsFor converts a tool limit to the list of allowed tools. It leaves out names that it does not know, because
// Copilot has many aliases for its shell and its editor, and an unknown name could grant either.
func toolsFor(limit templates.Tools) (tools, notes []string) {
	table := templates.ToolTable()
	names, listNotes := toollimit.AllowList(limit, table)
	for _, name := range names {
		server, mcpTool, isMCP := templates.MCPTool(name)
		tool, isKnown := toollimit.ToolNamed(table, name)
		switch {
		case isMCP && !limit.Denies(name):
			tools = append(tools, server+"/"+mcpTool)
		case isKnown && toollimit.GrantsCapability(limit, table, tool.Can):
			tools = append(tools, name)
		}
	}
	return tools, slices.Concat(
		toollimit.NarrowingNotes(limit, table),
		toollimit.OneEditToolNotes(limit, table),
		listNotes,
	)
}
