package resolver

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gsd-install/internal/glob"
	"gsd-install/resolver/internal/schema"
)

// A Saver is a ceiling that holds only while the user's quota is nearly spent. The zero value is off.
type Saver struct {
	// From is the percentage of the quota at which it starts.
	From    Sourced[float64]
	Ceiling Sourced[Effort]
	// Keep has the names and globs of the agents and skills that it never lowers.
	Keep Sourced[[]string]
}

// Saver returns the saver that the user's own files describe.
func (c *Config) Saver() Saver {
	personal, home := c.personal.saver, c.home.saver
	return Saver{
		From:    firstSet(personal.From, home.From),
		Ceiling: firstSet(personal.Ceiling, home.Ceiling, builtIn(Low)),
		Keep:    firstSet(personal.Keep, home.Keep),
	}
}

// IsOn reports whether the user has turned the saver on.
func (s Saver) IsOn() bool { return s.From.IsSet() }

// Keeps reports whether the user has exempted the agent or the skill.
func (s Saver) Keeps(agent Agent) bool { return slices.ContainsFunc(s.Keep.Value, agent.Matches) }

func saverKeys() []Key {
	return []Key{
		define("effort.saver.from", percentType(), DrivesSaver, "",
			"Turns the saver on: it lowers subagents once this much of your quota is used.",
			func(s *settings, _ []string, v Sourced[float64]) { s.saver.From = v }),
		define("effort.saver.ceiling", enumType(Levels()...), DrivesSaver, string(Low),
			"The level that the saver lowers them to.",
			func(s *settings, _ []string, v Sourced[Effort]) { s.saver.Ceiling = v }),
		define("effort.saver.keep", nameListType(), DrivesSaver, "",
			"The agents and skills that the saver never lowers.",
			func(s *settings, _ []string, v Sourced[[]string]) { s.saver.Keep = v }),
	}
}

// percentType accepts 80 and "80%". It refuses 0.8, which is more likely meant as 80 than as less than one percent.
func percentType() valueType[float64] {
	const values = "a percentage, such as 80"
	bounds := &schema.Schema{AnyOf: []*schema.Schema{
		{Type: "number", Minimum: new(0), Maximum: new(100)}, {Type: "string", Pattern: `^[\d.]+ ?%?$`},
	}}
	return valueType[float64]{values, bounds, func(value json.RawMessage) (float64, error) {
		percent, err := strconv.ParseFloat(strings.Trim(string(value), `"% `), 64)
		if isInRange := percent == 0 || percent >= 1 && percent <= 100; err != nil || !isInRange {
			return 0, wrongValueError(value, values)
		}
		return percent, nil
	}}
}

// nameListType accepts a list of names and globs, or one string with commas between them. A faulty entry is skipped, so
// that it cannot cost the user the others.
func nameListType() valueType[[]string] {
	const values = "a list of names or globs"
	list := &schema.Schema{
		AnyOf: []*schema.Schema{{Type: "array", Items: &schema.Schema{Type: "string"}}, {Type: "string"}},
	}
	return valueType[[]string]{values, list, func(value json.RawMessage) (names []string, warning error) {
		items, isList := decodeAs[[]any](value)
		if joined, isString := decodeAs[string](value); isString {
			for name := range strings.SplitSeq(joined, ",") {
				items = append(items, name)
			}
		} else if !isList {
			return nil, wrongValueError(value, values)
		}
		names = []string{}
		for _, item := range items {
			name, isString := item.(string)
			if name = normalizeAgentKey(name); !isString || !glob.Valid(name) {
				warning = valueWarning{fmt.Errorf("%.80v is no name or glob (that entry is skipped)", item)}
			} else if name != "" {
				names = append(names, strings.TrimPrefix(name, "/"))
			}
		}
		return names, warning
	}}
}
