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

// decodeOpenCode reads an OpenCode agent. Its tools and its permission both switch tools on and off.
func decodeOpenCode(stem string, document markdown) (Template, []Problem, error) {
	header := document.header
	if i := header.index(keyVariant); i >= 0 {
		if other := header.index(keyEffort); other >= 0 {
			header[other] = field{}
		}
		header[i].key = keyEffort
	}
	t := document.template(OpenCodeFormat, stem)
	var limit switches
	for _, key := range []string{keyTools, keyPermission} {
		f, present := header.get(key)
		if !present {
			continue
		}
		if key == keyTools && !header.isMap(key) {
			return Template{}, nil, problemAt(f.line, "OpenCode's tools must be a map, as in `bash: false` below it")
		}
		if !header.isMap(key) {
			limit.set("*", f.value)
		}
		for name, rule := range pairs(f.value) {
			limit.set(name, rule)
		}
	}
	t.Tools = limit.tools()
	t.Losses = limit.losses
	t, err := document.finish(t)
	return t, document.warningsButEffort(), err
}

// switches collect OpenCode's rules, in Claude Code's names.
type switches struct {
	restOff bool
	on, off []string
	losses  []string
}

// set takes any rule short of a plain yes for a no, which is the nearest limit that is no wider.
func (s *switches) set(name string, rule *yaml.Node) {
	word := strings.ToLower(field{value: rule}.scalar())
	isOn := word == "true" || word == "allow"
	if word == "" {
		isOn = true
		for _, inner := range pairs(rule) {
			isOn = isOn && field{value: inner}.scalar() == "allow"
		}
	}
	if !isOn && word != "false" && word != "deny" {
		s.losses = appendNew(s.losses, "a tool that OpenCode asks about, or limits by a pattern, is switched off whole")
	}
	switch tools := toolsFitting(name); {
	case name == "*":
		s.restOff = !isOn
	case isOn:
		s.on = appendNew(s.on, tools...)
	case len(tools) == 0:
		s.losses = appendNew(s.losses, "a limit on a tool that only OpenCode has is lost")
	default:
		s.off = appendNew(s.off, tools...)
	}
}

func (s *switches) tools() Tools {
	if s.restOff {
		allowed := slices.DeleteFunc(s.on, func(tool string) bool { return slices.Contains(s.off, tool) })
		return Tools{Listed: true, Allowed: allowed}
	}
	if slices.Contains(s.off, "Edit") {
		s.off = appendNew(s.off, "NotebookEdit")
	}
	return Tools{Disallowed: s.off}
}

// toolsFitting is toolsCalled for a rule's name, which may be a pattern.
func toolsFitting(pattern string) []string {
	found := toolsCalled(pattern)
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
