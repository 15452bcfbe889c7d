package templates

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// isGeminiKey reports whether Gemini CLI accepts the key. It does not load an agent that has any other key.
func isGeminiKey(key string) bool {
	const known = "kind name description display_name tools mcp_servers model temperature max_turns timeout_mins"
	return key == "" || slices.Contains(strings.Fields(known), key)
}

// isGeminiAgent reports whether a markdown file is for Gemini CLI. Its header must be one that Gemini CLI would load,
// apart from effort and routing_tier, and it must have a key, a tool, a model or a folder that only Gemini CLI uses.
func isGeminiAgent(file string, header fields) bool {
	name := valueOf(header, keyName).Text
	isValidName := name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_") == ""
	isForeign := func(f field) bool { return !isGeminiKey(f.key) && f.key != keyEffort && f.key != keyRoutingTier }
	if !isValidName || slices.ContainsFunc(header, isForeign) {
		return false
	}
	var tools []string
	if f, isLimited := header.get(keyTools); isLimited {
		tools, _ = nameList(f)
		if followAlias(f.value).Kind != yaml.SequenceNode || slices.ContainsFunc(tools, IsClaudeToolName) {
			return false
		}
	}
	hasOwnKey := slices.ContainsFunc([]string{"kind", "display_name", "mcp_servers", "max_turns", "timeout_mins"},
		func(key string) bool { return header.index(key) >= 0 })
	hasOwnModel := strings.HasPrefix(valueOf(header, keyModel).Text, "gemini-")
	return hasOwnKey || hasGeminiOnlyTool(tools) || hasOwnModel || strings.Contains(file, ".gemini/")
}

// hasGeminiOnlyTool reports whether names has the name of a tool that only Gemini CLI calls by that name.
func hasGeminiOnlyTool(names []string) bool {
	for _, tool := range ToolTable() {
		for _, name := range tool.Gemini {
			isShared := slices.Contains(tool.OpenCode, name) || slices.Contains(tool.Copilot, name)
			if !isShared && slices.Contains(names, name) {
				return true
			}
		}
	}
	return false
}

// decodeGemini reads an agent of Gemini CLI.
func decodeGemini(document markdown) (Template, []Problem, error) {
	if kind := valueOf(document.header, "kind"); kind.Text == "remote" {
		return Template{}, nil, problemAt(
			kind.Line,
			"a remote agent has no prompt to install; leave it out with --exclude",
		)
	}
	t := document.template(GeminiFormat, "")
	if f, isLimited := document.header.get(keyTools); isLimited {
		names, err := nameList(f)
		if err != nil {
			return Template{}, nil, err
		}
		if !slices.Contains(names, "*") {
			t.setGeminiTools(names)
		}
	}
	t, err := document.finish(t)
	t.header = slices.DeleteFunc(t.header, func(f field) bool { return !isGeminiKey(f.key) })
	return t, document.warnings, err
}

// setGeminiTools limits the template to the tools that Gemini CLI has these names for.
func (t *Template) setGeminiTools(names []string) {
	t.Tools = Tools{Listed: true}
	table := ToolTable()
	synonyms := map[string]string{"read_many_files": "read_file", "search_file_content": "grep_search"}
	for _, name := range names {
		nameInTable := cmp.Or(synonyms[name], name)
		at := slices.IndexFunc(table, func(tool Tool) bool { return slices.Contains(tool.Gemini, nameInTable) })
		serverAndTool, isMCP := strings.CutPrefix(name, "mcp_")
		server, tool, hasTool := strings.Cut(serverAndTool, "_")
		switch {
		case at >= 0:
			t.Tools.Allowed = appendNew(t.Tools.Allowed, table[at].Claude[0])
		case isMCP && hasTool && server != "*":
			t.Tools.Allowed = appendNew(t.Tools.Allowed, mcpName(server, tool))
		default:
			t.Losses = append(t.Losses, fmt.Sprintf("%.40s is left out, because only Gemini CLI has it", name))
		}
	}
}
