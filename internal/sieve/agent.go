package sieve

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// An AgentRules says what may be staged of one host's agent files, beside the name and the tools.
type AgentRules struct {
	Keys Keys
	// Known is for a host that drops an agent for a key that it does not know. It has the keys that the host knows
	// and that are left out. Any other is staged with an empty value, so that the host still judges it.
	Known []string
}

// The texts that stand in for the author's own.
const (
	description = "A stand-in."
	prompt      = "This prompt stands in for the agent's own.\n"
)

// Prompt gives the stand-in for a prompt, with the faults for which a host would refuse that.
func Prompt(written string) string {
	switch {
	case strings.TrimSpace(written) == "":
		return ""
	case regexp.MustCompile(`\$\{\w+\}`).MatchString(written):
		return prompt + "${placeholder}\n"
	}
	return prompt
}

// Header rebuilds an agent's keys, and names those that it left out.
func (a AgentRules) Header(decoded Object) (kept Object, leftOut []string) {
	kept = a.Keys.Keep(decoded)
	for _, key := range slices.Sorted(maps.Keys(decoded)) {
		written, isText := decoded[key].(string)
		_, isKept := kept[key]
		switch {
		case key == "name" && isText && IsName(written):
			kept[key] = written
		case key == "description" && strings.TrimSpace(written) != "":
			kept[key] = description
		case key == "name" || key == "description":
			kept[key] = Keys{""}.keepValue(decoded[key])
		case key == "tools":
			kept[key] = tools(decoded[key])
		case isKept:
		case a.Known != nil && !slices.Contains(a.Known, key):
			kept[Word(key)] = Empty(decoded[key])
		default:
			leftOut = append(leftOut, key)
		}
	}
	return kept, leftOut
}

// tools keeps their names, without the patterns, which hold commands.
func tools(value any) any {
	switch value := value.(type) {
	case []any:
		names := make([]any, len(value))
		for i, item := range value {
			names[i] = tools(item)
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

// BrokenHeader is for a header that no decoder takes, and that a host may read line by line. It keeps each line that
// gives an allowed key a word, and masks all else, so that the copy is broken in the same way.
func (a AgentRules) BrokenHeader(header string) string {
	lines := strings.SplitAfter(header, "\n")
	masks := strings.SplitAfter(Mask(header), "\n")
	for i, line := range lines {
		key, value, _ := strings.Cut(line, ":")
		_, masked, _ := strings.Cut(masks[i], ":")
		word := strings.Trim(value, " \t\r\n\"'")
		switch {
		case key == "name" && IsName(word) || slices.Contains(a.Keys, key) && Word(word) == word:
			masks[i] = line
		case key == "description":
			masks[i] = key + ":" + masked
		}
	}
	return strings.Join(masks, "")
}
