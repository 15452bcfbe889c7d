// Package toollimit fits a template's tool limit to a host that has coarser switches than the template.
package toollimit

import (
	"fmt"
	"slices"
	"strings"

	"gsd-install/templates"
)

// GrantsTool says that the template allows one of the tool's names, and denies none.
func GrantsTool(limit templates.Tools, tool templates.Tool) bool {
	return slices.ContainsFunc(tool.Claude, limit.Grants) && !slices.ContainsFunc(tool.Claude, limit.Denies)
}

// GrantsCapability is for a host that has one switch where Claude Code has several tools: the template allows one of
// them, and denies none.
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

func hasPattern(entry string) bool { return strings.Contains(entry, "(") }

// NarrowingNotes covers the limits that only Claude Code can express.
func NarrowingNotes(limit templates.Tools, table []templates.Tool) []string {
	var notes []string
	if slices.ContainsFunc(limit.Allowed, hasPattern) || slices.ContainsFunc(limit.Disallowed, hasPattern) {
		notes = append(notes, "a tool limited by a pattern, as in Bash(git *), is switched off whole")
	}
	hasNoCounterpart := func(entry string) bool {
		_, _, isMCP := templates.MCPTool(entry)
		_, isKnown := ToolNamed(table, entry)
		return templates.LooksLikeClaudes(entry) && !isMCP && !isKnown && !hasPattern(entry)
	}
	if at := slices.IndexFunc(limit.Allowed, hasNoCounterpart); at >= 0 {
		notes = append(
			notes,
			fmt.Sprintf("tools that this host has no counterpart of, such as %.40s, are left out", limit.Allowed[at]),
		)
	}
	return notes
}

// OneEditToolNotes is for a host on which Write and Edit go together.
func OneEditToolNotes(limit templates.Tools, table []templates.Tool) []string {
	switch {
	case limit.Grants("Write") == limit.Grants("Edit"):
		return nil
	case GrantsCapability(limit, table, templates.ChangeFiles):
		return []string{"Write and Edit are one tool on this host, so the agent gets both"}
	}
	return []string{"Write and Edit are one tool on this host, so the agent gets neither"}
}

// ToolNamed finds a tool by the name that a template gives it.
func ToolNamed(table []templates.Tool, name string) (templates.Tool, bool) {
	for _, tool := range table {
		if slices.Contains(tool.Claude, name) {
			return tool, true
		}
	}
	return templates.Tool{}, false
}

// AllowList gives the names to consider for a host that takes only a list of what is allowed.
func AllowList(limit templates.Tools, table []templates.Tool) (names, notes []string) {
	if limit.Listed {
		return limit.Allowed, nil
	}
	for _, tool := range table {
		names = append(names, tool.Claude[0])
	}
	return names, []string{"disallowedTools became a list of the built-in tools that remain, so MCP tools are off too"}
}
