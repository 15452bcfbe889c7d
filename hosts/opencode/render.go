package opencode

import (
	"cmp"
	"slices"
	"strings"

	"gsd-install/hosts/host"
	"gsd-install/hosts/internal/toollimit"
	"gsd-install/templates"
)

// readName returns the name in the header, or else the file's path within the agents folder, without its suffix.
func readName(file host.File, withinAgents string) (name, dropped string) {
	return cmp.Or(file.Name, strings.TrimSuffix(withinAgents, ".md")), ""
}

// render returns the agent's file, and notes on what did not carry over. A template in OpenCode's own format keeps its
// header.
func render(t templates.Template, s host.Setup) (host.Text, []string) {
	if t.Format != templates.OpenCodeFormat {
		return Convert(t, s, nil)
	}
	header := t.Header(string(s.Pin))
	if s.Fast && !t.Has("speed") && !t.Has("serviceTier") {
		header += fastLine(s.Model)
	}
	return host.MarkdownFile(s, header, t.Body), nil
}

// Convert returns an agent's file with a newly written header, and notes on what did not carry over. If the template
// limits its tools, those in moreDenied are denied too.
//
// It writes none of Claude Code's keys, because tools or color would invalidate the user's whole config. It never
// writes an allow permission, which would override a global deny of the user's.
func Convert(t templates.Template, s host.Setup, moreDenied []string) (host.Text, []string) {
	header := host.IdentityLines(t, s) + "mode: subagent\n"
	if s.Fast {
		header += fastLine(s.Model)
	}
	if !t.Tools.Limited() {
		return host.MarkdownFile(s, header, t.Body), nil
	}
	table := templates.ToolTable()
	var denied []string
	for _, tool := range table {
		if !toollimit.GrantsCapability(t.Tools, table, tool.Can) {
			denied = append(denied, tool.OpenCode[0])
		}
	}
	denied = append(slices.Compact(denied), moreDenied...)
	if len(denied) > 0 {
		header += "permission:\n  " + strings.Join(denied, ": deny\n  ") + ": deny\n"
	}
	notes := append(toollimit.NarrowingNotes(t.Tools, table), toollimit.OneEditToolNotes(t.Tools, table)...)
	notes = append(notes, "the tool limit covers only built-in tools; others, such as MCP tools, stay on")
	return host.MarkdownFile(s, header, t.Body), notes
}
