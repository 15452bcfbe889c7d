// Package toollimit converts a template's tool limit, which is written in Claude Code's tool names, for a host that
// cannot allow and deny tools as finely.
package toollimit

import (
	"fmt"
	"slices"
	"strings"

	"gsd-install/templates"
)

// GrantsTool reports whether the limit allows at least one of the tool's names and denies none of them.
func GrantsTool(limit templates.Tools, tool templates.Tool) bool {
	return slices.ContainsFunc(tool.Claude, limit.Grants) && !slices.ContainsFunc(tool.Claude, limit.Denies)
}

// GrantsCapability reports whether the limit allows at least one tool with the capability and denies none. It is for a
// host that has one switch where Claude Code has several tools.
func GrantsCapability(limit templates.Tools, table []templates.Tool, capability templates.Capability) bool {
	granted := false
	for _, tool := range table {
		if tool.Can != capability {
			continue
		}
		if slices.ContainsFunc(tool.Claude, limit.Denies) {
			return false
		}
		granted = granted || GrantsTool(limit, tool)
	}
	return granted
}

// hasPattern reports whether an entry restricts its tool's arguments, as Bash(git *) does.
func hasPattern(entry string) bool { return strings.Contains(entry, "(") }

// NarrowingNotes returns notes on the parts of the limit that only Claude Code can express, and that leave the agent
// with fewer tools on another host.
func NarrowingNotes(limit templates.Tools, table []templates.Tool) []string {
	var notes []string
	if slices.ContainsFunc(limit.Allowed, hasPattern) || slices.ContainsFunc(limit.Disallowed, hasPattern) {
		notes = append(notes, "a tool limited by a pattern, as in Bash(git *), is switched off whole")
	}
	hasNoCounterpart := func(entry string) bool {
		_, _, isMCP := templates.MCPTool(entry)
		_, isKnown := ToolNamed(table, entry)
		return templates.IsClaudeToolName(entry) && !isMCP && !isKnown && !hasPattern(entry)
	}
	if at := slices.IndexFunc(limit.Allowed, hasNoCounterpart); at >= 0 {
		notes = append(
			notes,
			fmt.Sprintf("tools that this host has no counterpart of, such as %.40s, are left out", limit.Allowed[at]),
		)
	}
	return notes
}

// OneEditToolNotes is for a host on which Write and Edit are one tool. It returns a note if the limit allows only one
// of the two.
func OneEditToolNotes(limit templates.Tools, table []templates.Tool) []string {
	switch {
	case limit.Grants("Write") == limit.Grants("Edit"):
		return nil
	case GrantsCapability(limit, table, templates.ChangeFiles):
		return []string{"Write and Edit are one tool on this host, so the agent gets both"}
	}
	return []string{"Write and Edit are one tool on this host, so the agent gets neither"}
}

// ToolNamed returns the tool that a template calls name, and reports whether the table has one.
func ToolNamed(table []templates.Tool, name string) (templates.Tool, bool) {
	for _, tool := range table {
		if slices.Contains(tool.Claude, name) {
			return tool, true
		}
	}
	return templates.Tool{}, false
}

// AllowList returns the candidate tool names for a host that accepts only a list of allowed tools. These are the names
// that the template lists or, if it lists none, all built-in tools, with a note. The caller must still remove the names
// that the limit denies.
func AllowList(limit templates.Tools, table []templates.Tool) (names, notes []string) {
	if limit.Listed {
		return limit.Allowed, nil
	}
	for _, tool := range table {
		names = append(names, tool.Claude[0])
	}
	return names, []string{"disallowedTools became a list of the built-in tools that remain, so MCP tools are off too"}
}
