package text

import (
	"fmt"
	"strings"
)

// mostTOMLValues is low, because the decoder compares each key with those before it.
const mostTOMLValues = 20_000

// CheckTOML refuses TOML that is too deep or too large to build a tree of. It checks no syntax.
func CheckTOML(content string) error {
	depth, dots, values := 0, 0, 0
	for rest := content; depth+dots <= MaxDepth && values <= mostTOMLValues; {
		at := strings.IndexAny(rest, "\"'#[]{}.,=\n")
		if at < 0 {
			return nil
		}
		switch rest[at] {
		case '[', '{':
			depth++
			values++
		case ']', '}':
			depth = max(depth-1, 0)
		case '.':
			dots++
			values++
		case ',', '=':
			dots = 0
			values++
		case '\n':
			dots = 0
		}
		rest = afterTOMLToken(rest[at:])
	}
	if values > mostTOMLValues {
		return fmt.Errorf("has more than the limit of %d values", mostTOMLValues)
	}
	return fmt.Errorf("is nested deeper than the limit of %d levels", MaxDepth)
}

// afterTOMLToken passes over the comment, the string or else the one byte that the text starts with.
func afterTOMLToken(content string) string {
	quote := content[:1]
	if quote == "#" {
		_, rest, _ := strings.Cut(content, "\n")
		return rest
	}
	if quote != `"` && quote != "'" {
		return content[1:]
	}
	closing := quote
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(content, triple) {
		closing = triple
	}
	for rest := content[len(closing):]; ; {
		at := strings.Index(rest, closing)
		if at < 0 {
			return ""
		}
		backslashes := at - len(strings.TrimRight(rest[:at], `\`))
		if quote == "'" || backslashes%2 == 0 {
			return strings.TrimLeft(rest[at:], quote) // a multi-line string may end in quotes of its own
		}
		rest = rest[at+1:]
	}
}
