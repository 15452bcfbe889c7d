// Package sieve makes sanitized copies of a user's files, for the temporary home in which `verify` runs a host.
//
// A value is kept only if its key is allowed and it is a plain word, so that no secret, command or URL gets through.
// The package builds each copy from decoded values, because filtering text would miss other spellings of a key. Only a
// header that cannot be decoded is handled as text, by masking it.
package sieve

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// An Object is a decoded JSON object, YAML map or TOML table.
type Object = map[string]any

// Keys lists the dotted paths of the values that may be kept. A * matches any one key that [IsName] accepts. A path
// that reaches a list applies to each of its items.
type Keys []string

// Allow returns the Keys in a space-separated list of paths.
func Allow(paths string) Keys { return strings.Fields(paths) }

// Keep returns a copy of the object with only the allowed keys. It masks each string that is not a plain word.
func (k Keys) Keep(object Object) Object {
	kept := Object{}
	for name, value := range object {
		if below, isAllowed := k.below(name); isAllowed {
			kept[name] = below.keepValue(value)
		}
	}
	return kept
}

// below reports whether any path starts with name, and returns the rest of each path that does. The rest is "" for a
// path that ends at name.
func (k Keys) below(name string) (below Keys, isAllowed bool) {
	for _, path := range k {
		first, rest, _ := strings.Cut(path, ".")
		matchesExactly := first == name && name != ""
		matchesWildcard := first == "*" && IsName(name)
		if matchesExactly || matchesWildcard {
			isAllowed = true
			below = append(below, rest)
		}
	}
	return below, isAllowed
}

// keepValue returns the sanitized form of a value, given the paths that are allowed below it. It keeps the value's
// type, because a host may reject a file for a wrong type.
func (k Keys) keepValue(value any) any {
	switch value := value.(type) {
	case Object:
		return k.Keep(value)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = k.keepValue(item)
		}
		return items
	case string:
		if slices.Contains(k, "") { // a path ends here
			return Word(value)
		}
	case nil, bool, int, int64, float64:
		return value
	}
	return ""
}

// Empty returns the empty value of the same type as value, or "" for a type that it does not know.
func Empty(value any) any {
	switch value.(type) {
	case Object:
		return Object{}
	case []any:
		return []any{}
	case bool:
		return false
	case int, int64, float64:
		return 0
	}
	return ""
}

const maxWordLength = 200

// isMadeOf reports whether text is short, is not a URL, and has only letters, digits and the given punctuation.
func isMadeOf(text, punctuation string) bool {
	isOther := func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) && !strings.ContainsRune(punctuation, r)
	}
	return len(text) <= maxWordLength && !strings.Contains(text, "://") && !strings.ContainsFunc(text, isOther)
}

// IsName reports whether text could be the name of an agent, a model or a plugin.
func IsName(text string) bool { return isMadeOf(text, " _.-@/:[]*?+#&'(),!：") }

// Word returns text unchanged if it is a plain word, such as a level or a model's name, or a list of such words as
// "effort,max_effort". Otherwise it returns the [Mask] of the text's start.
func Word(text string) string {
	isList := isMadeOf(text, " _,") && !strings.ContainsAny(text, "0123456789")
	if isMadeOf(text, "_.-@/:[]*+#") || isMadeOf(text, " .()") || isList {
		return text
	}
	return Mask(text[:min(len(text), maxWordLength)])
}

// Mask replaces each word in text with w1, w2 and so on, using the same number for equal words. It keeps ASCII
// punctuation and white space, which decide whether a parser accepts the text.
func Mask(text string) string {
	numbers := map[string]int{}
	return regexp.MustCompile(`[^[:punct:]\s]+`).ReplaceAllStringFunc(text, func(word string) string {
		if numbers[word] == 0 {
			numbers[word] = len(numbers) + 1
		}
		return "w" + strconv.Itoa(numbers[word])
	})
}

// Objects returns the objects among the items of a list. If value is itself an object, it returns just that.
func Objects(value any) []Object {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	var objects []Object
	for _, item := range items {
		if object, isObject := item.(Object); isObject {
			objects = append(objects, object)
		}
	}
	return objects
}

// At returns the value at a path of keys. It returns the zero value if there is none, or if it is not a T.
func At[T any](object Object, path ...string) T {
	var value any = object
	for _, name := range path {
		inner, _ := value.(Object)
		value = inner[name]
	}
	typed, _ := value.(T)
	return typed
}
