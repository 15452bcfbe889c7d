package gemini

import (
	"fmt"
	"hash/fnv"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"gsd-install/hosts/host"
	"gsd-install/hosts/internal/toollimit"
	"gsd-install/templates"
)

// isOutsideSlug reports whether Gemini CLI rejects the character in an agent's name. A slug is a name that has only
// a-z, 0-9, - and _.
func isOutsideSlug(r rune) bool {
	return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '-' && r != '_'
}

// nameFor returns the template's file name as a slug. If that drops non-ASCII characters, it appends a hash of the file
// name, so that two agents do not end up with one name.
func nameFor(t templates.Template) string {
	if !strings.ContainsFunc(t.FileName, isOutsideSlug) {
		return t.FileName
	}
	words := strings.FieldsFunc(t.FileName, func(r rune) bool { return isOutsideSlug(r) || r == '-' })
	if strings.ContainsFunc(t.FileName, func(r rune) bool { return r > unicode.MaxASCII }) {
		hash := fnv.New32a()
		_, _ = hash.Write([]byte(t.FileName)) // writing to a hash never fails
		words = append(words, fmt.Sprintf("%08x", hash.Sum32()))
	}
	return strings.Join(words, "-")
}

func readName(file host.File, withinAgents string) (name, dropped string) {
	if strings.ContainsFunc(file.Name, isOutsideSlug) {
		return file.Name, "its name has a character other than a-z, 0-9, - and _"
	}
	return host.NamedAndDescribed(file, withinAgents)
}

// render returns the agent's file, and notes on what did not carry over. It writes no key and no tool name that belongs
// to another host, because Gemini CLI drops an agent that has either.
func render(t templates.Template, s host.Setup) (host.Text, []string) {
	header := host.IdentityLines(t, s)
	var notes []string
	if t.Format == templates.GeminiFormat {
		header = t.Header(string(s.Pin))
	} else if t.Tools.Limited() {
		var tools []string
		tools, notes = toolsFor(t.Tools)
		header += templates.HeaderList("tools", tools)
	}
	body := t.Body
	if strings.Contains(body, "${") {
		body = regexp.MustCompile(`\$(\{\w+\})`).ReplaceAllString(body, "$$"+host.WordJoiner+"$1")
	}
	if body != t.Body {
		notes = append(notes, "an invisible character was put into ${WORD}, on which Gemini CLI would fail the spawn")
	}
	return host.MarkdownFile(s, header, body), notes
}

// toolsFor converts a tool limit to a sorted list of Gemini CLI's own tool names.
func toolsFor(limit templates.Tools) (tools, notes []string) {
	table := templates.ToolTable()
	names, listNotes := toollimit.AllowList(limit, table)
	notes = append(toollimit.NarrowingNotes(limit, table), listNotes...)
	for _, name := range names {
		server, mcpTool, isMCP := templates.MCPTool(name)
		tool, isKnown := toollimit.ToolNamed(table, name)
		switch {
		case isMCP && !limit.Denies(name) && canNameMCPTool(server, mcpTool):
			tools = append(tools, "mcp_"+server+"_"+mcpTool)
		case isKnown && toollimit.GrantsTool(limit, tool) && len(tool.Gemini) > 0:
			tools = append(tools, tool.Gemini...)
		case limit.Listed && limit.Grants(name) && (isMCP || isKnown):
			notes = append(
				notes,
				fmt.Sprintf("%.40s is left out, because a subagent of Gemini CLI cannot have it", name),
			)
		}
	}
	slices.Sort(tools)
	return slices.Compact(tools), slices.Compact(notes)
}

// canNameMCPTool reports whether Gemini CLI would parse mcp_SERVER_TOOL back into this server and tool. It ends the
// server's name at the first underscore.
func canNameMCPTool(server, tool string) bool {
	isSlug := func(text string) bool {
		return strings.Trim(text, "_") != "" && !strings.ContainsFunc(strings.ToLower(text), isOutsideSlug)
	}
	return isSlug(server) && !strings.Contains(server, "_") && (tool == "*" || isSlug(tool))
}
