package cli

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// pickField returns the part of value that --pick asks for, as plain text. The path is like a.b[0], and a negative
// index counts from the end.
func pickField(value json.RawMessage, path string) (string, error) {
	for step := range strings.SplitSeq(path, ".") {
		name, index, indexed := strings.Cut(step, "[")
		var object map[string]json.RawMessage
		_ = json.Unmarshal(value, &object) // a value that is not an object is treated as having no fields
		value = object[name]
		if value == nil {
			return "", fmt.Errorf("--pick %s: there is no field %q; the fields there are: %s",
				path, name, strings.Join(slices.Sorted(maps.Keys(object)), ", "))
		}
		if !indexed {
			continue
		}
		var items []json.RawMessage
		_ = json.Unmarshal(value, &items) // a value that is not a list is treated as having no items
		i, err := strconv.Atoi(strings.TrimSuffix(index, "]"))
		if err != nil || i >= len(items) || i < -len(items) {
			return "", fmt.Errorf("--pick %s: %s has %s", path, name, pluralize(len(items), "item"))
		}
		if i < 0 {
			i += len(items)
		}
		value = items[i]
	}
	return plainValue(value), nil
}
