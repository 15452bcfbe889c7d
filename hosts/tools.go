package hosts

import (
	"slices"
	"strings"

	"gsd-install/templates"
)

// sameTool gives Claude Code's names that other hosts treat as one tool with this one.
func sameTool(tool string) []string {
	for _, names := range [][]string{{"Write", "Edit", "MultiEdit"}, {"Agent", "Task"}} {
		if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, tool) }) {
			return names
		}
	}
	return []string{tool}
}

// grants says that another host should offer the tool: the template allows one
// of its names, and disallows none of them.
func grants(tools templates.Tools, tool string) bool {
	names, denials := sameTool(tool), templates.Tools{Disallowed: tools.Disallowed}
	return slices.ContainsFunc(names, tools.Grants) && !slices.ContainsFunc(names, func(name string) bool { return !denials.Grants(name) })
}

// toolNotes covers the limits that only Claude Code can express.
func toolNotes(tools templates.Tools) []string {
	var notes []string
	if slices.ContainsFunc(slices.Concat(tools.Allowed, tools.Disallowed), func(tool string) bool { return strings.Contains(tool, "(") }) {
		notes = append(notes, "a tool limited by a pattern, as in Bash(git *), is switched off whole")
	}
	if tools.Grants("Write") != tools.Grants("Edit") {
		outcome := "neither"
		if grants(tools, "Edit") {
			outcome = "both"
		}
		notes = append(notes, "Write and Edit are one tool on this host, so the agent gets "+outcome)
	}
	return notes
}
