package text

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	// MaxDepth bounds the nesting of every reader that recurses.
	MaxDepth = 1000
	// mostValues bounds a reader that builds a tree, which takes about a hundred bytes for each.
	mostValues = 400_000
)

// A Dialect is what a program's JSON may have beside the standard. The zero value is nothing.
type Dialect struct{ Comments, TrailingCommas bool }

// AnyJSON is the dialect that has everything.
func AnyJSON() Dialect { return Dialect{Comments: true, TrailingCommas: true} }

// Check refuses what the dialect lacks, and JSON that is too deep or too large to build a tree of. It checks no other
// syntax.
func (d Dialect) Check(content string) error {
	shape := measure(content)
	lineOf := func(offset int) int { return 1 + strings.Count(content[:offset], "\n") }
	switch {
	case shape.depth > MaxDepth:
		return fmt.Errorf("is nested deeper than the limit of %d levels", MaxDepth)
	case shape.values > mostValues:
		return fmt.Errorf("has more than the limit of %d values", mostValues)
	case shape.comment >= 0 && !d.Comments:
		return fmt.Errorf("has a comment on line %d, for which its host rejects the whole file", lineOf(shape.comment))
	case shape.trailingComma >= 0 && !d.TrailingCommas:
		return fmt.Errorf("has a trailing comma on line %d, for which its host rejects the whole file",
			lineOf(shape.trailingComma))
	}
	return nil
}

// IsJSON says that the text is standard JSON, nested no deeper than the limit.
func IsJSON(content string) bool {
	mayBeDeep := strings.Count(content, "[")+strings.Count(content, "{") > MaxDepth
	return (!mayBeDeep || measure(content).depth <= MaxDepth) && gjson.Valid(content)
}

// A shape has the offsets of the first comment and the first trailing comma, or -1.
type shape struct{ depth, values, comment, trailingComma int }

func measure(content string) shape {
	found := shape{comment: -1, trailingComma: -1}
	depth, comma := 0, -1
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

func endOfString(content string, start int) int {
	i := start + 1
	for ; i < len(content) && content[i] != '"'; i++ {
		if content[i] == '\\' {
			i++
		}
	}
	return i
}

func endOfComment(content string, start int) int {
	closing, from := "\n", start+1
	if strings.HasPrefix(content[start:], "/*") {
		closing, from = "*/", start+2
	}
	if at := strings.Index(content[from:], closing); at >= 0 {
		return from + at + len(closing) - 1
	}
	return len(content)
}
