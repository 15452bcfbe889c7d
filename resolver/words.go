package resolver

import (
	"fmt"
	"slices"
	"strings"
)

// ParseWord finds text among the valid words, ignoring letter case and
// surrounding space. Its error lists them and names the likely one.
func ParseWord[T ~string](text string, valid []T) (T, error) {
	if word := T(fold(text)); slices.Contains(valid, word) {
		return word, nil
	}
	return "", fmt.Errorf("%.80q is not one of %s%s", text, strings.Join(Strings(valid), ", "), Suggest(text, valid))
}

// Suggest gives `; did you mean "x"?` for the candidate that text is most
// likely a slip for, or nothing.
func Suggest[T ~string](text string, candidates []T) string {
	return suggestWithin(min(2, 1+len(text)/5), text, candidates)
}

func suggestWithin[T ~string](slips int, text string, candidates []T) string {
	typed, suggestion := squeeze(text), ""
	for _, candidate := range candidates {
		if distance := editDistance(typed, squeeze(string(candidate)), slips); distance <= slips {
			slips = distance - 1 // only a nearer one replaces it
			suggestion = fmt.Sprintf("; did you mean %q?", candidate)
		}
	}
	return suggestion
}

// squeeze drops the differences that are never meant: case and separators.
func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("-_ ", r) {
			return -1
		}
		return r
	}, fold(text))
}

// editDistance counts insertions, deletions, substitutions and swaps, giving up
// with limit+1. The small limit keeps its time linear.
func editDistance(a, b string, limit int) int {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" || limit <= 0 {
		return min(len(a)+len(b), max(limit, 0)+1)
	}
	best := min(editDistance(a[1:], b, limit-1), editDistance(a, b[1:], limit-1), editDistance(a[1:], b[1:], limit-1))
	if len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] {
		best = min(best, editDistance(a[2:], b[2:], limit-1))
	}
	return best + 1
}

// Strings gives words as plain strings.
func Strings[T ~string](words []T) []string {
	result := make([]string, len(words))
	for i, word := range words {
		result[i] = string(word)
	}
	return result
}
