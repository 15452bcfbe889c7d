package templates

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// decodeClaude reads a Claude Code subagent file.
func decodeClaude(document markdown) (Template, []Problem, error) {
	header := document.header
	t := document.template(ClaudeFormat, "")
	if strings.Contains(t.Name, ":") {
		return Template{}, nil, problemAt(document.lineOf(keyName),
			"the name %q holds a colon, which Claude Code rejects; use - instead", t.Name)
	}
	tools, warnings, err := readTools(header)
	if err != nil {
		return Template{}, nil, err
	}
	t.Tools = tools
	if err := checkNestedLimits(header); err != nil {
		return Template{}, nil, err
	}
	warnings = slices.Concat(document.warnings, warnings, likelyMistakes(header))
	t, err = document.finish(t)
	return t, warnings, err
}

// checkNestedLimits returns an error if a tool limit is nested under a key such as metadata, where Claude Code ignores
// it.
func checkNestedLimits(header fields) error {
	for _, f := range header {
		if !slices.Contains([]string{"metadata", "config", "settings", "permissions", "options"}, strings.ToLower(f.key)) {
			continue
		}
		for key := range pairs(f.value) {
			if slices.Contains(missingLimitKeys(header), canonicalKey(key)) {
				return problemAt(f.line, "%s stands under %s, where it limits nothing; move it to the top level", key, f.key)
			}
		}
	}
	return nil
}

// likelyMistakes returns warnings about valid YAML that probably does not say what its author meant.
func likelyMistakes(header fields) []Problem {
	var found []Problem
	warn := func(line int, format string, args ...any) { found = append(found, problemAt(line, format, args...)) }
	for _, f := range header {
		switch canonical := canonicalKey(f.key); {
		case f.key == keyDescription:
			if f.value.Style == 0 && f.value.LineComment != "" {
				warn(f.line, "YAML reads the description from # on as a comment; put it in quotes to keep all of it")
			}
			if key, line := findKeyInValue(f, missingLimitKeys(header)); key != "" {
				warn(line, "this %s line is part of the description, so it limits nothing; unindent it if it should", key)
			}
		case f.key == keyTools && f.value.Kind == yaml.ScalarNode && f.value.Tag == "!!null":
			warn(f.line, "an empty tools key gives the agent no tools; remove it to give all, or write []")
		case canonical != "" && canonical != f.key:
			warn(f.line, "%s has no effect beside %s; merge the two", f.key, canonical)
		}
	}
	return found
}
