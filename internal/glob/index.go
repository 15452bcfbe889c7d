package glob

import (
	"slices"
	"strings"
)

// An Index narrows many patterns down to the few that could match a name, so that the work of matching grows with the
// number of patterns plus the number of names, and not with their product. Each pattern is stored under one of its
// literals: a piece of plain text that every matching name must contain.
type Index struct {
	// byLiteral has the patterns that have no literal under "".
	byLiteral map[string][]string
	// lengths has the distinct lengths of the other keys of byLiteral.
	lengths []int
}

// NewIndex returns an index of the patterns. It stores each under the literal that it shares with the fewest others.
func NewIndex(patterns []string) Index {
	uses := map[string]int{}
	for _, pattern := range patterns {
		for _, literal := range literals(pattern) {
			uses[literal]++
		}
	}
	index := Index{byLiteral: map[string][]string{}}
	for _, pattern := range patterns {
		rarest := ""
		for _, literal := range literals(pattern) {
			if rarest == "" || uses[literal] < uses[rarest] {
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

// Candidates returns every pattern that matches one of the names. The result may also have patterns that match none,
// and duplicates.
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

// literals returns the pieces of plain text in a pattern, outside its character classes. It returns nil for a pattern
// with an escape, which is therefore a candidate for every name.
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
