package glob

import (
	"slices"
	"strings"
)

// An Index narrows many patterns to the few that could fit a name, so that the work of matching grows with the sum
// of patterns and names. Each pattern is filed under a stretch of text that every name it fits must hold.
type Index struct {
	byLiteral map[string][]string
	lengths   []int // of the keys of byLiteral
}

// NewIndex files each pattern under the one of its literals that the fewest patterns share.
func NewIndex(patterns []string) Index {
	sharers := map[string]int{}
	for _, pattern := range patterns {
		for _, literal := range literals(pattern) {
			sharers[literal]++
		}
	}
	index := Index{byLiteral: map[string][]string{}}
	for _, pattern := range patterns {
		rarest := ""
		for _, literal := range literals(pattern) {
			if rarest == "" || sharers[literal] < sharers[rarest] {
				rarest = literal
			}
		}
		index.byLiteral[rarest] = append(index.byLiteral[rarest], pattern)
		if rarest != "" && !slices.Contains(index.lengths, len(rarest)) {
			index.lengths = append(index.lengths, len(rarest))
		}
	}
	return index
}

// Candidates gives every pattern that fits one of the names, among others that may not, and perhaps twice.
func (x Index) Candidates(names ...string) []string {
	found := slices.Clone(x.byLiteral[""])
	for _, name := range names {
		for _, length := range x.lengths {
			for start := 0; start+length <= len(name); start++ {
				found = append(found, x.byLiteral[name[start:start+length]]...)
			}
		}
	}
	return found
}

// literals gives the pattern's stretches of plain text, outside its character classes.
func literals(pattern string) []string {
	if strings.Contains(pattern, `\`) {
		return nil
	}
	var found []string
	for pattern != "" {
		plain, class, _ := strings.Cut(pattern, "[")
		found = append(found, strings.FieldsFunc(plain, func(r rune) bool { return strings.ContainsRune("*?/", r) })...)
		_, pattern, _ = strings.Cut(class, "]")
	}
	return found
}
