package templates

import (
	"slices"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"

	"gsd-install/internal/glob"
)

// maxTools bounds a list of tools, so that comparing two lists stays quick.
const maxTools = 2000

// Tools is what a template lets its agent use, in Claude Code's names. An entry
// may carry a pattern, as in "Bash(git *)". The zero value is no limit.
type Tools struct {
	Listed     bool // only the tools in Allowed are available, even if that is none
	Allowed    []string
	Disallowed []string
}

// Limited reports whether the template limits the agent's tools at all.
func (t Tools) Limited() bool { return t.Listed || len(t.Disallowed) > 0 }

// Grants reports whether the agent may use the tool without restriction. It returns false for a tool that is allowed or
// denied only with a pattern, since only Claude Code can enforce one.
func (t Tools) Grants(tool string) bool {
	return !t.Denies(tool) && (!t.Listed || slices.Contains(t.Allowed, tool))
}

// Denies reports whether disallowedTools takes away the tool, or any part of it.
func (t Tools) Denies(tool string) bool {
	server, mcpTool, isMCP := MCPTool(tool)
	return slices.ContainsFunc(t.Disallowed, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "(")
		if deniedServer, deniedTool, ok := MCPTool(name); ok && isMCP {
			sameServer := deniedServer == server || deniedServer == "*"
			return sameServer && (deniedTool == mcpTool || mcpTool == "*" || strings.Contains(deniedTool, "*"))
		}
		if strings.EqualFold(name, tool) {
			return true
		}
		return glob.HasWildcard(name) && glob.MatchName(strings.ToLower(name), strings.ToLower(tool))
	})
}

// IsClaudeToolName reports whether Claude Code could have a tool of this name. Its built-in tools start with a capital
// letter, and its MCP tools with mcp__.
func IsClaudeToolName(tool string) bool {
	isCapitalized := tool != "" && 'A' <= tool[0] && tool[0] <= 'Z'
	return isCapitalized || strings.HasPrefix(tool, mcpPrefix)
}

// readTools returns the tool limits of a Claude Code template. If Claude Code would misread a list, it rewrites that
// field in header, and adds a warning.
func readTools(header fields) (tools Tools, warnings []Problem, err error) {
	read := func(key string, correct func([]string) ([]string, string)) ([]string, error) {
		i := header.index(key)
		if i < 0 {
			return nil, nil
		}
		written, err := nameList(header[i])
		if err != nil {
			return nil, err
		}
		corrected, warning := correct(withoutPunctuation(written))
		if warning != "" {
			warnings = append(warnings, problemAt(header[i].line, "%s", warning))
		}
		if !slices.Equal(corrected, written) {
			warnings = append(warnings, problemAt(header[i].line,
				"%s is read as [%.200s], which is how Claude Code spells it", key, strings.Join(corrected, ", ")))
			_, trailer := header[i].cutTrailer()
			header[i].text = HeaderList(key, corrected) + trailer
		}
		return corrected, nil
	}
	allowed, err := read(keyTools, correctAllowed)
	if err != nil {
		return Tools{}, nil, err
	}
	if header.index(keyTools) >= 0 && !slices.Contains(allowed, "*") {
		tools = Tools{Listed: true, Allowed: allowed}
	}
	tools.Disallowed, err = read(keyDisallowed, correctDisallowed)
	return tools, warnings, err
}

// correctAllowed translates the names from another host's, but only if Claude Code knows none of them, because it
// refuses to start such an agent. In any other list an unknown name grants nothing on Claude Code, and so it must grant
// nothing on the other hosts either.
func correctAllowed(names []string) (corrected []string, warning string) {
	if len(names) == 0 || slices.Contains(names, "*") {
		return names, ""
	}
	unknown := slices.DeleteFunc(slices.Clone(names), IsClaudeToolName)
	if len(unknown) == len(names) {
		names, unknown = translateTools(names)
	}
	if len(unknown) > 0 {
		warning = "Claude Code has no tool named " + shortList(unknown) + ", so no host is given it"
	}
	return names, warning
}

// correctDisallowed translates any host's name for a tool into Claude Code's, because a denial that is not understood
// would leave the tool allowed.
func correctDisallowed(names []string) (corrected []string, warning string) {
	var unknown []string
	for _, entry := range names {
		name, _, _ := strings.Cut(entry, "(")
		claudeNames := toolsNamed(name)
		isExact := slices.ContainsFunc(ToolTable(), func(tool Tool) bool { return slices.Contains(tool.Claude, name) })
		// A name needs no translation if the list already has all the tools that it means.
		isCovered := !slices.ContainsFunc(claudeNames, func(tool string) bool { return !slices.Contains(names, tool) })
		switch {
		case len(claudeNames) == 0 && !IsClaudeToolName(name) && name != "*":
			unknown = append(unknown, name)
			corrected = append(corrected, entry)
		case isExact || isCovered:
			corrected = append(corrected, entry)
		default:
			corrected = appendNew(corrected, claudeNames...)
		}
	}
	if len(unknown) > 0 {
		warning = "Claude Code has no tool named " + shortList(unknown) + ", so disallowing it limits nothing"
	}
	return corrected, warning
}

func shortList(names []string) string {
	const maxNames = 5
	if len(names) > maxNames {
		return strings.Join(names[:maxNames], ", ") + ", ..."
	}
	return strings.Join(names, ", ")
}

// withoutPunctuation removes the quotes, and splits at the separators, that a word processor or another language leaves
// in a list.
func withoutPunctuation(names []string) []string {
	var clean []string
	for _, name := range names {
		for _, part := range splitOutsideBrackets(name, func(r rune) bool { return strings.ContainsRune(";|，、；", r) }) {
			if part = strings.Trim(part, "\"'`“”„‘’«»[]."); part != "" {
				clean = append(clean, part)
			}
		}
	}
	return clean
}

// nameList returns the names in a field, whose value is a YAML list or a line of names separated by commas or spaces.
func nameList(f field) ([]string, error) {
	items := []*yaml.Node{followAlias(f.value)}
	if items[0].Kind == yaml.SequenceNode {
		items = items[0].Content
	}
	isList := followAlias(f.value).Kind == yaml.SequenceNode
	var names []string
	for _, item := range items {
		if followAlias(item).Kind != yaml.ScalarNode {
			return nil, problemAt(f.line, "%s must list tool names, as in `%[1]s: Read, Grep`", f.key)
		}
		entries := splitOutsideBrackets(field{value: item}.scalar(), func(r rune) bool { return r == ',' })
		for _, entry := range entries {
			words := splitOutsideBrackets(entry, unicode.IsSpace)
			if (isList || len(entries) > 1) && isOneName(words) {
				words = []string{strings.Join(words, " ")}
			}
			names = append(names, words...)
		}
	}
	if len(names) > maxTools {
		return nil, problemAt(f.line, "%s lists more than the limit of %d names; shorten it", f.key, maxTools)
	}
	return names, nil
}

// isOneName reports whether the words of one entry of a list make up a single name, such as "Team Notes". They do if
// each is a plain word, and none is the name of a tool.
func isOneName(words []string) bool {
	isNoLetter := func(r rune) bool { return !unicode.IsLetter(r) }
	return len(words) > 1 && !slices.ContainsFunc(words, func(word string) bool {
		return strings.ContainsFunc(word, isNoLetter) || len(toolsNamed(word)) > 0
	})
}

// splitOutsideBrackets splits at each separator that is not within a pattern's brackets.
func splitOutsideBrackets(list string, isSeparator func(rune) bool) []string {
	var names []string
	depth, start := 0, 0
	keep := func(end int) {
		if name := strings.TrimSpace(list[start:end]); name != "" {
			names = append(names, name)
		}
	}
	for i, r := range list {
		switch {
		case r == '(':
			depth++
		case r == ')' && depth > 0:
			depth--
		case depth == 0 && isSeparator(r):
			keep(i)
			start = i + len(string(r))
		}
	}
	keep(len(list))
	return names
}
