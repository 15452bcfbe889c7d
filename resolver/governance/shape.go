package governance

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gsd-install/resolver"
	"gsd-install/resolver/internal/schema"
)

// A Fault is one thing wrong with one field of a record or a slice.
type Fault struct {
	Field   string
	Problem string
}

func (f Fault) Error() string {
	if f.Field == "" {
		return f.Problem
	}
	return f.Field + ": " + f.Problem
}

// A shape is a JSON Schema that values are also checked against, so the two cannot part ways.
type shape = schema.Schema

type property struct {
	name  string
	shape *shape
}

func oneOf[T ~string](words ...T) *shape {
	return &shape{Type: "string", Enum: resolver.Strings(words)}
}
func listOf(item *shape) *shape { return &shape{Type: "array", Items: item} }
func count() *shape             { return &shape{Type: "integer", Minimum: new(0)} }

// object allows the given properties and no others. The first `required` of them must be there.
func object(required int, properties ...property) *shape {
	s := &shape{Type: "object", Others: &schema.Others{}, Properties: map[string]*shape{}}
	for _, p := range properties {
		s.Order = append(s.Order, p.name)
		s.Properties[p.name] = p.shape
	}
	s.Required = s.Order[:required]
	return s
}

// check gives every fault of a decoded JSON value, with fields named from that value down.
func check(s *shape, value any) []Fault {
	switch v := value.(type) {
	case map[string]any:
		if s.Type == "object" {
			return checkObject(s, v)
		}
	case []any:
		if s.Type == "array" {
			return checkList(s, v)
		}
	case string:
		if s.Type == "string" {
			return checkText(s, v)
		}
	case float64:
		if s.Type == "integer" && v >= 0 && v == math.Trunc(v) {
			return nil
		}
	case bool:
		if s.Type == "boolean" {
			return nil
		}
	}
	shown, _ := json.Marshal(value)
	return fault("%.60s is not %s", shown, wanted(s))
}

func fault(format string, args ...any) []Fault {
	return []Fault{{Problem: fmt.Sprintf(format, args...)}}
}

func wanted(s *shape) string {
	switch {
	case s.Enum != nil:
		return "one of " + strings.Join(s.Enum, ", ")
	case s.Compiled != nil:
		return "an RFC 3339 time with a zone, such as 2026-01-31T09:30:00Z"
	}
	return map[string]string{
		"object": "an object", "array": "a list", "string": "a non-empty string",
		"integer": "a whole number, 0 or more", "boolean": "true or false",
	}[s.Type]
}

func checkText(s *shape, text string) []Fault {
	isUnlisted := s.Enum != nil && !slices.Contains(s.Enum, text)
	isMalformed := s.Compiled != nil && !s.Compiled.MatchString(text)
	if len(text) < s.MinLength || isUnlisted || isMalformed {
		return fault("%.80q is not %s%s", text, wanted(s), resolver.Suggest(text, s.Enum))
	}
	return nil
}

func checkList(s *shape, items []any) []Fault {
	switch {
	case len(items) < s.MinItems:
		return fault("is empty; list at least %d of %s", s.MinItems, strings.Join(s.Items.Enum, ", "))
	case s.MaxItems != nil && len(items) > *s.MaxItems:
		return fault("has %d entries, past the limit of %d; split the slice", len(items), *s.MaxItems)
	}
	var faults []Fault
	for i, item := range items {
		if found := check(s.Items, item); found != nil {
			faults = append(faults, within(fmt.Sprintf("[%d]", i), found)...)
		}
	}
	return faults
}

func checkObject(s *shape, members map[string]any) []Fault {
	var faults []Fault
	known := 0
	for i, name := range s.Order {
		if value, present := members[name]; present {
			known++
			faults = append(faults, within(name, check(s.Properties[name], value))...)
		} else if i < len(s.Required) {
			faults = append(faults, Fault{name, "is missing; it must be " + wanted(s.Properties[name])})
		}
	}
	if known < len(members) {
		for _, name := range slices.Sorted(maps.Keys(members)) {
			if s.Properties[name] == nil {
				faults = append(faults,
					Fault{fmt.Sprintf("%.80s", name), "is not a field of the contract" + resolver.Suggest(name, s.Order)})
			}
		}
	}
	return faults
}

func within(parent string, faults []Fault) []Fault {
	for i, f := range faults {
		if f.Field != "" && f.Field[0] != '[' {
			f.Field = "." + f.Field
		}
		faults[i].Field = parent + f.Field
	}
	return faults
}

// checked is a JSON object that has been through a shape. A field that failed reads as zero.
type checked map[string]any

func word[T ~string](object checked, name string) T {
	text, _ := object[name].(string)
	return T(text)
}

func wordList[T ~string](object checked, name string) []T {
	items, _ := object[name].([]any)
	words := make([]T, len(items))
	for i, item := range items {
		text, _ := item.(string)
		words[i] = T(text)
	}
	return words
}

func (c checked) number(name string) int {
	value, _ := c[name].(float64)
	return int(min(value, math.MaxInt32))
}

func (c checked) flag(name string) bool {
	value, _ := c[name].(bool)
	return value
}

func (c checked) child(name string) checked {
	value, _ := c[name].(map[string]any)
	return value
}
