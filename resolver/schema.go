package resolver

import "encoding/json"

// schema is the part of JSON Schema 2020-12 that the config needs.
type schema struct {
	Dialect     string             `json:"$schema,omitempty"`
	Title       string             `json:"title,omitempty"`
	Description string             `json:"description,omitempty"`
	Type        string             `json:"type,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Examples    []string           `json:"examples,omitempty"`
	Pattern     string             `json:"pattern,omitempty"`
	Minimum     *int               `json:"minimum,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	MinItems    int                `json:"minItems,omitempty"`
	AnyOf       []*schema          `json:"anyOf,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	Others      *schema            `json:"additionalProperties,omitempty"`
	Not         *schema            `json:"not,omitempty"`
}

// ConfigSchema gives a JSON Schema for the config files. It lets other tools'
// keys through, except inside effort and fast_mode.
func ConfigSchema(hosts []Runtime) ([]byte, error) {
	root := &schema{Dialect: "https://json-schema.org/draft/2020-12/schema", Title: "gsd-install configuration", Type: "object"}
	for _, key := range Keys(hosts) {
		leaf := *key.schema
		leaf.Description = key.About
		root.insert(key.segments, &leaf, hosts, false)
	}
	return json.MarshalIndent(root, "", "  ")
}

func (s *schema) insert(segments []string, leaf *schema, hosts []Runtime, closed bool) {
	descend := func(child *schema) *schema {
		if len(segments) == 1 {
			return leaf
		}
		if child == nil {
			child = &schema{Type: "object"}
		}
		child.insert(segments[1:], leaf, hosts, closed || isLayered(segments[0]))
		return child
	}
	names := Choices(segments[0], hosts)
	if names == nil {
		s.Others = descend(s.Others)
		return
	}
	if s.Properties == nil {
		s.Properties = map[string]*schema{}
	}
	for _, name := range names {
		s.Properties[name] = descend(s.Properties[name])
	}
	if closed {
		s.Others = &schema{Not: &schema{}}
	}
}
