package text

import (
	"fmt"
	"strings"
)

// maxTOMLValues is low because the decoder takes quadratic time: it compares each key with all the earlier ones.
const maxTOMLValues = 20_000

// CheckTOML returns an error if content is too deep or too large to parse into a tree. It does not check syntax. The
// error's text is meant to follow a file's name.
func CheckTOML(content string) error {
	// Each dot in a key nests one level deeper, just as a bracket does.
	var depth, dots, values int
	for rest := content; depth+dots <= MaxDepth && values <= maxTOMLValues; {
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
	if values > maxTOMLValues {
		return fmt.Errorf("has more than the limit of %d values", maxTOMLValues)
	}
	return fmt.Errorf("is nested deeper than the limit of %d levels", MaxDepth)
}

// afterTOMLToken returns what follows the first token of content. A token is a comment, a string, or else one byte.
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
