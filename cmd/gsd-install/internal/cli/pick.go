package cli

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// pick follows a path such as a.b[0], where a negative index counts from the end.
func pick(value json.RawMessage, path string) (string, error) {
	for step := range strings.SplitSeq(path, ".") {
		name, index, indexed := strings.Cut(step, "[")
		var object map[string]json.RawMessage
		_ = json.Unmarshal(value, &object) // anything else has no fields
		value = object[name]
		if value == nil {
			return "", fmt.Errorf("--pick %s: there is no field %q; the fields there are: %s",
				path, name, strings.Join(slices.Sorted(maps.Keys(object)), ", "))
		}
		if !indexed {
			continue
		}
		var items []json.RawMessage
		_ = json.Unmarshal(value, &items) // anything else has no items
		i, err := strconv.Atoi(strings.TrimSuffix(index, "]"))
		if err != nil || i >= len(items) || i < -len(items) {
			return "", fmt.Errorf("--pick %s: %s has %s", path, name, counted(len(items), "item"))
		}
		value = items[(i+len(items))%len(items)]
	}
	return bare(value), nil
}

// bare shows a string unquoted, null as nothing, and a list joined by commas.
func bare(value json.RawMessage) string {
	var text string
	var items []json.RawMessage
	switch {
	case json.Unmarshal(value, &text) == nil:
		return text
	case json.Unmarshal(value, &items) == nil:
		parts := make([]string, len(items))
		for i, item := range items {
			parts[i] = bare(item)
		}
		return strings.Join(parts, ",")
	}
	return string(value)
}
