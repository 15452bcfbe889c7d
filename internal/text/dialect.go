package text

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	// MaxDepth is the deepest nesting that is accepted in any input, so that a recursive parser cannot exhaust the stack.
	MaxDepth = 1000
	// maxJSONValues limits the memory of a parser that builds a tree, which takes about a hundred bytes for each value.
	maxJSONValues = 400_000
)

// A Dialect lists the extensions to JSON that a program accepts. The zero value is standard JSON.
type Dialect struct{ Comments, TrailingCommas bool }

// AnyJSON returns the dialect that has every extension.
func AnyJSON() Dialect { return Dialect{Comments: true, TrailingCommas: true} }

// Check returns an error if content uses an extension that the dialect lacks, or is too deep or too large to parse into
// a tree. It checks no other syntax. The error's text is meant to follow a file's name.
func (d Dialect) Check(content string) error {
	shape := measure(content)
	lineOf := func(offset int) int { return 1 + strings.Count(content[:offset], "\n") }
	switch {
	case shape.depth > MaxDepth:
		return fmt.Errorf("is nested deeper than the limit of %d levels", MaxDepth)
	case shape.values > maxJSONValues:
		return fmt.Errorf("has more than the limit of %d values", maxJSONValues)
	case shape.comment >= 0 && !d.Comments:
		return fmt.Errorf("has a comment on line %d, for which its host rejects the whole file", lineOf(shape.comment))
	case shape.trailingComma >= 0 && !d.TrailingCommas:
		return fmt.Errorf("has a trailing comma on line %d, for which its host rejects the whole file",
			lineOf(shape.trailingComma))
	}
	return nil
}

// IsJSON reports whether content is standard JSON that is nested no deeper than MaxDepth.
func IsJSON(content string) bool {
	mayBeDeep := strings.Count(content, "[")+strings.Count(content, "{") > MaxDepth
	if mayBeDeep && measure(content).depth > MaxDepth {
		return false
	}
	return gjson.Valid(content)
}

// A shape is what Check needs to know about a JSON text.
type shape struct {
	depth  int // the deepest nesting
	values int // roughly, the number of values
	// comment and trailingComma are the offsets of the first of each, or -1 if there is none.
	comment, trailingComma int
}

// measure scans content once. It stops early if the nesting passes MaxDepth.
func measure(content string) shape {
	found := shape{comment: -1, trailingComma: -1}
	depth := 0
	comma := -1 // the offset of the previous token, if that was a comma
	for i := 0; i < len(content) && found.depth <= MaxDepth; i++ {
		switch content[i] {
		case ' ', '\t', '\r', '\n':
			continue
		case '/':
			if found.comment < 0 {
				found.comment = i
			}
			i = endOfComment(content, i)
			continue
		case ',':
			found.values++
			comma = i
			continue
		case '"':
			i = endOfString(content, i)
		case '[', '{':
			depth++
			found.values++
			found.depth = max(found.depth, depth)
		case ']', '}':
			depth = max(depth-1, 0)
			if found.trailingComma < 0 {
				found.trailingComma = comma
			}
		}
		comma = -1
	}
	return found
}

// endOfString returns the offset of the quote that closes the string at start. If the string is not closed, the offset
// is past the end of content.
func endOfString(content string, start int) int {
	i := start + 1
	for ; i < len(content) && content[i] != '"'; i++ {
		if content[i] == '\\' {
			i++
		}
	}
	return i
}

// endOfComment returns the offset of the last byte of the comment at start, or len(content) if it is not closed.
func endOfComment(content string, start int) int {
	closing := "\n"
	from := start + 1
	if strings.HasPrefix(content[start:], "/*") {
		closing = "*/"
		from = start + 2
	}
	if at := strings.Index(content[from:], closing); at >= 0 {
		return from + at + len(closing) - 1
	}
	return len(content)
}
