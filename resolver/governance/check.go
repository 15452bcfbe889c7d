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

// Error returns "field: problem", or only the problem if it is about the whole value.
func (f Fault) Error() string {
	if f.Field == "" {
		return f.Problem
	}
	return f.Field + ": " + f.Problem
}

// A shape is a JSON Schema. One shape is both published and used by check, so the two cannot disagree.
type shape = schema.Schema

type property struct {
	name  string
	shape *shape
}

func oneOf[T ~string](values ...T) *shape {
	return &shape{Type: "string", Enum: resolver.Strings(values)}
}
func listOf(item *shape) *shape { return &shape{Type: "array", Items: item} }
func count() *shape             { return &shape{Type: "integer", Minimum: new(0)} }

// object returns a shape that allows the given properties and no others. required is the number of properties, from the
// first, that must be present.
func object(required int, properties ...property) *shape {
	s := &shape{Type: "object", Others: &schema.Others{}, Properties: map[string]*shape{}}
	for _, p := range properties {
		s.Order = append(s.Order, p.name)
		s.Properties[p.name] = p.shape
	}
	s.Required = s.Order[:required]
	return s
}

// check returns every way in which a decoded JSON value differs from the shape. Field names are relative to that value.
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
	return newFault("%.60s is not %s", shown, describe(s))
}

func newFault(format string, args ...any) []Fault {
	return []Fault{{Problem: fmt.Sprintf(format, args...)}}
}

// describe returns what the shape accepts, for a message.
func describe(s *shape) string {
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
		return newFault("%.80q is not %s%s", text, describe(s), resolver.Suggest(text, s.Enum))
	}
	return nil
}

func checkList(s *shape, items []any) []Fault {
	switch {
	case len(items) < s.MinItems:
		return newFault("is empty; list at least %d of %s", s.MinItems, strings.Join(s.Items.Enum, ", "))
	case s.MaxItems != nil && len(items) > *s.MaxItems:
		return newFault("has %d entries, past the limit of %d; split the slice", len(items), *s.MaxItems)
	}
	var faults []Fault
	for i, item := range items {
		if found := check(s.Items, item); found != nil {
			faults = append(faults, underField(fmt.Sprintf("[%d]", i), found)...)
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
			faults = append(faults, underField(name, check(s.Properties[name], value))...)
		} else if i < len(s.Required) {
			faults = append(faults, Fault{name, "is missing; it must be " + describe(s.Properties[name])})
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

// underField puts parent in front of the field name of each fault. It modifies faults, and returns it.
func underField(parent string, faults []Fault) []Fault {
	for i, f := range faults {
		if f.Field != "" && f.Field[0] != '[' {
			f.Field = "." + f.Field
		}
		faults[i].Field = parent + f.Field
	}
	return faults
}
