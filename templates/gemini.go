package templates

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// isGeminiKey says that Gemini CLI takes the key. It drops an agent that has any other.
func isGeminiKey(key string) bool {
	const known = "kind name description display_name tools mcp_servers model temperature max_turns timeout_mins"
	return key == "" || slices.Contains(strings.Fields(known), key)
}

// isGeminis holds for a header that Gemini CLI would load, and that has a key, a model or a tool of its own.
func isGeminis(file string, header fields) bool {
	name := valueOf(header, keyName).Text
	isForeign := func(f field) bool { return !isGeminiKey(f.key) && f.key != keyEffort && f.key != keyRoutingTier }
	if name == "" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" ||
		slices.ContainsFunc(header, isForeign) {
		return false
	}
	var tools []string
	if f, isLimited := header.get(keyTools); isLimited {
		tools, _ = nameList(f)
		if followAlias(f.value).Kind != yaml.SequenceNode || slices.ContainsFunc(tools, LooksLikeClaudes) {
			return false
		}
	}
	hasOwnKey := slices.ContainsFunc([]string{"kind", "display_name", "mcp_servers", "max_turns", "timeout_mins"},
		func(key string) bool { return header.index(key) >= 0 })
	hasOwnTool := slices.ContainsFunc(ToolTable(), func(tool Tool) bool {
		return slices.ContainsFunc(tool.Gemini, func(own string) bool {
			return slices.Contains(tools, own) && !slices.Contains(tool.OpenCode, own) &&
				!slices.Contains(tool.Copilot, own)
		})
	})
	return hasOwnKey || hasOwnTool || strings.HasPrefix(valueOf(header, keyModel).Text, "gemini-") ||
		strings.Contains(file, ".gemini/")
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
			t.limitToGeminis(names)
		}
	}
	t, err := document.finish(t)
	t.header = slices.DeleteFunc(t.header, func(f field) bool { return !isGeminiKey(f.key) })
	return t, document.warnings, err
}

func (t *Template) limitToGeminis(names []string) {
	t.Tools = Tools{Listed: true}
	for _, name := range names {
		own := cmp.Or(
			map[string]string{"read_many_files": "read_file", "search_file_content": "grep_search"}[name],
			name,
		)
		at := slices.IndexFunc(ToolTable(), func(tool Tool) bool { return slices.Contains(tool.Gemini, own) })
		server, tool, isServed := strings.Cut(strings.TrimPrefix(name, "mcp_"), "_")
		switch {
		case at >= 0:
			t.Tools.Allowed = appendNew(t.Tools.Allowed, ToolTable()[at].Claude[0])
		case strings.HasPrefix(name, "mcp_") && isServed && server != "*":
			t.Tools.Allowed = appendNew(t.Tools.Allowed, strings.TrimSuffix(mcpPrefix+server+"__"+tool, "__*"))
		default:
			t.Losses = append(t.Losses, fmt.Sprintf("%.40s is left out, because only Gemini CLI has it", name))
		}
	}
}
