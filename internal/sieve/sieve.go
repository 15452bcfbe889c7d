// Package sieve rebuilds a user's file for a throwaway home. Only values under allowed keys come through, and only if
// they are plain words, so that no secret, command or URL does. It works on decoded values, and never filters text.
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

// Keys are dotted paths. A * stands for any one name, and a list is passed through to its items.
type Keys []string

// Allow gives the keys of a space-separated list.
func Allow(paths string) Keys { return strings.Fields(paths) }

// Keep gives the part of the object that lies under the keys. A value that is no word is masked.
func (k Keys) Keep(object Object) Object {
	kept := Object{}
	for name, value := range object {
		if below, isAllowed := k.below(name); isAllowed {
			kept[name] = below.keepValue(value)
		}
	}
	return kept
}

func (k Keys) below(name string) (below Keys, isAllowed bool) {
	for _, path := range k {
		if first, rest, _ := strings.Cut(path, "."); first == name && name != "" || first == "*" && IsName(name) {
			isAllowed = true
			below = append(below, rest)
		}
	}
	return below, isAllowed
}

// keepValue keeps the value's type, since a host may reject a file for that.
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

// Empty gives the empty value of the same type.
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

const longestWord = 200

func isMadeOf(text, marks string) bool {
	isOther := func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) && !strings.ContainsRune(marks, r)
	}
	return len(text) <= longestWord && !strings.Contains(text, "://") && !strings.ContainsFunc(text, isOther)
}

// IsName says that the text could be the name of an agent, a model or a plugin.
func IsName(text string) bool { return isMadeOf(text, " _.-@/:[]*?+#&'(),!：") }

// Word gives the text if it is a level, a model or the like, and else its mask.
func Word(text string) string {
	if isMadeOf(text, "_.-@/:[]*+#") || isMadeOf(text, " .()") {
		return text
	}
	return Mask(text[:min(len(text), longestWord)])
}

// Mask keeps only the text's ASCII punctuation and spaces, which decide whether a parser takes it. Equal words get
// equal masks.
func Mask(text string) string {
	numbers := map[string]int{}
	return regexp.MustCompile(`[^[:punct:]\s]+`).ReplaceAllStringFunc(text, func(word string) string {
		if numbers[word] == 0 {
			numbers[word] = len(numbers) + 1
		}
		return "w" + strconv.Itoa(numbers[word])
	})
}

// Objects gives the objects among a list's items, or the value itself if it is one.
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

// At gives the value at a path of keys, or the zero value if there is none of that type.
func At[T any](object Object, path ...string) T {
	var value any = object
	for _, name := range path {
		inner, _ := value.(Object)
		value = inner[name]
	}
	typed, _ := value.(T)
	return typed
}
