// Package glob matches every glob that a user writes, so that all have the same syntax: *, ?, [a-z], [^a-z] and \ as in
// path.Match, and ** for any number of folders. Braces and ! have no special meaning.
package glob

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// HasWildcard reports whether text contains *, ? or [.
func HasWildcard(text string) bool { return strings.ContainsAny(text, "*?[") }

// Valid reports whether the pattern is well formed. A malformed pattern matches nothing.
func Valid(pattern string) bool { return doublestar.ValidatePattern(escapeUnsupported(pattern)) }

// MatchPath reports whether a slash-separated path matches the pattern. A * does not match a slash.
func MatchPath(pattern, path string) bool {
	matched, _ := doublestar.Match(escapeUnsupported(pattern), path)
	return matched
}

// MatchName reports whether a name matches the pattern. A name is not a path, so * also matches a slash, as in "UI/UX
// Designer".
func MatchName(pattern, name string) bool {
	const hiddenSlash = "\x00"
	return MatchPath(strings.ReplaceAll(pattern, "/", hiddenSlash), strings.ReplaceAll(name, "/", hiddenSlash))
}

// escapeUnsupported escapes the characters that are special to doublestar but not in our syntax.
func escapeUnsupported(pattern string) string {
	if !strings.ContainsAny(pattern, "{}!") {
		return pattern
	}
	var escaped strings.Builder
	afterBackslash := false
	for _, r := range pattern {
		if !afterBackslash && strings.ContainsRune("{}!", r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
		afterBackslash = r == '\\' && !afterBackslash
	}
	return escaped.String()
}
