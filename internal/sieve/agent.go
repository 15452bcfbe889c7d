package sieve

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// AgentRules describe what may be kept of one host's agent files. The name, the description and the tools are always
// kept, in sanitized form.
type AgentRules struct {
	// Keys lists the other keys that may be kept.
	Keys Keys
	// Known is nil, except for a host that rejects an agent with an unknown key. It then lists the keys that the host
	// knows but that are left out. Any other key is kept with an empty value, so that the host rejects the copy too.
	Known []string
}

// The placeholders that replace an agent's own description and prompt.
const (
	placeholderDescription = "A stand-in."
	placeholderPrompt      = "This prompt stands in for the agent's own.\n"
)

// Prompt returns the placeholder for a prompt. A host may refuse a prompt that is blank or has a ${variable}, so the
// placeholder is blank or has one if the original does.
func Prompt(written string) string {
	switch {
	case strings.TrimSpace(written) == "":
		return ""
	case regexp.MustCompile(`\$\{\w+\}`).MatchString(written):
		return placeholderPrompt + "${placeholder}\n"
	}
	return placeholderPrompt
}

// Header returns the sanitized form of an agent's decoded header, and the sorted keys that it left out.
func (a AgentRules) Header(decoded Object) (kept Object, leftOut []string) {
	kept = a.Keys.Keep(decoded)
	for _, key := range slices.Sorted(maps.Keys(decoded)) {
		written, isText := decoded[key].(string)
		_, isKept := kept[key]
		switch {
		case key == "name" && isText && IsName(written):
			kept[key] = written
		case key == "description" && strings.TrimSpace(written) != "":
			kept[key] = placeholderDescription
		case key == "name" || key == "description":
			kept[key] = Keys{""}.keepValue(decoded[key])
		case key == "tools":
			kept[key] = toolNames(decoded[key])
		case isKept:
			continue // Keys.Keep has already sanitized it
		case a.Known != nil && !slices.Contains(a.Known, key):
			kept[Word(key)] = Empty(decoded[key])
		default:
			leftOut = append(leftOut, key)
		}
	}
	return kept, leftOut
}

// toolNames returns the value of a tools key with only the tools' names. It removes the patterns in parentheses, which
// contain commands.
func toolNames(value any) any {
	switch value := value.(type) {
	case []any:
		names := make([]any, len(value))
		for i, item := range value {
			names[i] = toolNames(item)
		}
		return names
	case string:
		names := strings.Split(regexp.MustCompile(`\([^)]*\)?`).ReplaceAllString(value, ""), ",")
		for i, name := range names {
			names[i] = Word(strings.TrimSpace(name))
		}
		return strings.Join(names, ", ")
	}
	return Keys{"*"}.keepValue(value)
}

// BrokenHeader returns the sanitized form of a header that cannot be decoded, but that a host may still read line by
// line. It keeps each line that sets the name, or sets an allowed key to a plain word. It masks all other lines, so
// that the copy is broken in the same way.
func (a AgentRules) BrokenHeader(header string) string {
	lines := strings.SplitAfter(header, "\n")
	masks := strings.SplitAfter(Mask(header), "\n")
	for i, line := range lines {
		key, value, _ := strings.Cut(line, ":")
		_, masked, _ := strings.Cut(masks[i], ":")
		word := strings.Trim(value, " \t\r\n\"'")
		isName := key == "name" && IsName(word)
		isAllowed := slices.Contains(a.Keys, key) && Word(word) == word
		switch {
		case isName || isAllowed:
			masks[i] = line
		case key == "description":
			masks[i] = key + ":" + masked
		}
	}
	return strings.Join(masks, "")
}
