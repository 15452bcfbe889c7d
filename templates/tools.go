package templates

import (
	"slices"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"
)

// Tools is what a template lets its agent use, in Claude Code's names. An entry
// may carry a pattern, as in "Bash(git *)". The zero value is no limit.
type Tools struct {
	Listed     bool // only the tools in Allowed are available, even if that is none
	Allowed    []string
	Disallowed []string
}

// Limited says that the agent is denied at least one tool.
func (t Tools) Limited() bool { return t.Listed || len(t.Disallowed) > 0 }

// Grants says that the agent may use the whole of the tool. A pattern on either
// list makes the answer no, since only Claude Code can enforce one.
func (t Tools) Grants(tool string) bool {
	for _, entry := range t.Disallowed {
		if name, _, _ := strings.Cut(entry, "("); name == "*" || strings.EqualFold(name, tool) {
			return false
		}
	}
	return !t.Listed || slices.ContainsFunc(t.Allowed, func(entry string) bool { return strings.EqualFold(entry, tool) })
}

func readTools(header fields) (Tools, error) {
	var tools Tools
	var err error
	if f, ok := header.get(keyTools); ok {
		if tools.Allowed, err = toolList(f); err != nil {
			return Tools{}, err
		}
		if tools.Listed = !slices.Contains(tools.Allowed, "*"); !tools.Listed {
			tools.Allowed = nil
		}
	}
	if f, ok := header.get(keyDisallowed); ok {
		tools.Disallowed, err = toolList(f)
	}
	return tools, err
}

func toolList(f field) ([]string, error) {
	items := []*yaml.Node{followAlias(f.value)}
	if items[0].Kind == yaml.SequenceNode {
		items = items[0].Content
	}
	var names []string
	for _, item := range items {
		if followAlias(item).Kind != yaml.ScalarNode {
			return nil, problemAt(f.line, "%s must list tool names, as in `%[1]s: Read, Grep`", f.key)
		}
		names = append(names, splitToolNames(field{value: item}.scalar())...)
	}
	return names, nil
}

// splitToolNames splits at commas and spaces, except within a pattern's brackets.
func splitToolNames(list string) []string {
	var names []string
	depth, start := 0, 0
	for i, r := range list + "," {
		switch {
		case r == '(':
			depth++
		case r == ')' && depth > 0:
			depth--
		case i == len(list) || depth == 0 && (r == ',' || unicode.IsSpace(r)):
			if name := strings.TrimSpace(strings.TrimPrefix(list[start:i], ",")); name != "" {
				names = append(names, name)
			}
			start = i
		}
	}
	return names
}
