package resolver

import (
	"fmt"
	"slices"
	"strings"
)

// ParseEnum returns the element of valid that text names, ignoring letter case and surrounding space. Its error lists
// the valid names, and suggests one if text looks like a typo.
func ParseEnum[T ~string](text string, valid []T) (T, error) {
	if word := T(fold(text)); slices.Contains(valid, word) {
		return word, nil
	}
	return "", fmt.Errorf("%.80q is not one of %s%s", text, strings.Join(Strings(valid), ", "), Suggest(text, valid))
}

// Suggest returns `; did you mean "x"?` for the candidate that text is most likely a typo for, to be appended to a
// message. It returns "" if no candidate is close.
func Suggest[T ~string](text string, candidates []T) string {
	return suggestWithin(min(2, 1+len(text)/5), text, candidates)
}

// suggestWithin is like Suggest, but considers only candidates that are at most maxEdits edits from text.
func suggestWithin[T ~string](maxEdits int, text string, candidates []T) string {
	typed := withoutSeparators(text)
	suggestion := ""
	for _, candidate := range candidates {
		if distance := editDistance(typed, withoutSeparators(string(candidate)), maxEdits); distance <= maxEdits {
			maxEdits = distance - 1 // only a closer candidate replaces this one
			suggestion = fmt.Sprintf("; did you mean %q?", candidate)
		}
	}
	return suggestion
}

// withoutSeparators returns text in lower case without dashes, underscores and spaces, so that those differences do not
// count as edits.
func withoutSeparators(text string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("-_ ", r) {
			return -1
		}
		return r
	}, fold(text))
}

// editDistance returns the number of insertions, deletions, substitutions and swaps that turn a into b, or limit+1 if
// that is more than limit. With a small limit it takes linear time.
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

// Strings converts a slice of any string type to a []string.
func Strings[T ~string](words []T) []string {
	result := make([]string, len(words))
	for i, word := range words {
		result[i] = string(word)
	}
	return result
}
