package templates

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"gsd-install/internal/glob"
)

const (
	keyPermission = "permission"
	keyVariant    = "variant"
)

// decodeOpenCode reads an OpenCode agent. Both its tools key and its permission key switch tools on and off.
func decodeOpenCode(stem string, document markdown) (Template, []Problem, error) {
	header := document.header
	// OpenCode calls the effort variant. That key wins over an effort key.
	if i := header.index(keyVariant); i >= 0 {
		if other := header.index(keyEffort); other >= 0 {
			header[other] = field{}
		}
		header[i].key = keyEffort
	}
	t := document.template(OpenCodeFormat, stem)
	var rules toolRules
	for _, key := range []string{keyTools, keyPermission} {
		f, present := header.get(key)
		if !present {
			continue
		}
		if key == keyTools && !header.isMap(key) {
			return Template{}, nil, problemAt(f.line, "OpenCode's tools must be a map, as in `bash: false` below it")
		}
		if !header.isMap(key) {
			rules.set("*", f.value)
		}
		for name, rule := range pairs(f.value) {
			rules.set(name, rule)
		}
	}
	t.Tools = rules.tools()
	t.Losses = rules.losses
	t, err := document.finish(t)
	return t, document.warningsExceptEffort(), err
}

// toolRules collects the tools that OpenCode's rules switch on and off, under Claude Code's names.
type toolRules struct {
	othersOff bool // the rule for "*" switches off every tool that is not in on
	on, off   []string
	losses    []string
}

// set adds the rule for a tool or a pattern. Any rule that does not allow the whole tool, such as "ask", switches it
// off, since that is the nearest limit that is not wider.
func (s *toolRules) set(name string, rule *yaml.Node) {
	action := strings.ToLower(field{value: rule}.scalar())
	isOn := action == "true" || action == "allow"
	if action == "" {
		// The rule is a map from patterns to actions.
		isOn = true
		for _, inner := range pairs(rule) {
			isOn = isOn && field{value: inner}.scalar() == "allow"
		}
	}
	if !isOn && action != "false" && action != "deny" {
		s.losses = appendNew(s.losses, "a tool that OpenCode asks about, or limits by a pattern, is switched off whole")
	}
	switch tools := toolsMatching(name); {
	case name == "*":
		s.othersOff = !isOn
	case isOn:
		s.on = appendNew(s.on, tools...)
	case len(tools) == 0:
		s.losses = appendNew(s.losses, "a limit on a tool that only OpenCode has is lost")
	default:
		s.off = appendNew(s.off, tools...)
	}
}

func (s *toolRules) tools() Tools {
	if s.othersOff {
		allowed := slices.DeleteFunc(s.on, func(tool string) bool { return slices.Contains(s.off, tool) })
		return Tools{Listed: true, Allowed: allowed}
	}
	if slices.Contains(s.off, "Edit") {
		s.off = appendNew(s.off, "NotebookEdit")
	}
	return Tools{Disallowed: s.off}
}

// toolsMatching is like toolsNamed, but also accepts a glob that matches OpenCode's names.
func toolsMatching(pattern string) []string {
	found := toolsNamed(pattern)
	for _, tool := range ToolTable() {
		if slices.ContainsFunc(
			tool.OpenCode,
			func(name string) bool { return glob.MatchName(strings.ToLower(pattern), name) },
		) {
			found = appendNew(found, tool.Claude[0])
		}
	}
	return found
}

// isOpenCodeAgent reports whether a markdown file is for OpenCode and not for Claude Code, which uses the same suffix.
// OpenCode needs no name, so a header with a name needs stronger evidence.
func isOpenCodeAgent(file string, header fields) bool {
	has := func(key string) bool { return header.index(key) >= 0 }
	if header.isMap(keyTools) || header.isMap(keyPermission) {
		return true
	}
	if has(keyPermission) && !has(keyName) {
		return true
	}
	hasMode := slices.Contains([]string{"subagent", "primary", "all"}, valueOf(header, "mode").Text)
	hasOptions := strings.Contains(valueOf(header, keyModel).Text, "/") ||
		slices.ContainsFunc([]string{"temperature", "top_p", "steps", keyVariant}, has)
	if has(keyName) {
		return hasMode && hasOptions && !has(keyTools) && !has(keyDisallowed)
	}
	return hasMode || hasOptions || strings.Contains(file, "opencode/")
}
