// Package schema is the part of JSON Schema 2020-12 that the config and the governance record need.
package schema

import (
	"encoding/json"
	"regexp"
)

// Dialect names the version of JSON Schema.
const Dialect = "https://json-schema.org/draft/2020-12/schema"

// A Schema describes a JSON value.
type Schema struct {
	Dialect     string             `json:"$schema,omitempty"`
	Title       string             `json:"title,omitempty"`
	Description string             `json:"description,omitempty"`
	Type        string             `json:"type,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Examples    []string           `json:"examples,omitempty"`
	Const       json.RawMessage    `json:"const,omitempty"`
	MinLength   int                `json:"minLength,omitempty"`
	Format      string             `json:"format,omitempty"`
	Pattern     string             `json:"pattern,omitempty"`
	Minimum     *int               `json:"minimum,omitempty"`
	Maximum     *int               `json:"maximum,omitempty"`
	Items       *Schema            `json:"items,omitempty"`
	MinItems    int                `json:"minItems,omitempty"`
	MaxItems    *int               `json:"maxItems,omitempty"`
	Required    []string           `json:"required,omitempty"`
	Properties  map[string]*Schema `json:"properties,omitempty"`
	Others      *Others            `json:"additionalProperties,omitempty"`
	AllOf       []*Schema          `json:"allOf,omitempty"`
	AnyOf       []*Schema          `json:"anyOf,omitempty"`

	// Order has the names of Properties, in the order in which their errors are reported.
	Order []string `json:"-"`
	// Compiled is Pattern as a regular expression. It is set only in a schema that this program checks values against.
	Compiled *regexp.Regexp `json:"-"`
}

// Others is additionalProperties: the schema of an object's members that are not in Properties. The zero value allows
// no such members.
type Others struct{ Schema *Schema }

// MarshalJSON encodes the schema, or false if there is none.
func (o Others) MarshalJSON() ([]byte, error) {
	if o.Schema == nil {
		return []byte("false"), nil
	}
	return json.Marshal(o.Schema)
}
