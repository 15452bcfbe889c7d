package resolver

import (
	"encoding/json"

	"gsd-install/resolver/internal/schema"
)

// ConfigSchema returns a JSON Schema for the config files. It allows the keys of other tools, except inside effort and
// fast_mode.
func ConfigSchema(hosts []Runtime) ([]byte, error) {
	root := &schema.Schema{Dialect: schema.Dialect, Title: "gsd-install configuration", Type: "object"}
	for _, key := range Keys(hosts) {
		leaf := *key.schema
		leaf.Description = key.About
		insertSchema(root, key.segments, &leaf, hosts, false)
	}
	return json.MarshalIndent(root, "", "  ")
}

// insertSchema adds leaf to parent at the path of segments, and creates the objects on the way. If closed is true,
// those objects allow no keys but ours.
func insertSchema(parent *schema.Schema, segments []string, leaf *schema.Schema, hosts []Runtime, closed bool) {
	descend := func(child *schema.Schema) *schema.Schema {
		if len(segments) == 1 {
			return leaf
		}
		if child == nil {
			child = &schema.Schema{Type: "object"}
		}
		insertSchema(child, segments[1:], leaf, hosts, closed || isLayered(segments[0]))
		return child
	}
	names := Choices(segments[0], hosts)
	if parent.Others == nil && (names == nil || closed) {
		parent.Others = &schema.Others{}
	}
	if names == nil {
		parent.Others.Schema = descend(parent.Others.Schema)
		return
	}
	if parent.Properties == nil {
		parent.Properties = map[string]*schema.Schema{}
	}
	for _, name := range names {
		parent.Properties[name] = descend(parent.Properties[name])
	}
}
