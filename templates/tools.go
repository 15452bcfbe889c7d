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

// Limited says that the agent is denied at least one tool.
func (t Tools) Limited() bool { return t.Listed || len(t.Disallowed) > 0 }

// Grants says that the agent may use the whole of the tool. A pattern on either
// list makes the answer no, since only Claude Code can enforce one.
func (t Tools) Grants(tool string) bool {
	return !t.Denies(tool) && (!t.Listed || slices.Contains(t.Allowed, tool))
}

// Denies says that disallowedTools takes away the tool, or any part of it.
func (t Tools) Denies(tool string) bool {
	server, served, isMCP := MCPTool(tool)
	return slices.ContainsFunc(t.Disallowed, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "(")
		if deniedServer, denied, ok := MCPTool(name); ok && isMCP {
			sameServer := deniedServer == server || deniedServer == "*"
			return sameServer && (denied == served || served == "*" || strings.Contains(denied, "*"))
		}
		return strings.EqualFold(name, tool) ||
			glob.HasWildcard(name) && glob.MatchName(strings.ToLower(name), strings.ToLower(tool))
	})
}

// LooksLikeClaudes says that Claude Code could have a tool of this name. Its own start with a capital.
func LooksLikeClaudes(tool string) bool {
	return tool != "" && unicode.IsUpper(rune(tool[0])) || strings.HasPrefix(tool, mcpPrefix)
}

// readTools reads the limits of a Claude Code template. Where Claude Code would not take a list as it was meant, the
// header's line is written anew, with a warning.
func readTools(header fields) (tools Tools, warnings []Problem, err error) {
	read := func(key string, mend func([]string) ([]string, string)) ([]string, error) {
		i := header.index(key)
		if i < 0 {
			return nil, nil
		}
		written, err := nameList(header[i])
		if err != nil {
			return nil, err
		}
		meant, remark := mend(withoutPunctuation(written))
		if remark != "" {
			warnings = append(warnings, problemAt(header[i].line, "%s", remark))
		}
		if !slices.Equal(meant, written) {
			warnings = append(warnings, problemAt(header[i].line,
				"%s is read as [%.200s], which is how Claude Code spells it", key, strings.Join(meant, ", ")))
			_, trailer := header[i].cutTrailer()
			header[i].text = HeaderList(key, meant) + trailer
		}
		return meant, nil
	}
	allowed, err := read(keyTools, mendAllowed)
	if err != nil {
		return Tools{}, nil, err
	}
	if header.index(keyTools) >= 0 && !slices.Contains(allowed, "*") {
		tools = Tools{Listed: true, Allowed: allowed}
	}
	tools.Disallowed, err = read(keyDisallowed, mendDisallowed)
	return tools, warnings, err
}

// mendAllowed translates only a list that Claude Code knows nothing of, since it refuses to spawn such an agent.
// In any other list an unknown name grants nothing, and so it must on every host.
func mendAllowed(names []string) (meant []string, remark string) {
	if len(names) == 0 || slices.Contains(names, "*") {
		return names, ""
	}
	unknown := slices.DeleteFunc(slices.Clone(names), LooksLikeClaudes)
	if len(unknown) == len(names) {
		names, unknown = translateTools(names)
	}
	if len(unknown) > 0 {
		remark = "Claude Code has no tool named " + briefList(unknown) + ", so no host is given it"
	}
	return names, remark
}

// mendDisallowed takes any host's name for a tool, because a denial that is not understood is a limit lost.
func mendDisallowed(names []string) (meant []string, remark string) {
	var unknown []string
	for _, entry := range names {
		name, _, _ := strings.Cut(entry, "(")
		called := toolsCalled(name)
		isExact := slices.ContainsFunc(ToolTable(), func(tool Tool) bool { return slices.Contains(tool.Claude, name) })
		isCovered := !slices.ContainsFunc(called, func(tool string) bool { return !slices.Contains(names, tool) })
		switch {
		case len(called) == 0 && !LooksLikeClaudes(name) && name != "*":
			unknown = append(unknown, name)
			meant = append(meant, entry)
		case isExact || isCovered:
			meant = append(meant, entry)
		default:
			meant = appendNew(meant, called...)
		}
	}
	if len(unknown) > 0 {
		remark = "Claude Code has no tool named " + briefList(unknown) + ", so disallowing it limits nothing"
	}
	return meant, remark
}

func briefList(names []string) string {
	const most = 5
	if len(names) > most {
		return strings.Join(names[:most], ", ") + ", ..."
	}
	return strings.Join(names, ", ")
}

// withoutPunctuation drops the quotes and separators that a word processor or another language leaves in a list.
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

// nameList reads a YAML list of names, or a line of them.
func nameList(f field) ([]string, error) {
	items := []*yaml.Node{followAlias(f.value)}
	if items[0].Kind == yaml.SequenceNode {
		items = items[0].Content
	}
	var names []string
	for _, item := range items {
		if followAlias(item).Kind != yaml.ScalarNode {
			return nil, problemAt(f.line, "%s must list tool names, as in `%[1]s: Read, Grep`", f.key)
		}
		text := field{value: item}.scalar()
		names = append(
			names,
			splitOutsideBrackets(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })...)
	}
	if len(names) > maxTools {
		return nil, problemAt(f.line, "%s lists more than the limit of %d names; shorten it", f.key, maxTools)
	}
	return names, nil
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
