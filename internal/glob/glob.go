// Package glob is the one dialect of every glob that a user writes: *, ?, [a-z], [^a-z] and \ as in path.Match,
// and ** for any number of folders. Braces and ! stand for themselves.
package glob

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// HasWildcard says that the text has a wildcard.
func HasWildcard(text string) bool { return strings.ContainsAny(text, "*?[") }

// Valid says that the pattern is well formed. One that is not fits nothing.
func Valid(pattern string) bool { return doublestar.ValidatePattern(inDialect(pattern)) }

// MatchPath matches a slash-separated path, in which * stays within one folder.
func MatchPath(pattern, path string) bool {
	fits, _ := doublestar.Match(inDialect(pattern), path)
	return fits
}

// MatchName matches a name, which is no path: * crosses the slash of "UI/UX Designer".
func MatchName(pattern, name string) bool {
	const standIn = "\x00"
	return MatchPath(strings.ReplaceAll(pattern, "/", standIn), strings.ReplaceAll(name, "/", standIn))
}

// inDialect escapes what the library would act on and this dialect does not.
func inDialect(pattern string) string {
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
