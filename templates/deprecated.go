package templates

import (
	"slices"
	"strings"
)

// The program no longer uses these names. They stay for library users.

// Without gives the file less those of the keys that it has, and names them.
// It fails where one of them might still be in the header.
func (d Document) Without(keys []string) (text string, removed []string, err error) {
	var kept fields
	for _, f := range d.header {
		if slices.Contains(keys, f.key) {
			removed = append(removed, f.key)
		} else {
			kept = append(kept, f)
		}
	}
	left := kept.String()
	mentions := slices.ContainsFunc(keys, func(key string) bool {
		return strings.Contains(left, key+":") || strings.Contains(left, key+`":`) || strings.Contains(left, key+"':")
	})
	if mentions && (d.Fault != nil || kept.index("<<") >= 0) {
		return "", nil, problemAt(d.parts.headerLine(),
			"%s cannot be told apart from the rest of the header; write it as plain `key: value` lines",
			strings.Join(keys, ", "))
	}
	return d.join(kept), removed, nil
}
