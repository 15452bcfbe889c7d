package templates

import (
	"errors"
	"strings"
	"unicode"
)

const (
	// fence is the line that opens and closes a header.
	fence          = "---"
	maxHeaderBytes = 256 << 10
)

var errNoFrontmatter = errors.New("no frontmatter")

// sections are the four parts of a markdown file. Joined in order, they are the whole file.
type sections struct {
	opening string // up to and including the first fence
	header  string
	closing string
	body    string
}

func (s sections) headerLine() int  { return strings.Count(s.opening, "\n") + 1 }
func (s sections) closingLine() int { return s.headerLine() + strings.Count(s.header, "\n") }

// splitSections splits text at its fences. It returns errNoFrontmatter if the file has no header, and a Problem if it
// has a malformed one.
func splitSections(text string) (sections, error) {
	blankBytes := len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace))
	openingAt, headerAt := findFence(text, 0, blankBytes)
	if openingAt < 0 {
		return sections{}, noHeaderError(text)
	}
	closingAt, bodyAt := findFence(text, headerAt, headerAt+maxHeaderBytes)
	if closingAt < 0 {
		return sections{}, noHeaderError(text)
	}
	s := sections{
		opening: text[:headerAt],
		header:  text[headerAt:closingAt],
		closing: text[closingAt:bodyAt],
		body:    text[bodyAt:],
	}
	if !strings.HasPrefix(s.closing, fence) {
		return sections{}, problemAt(s.closingLine(),
			"an indented --- would end the header here; unindent it if it is the closing fence, else remove it")
	}
	return s, nil
}

// findFence returns where the first line that holds only a fence starts and ends, or -1 twice if there is none. It
// looks at the lines that start between the offsets first and last.
func findFence(text string, first, last int) (start, end int) {
	start = first
	for line := range strings.Lines(text[first:]) {
		if start > last {
			break
		}
		if strings.TrimSpace(line) == fence {
			return start, start + len(line)
		}
		start += len(line)
	}
	return -1, -1
}

// noHeaderError returns the specific reason why text has no usable header.
func noHeaderError(text string) error {
	start := strings.TrimLeft(text, " \t\r\n")
	line := 1 + strings.Count(text[:len(text)-len(start)], "\n")
	first, _, _ := strings.Cut(start, "\n")
	first = strings.TrimSpace(first)
	switch {
	case first == fence && len(text) > maxHeaderBytes:
		return problemAt(line,
			"the header does not end within the limit of 256 KiB; close it with a --- line, and put long text in the body")
	case first == fence:
		return problemAt(line, "the header is never closed; end it with a line that holds only ---")
	case strings.HasPrefix(first, fence+"\r"):
		return problemAt(line, "lines end in a bare carriage return; save the file with LF or CRLF line ends")
	case strings.HasPrefix(first, fence) && strings.Trim(first, "-") != "":
		return problemAt(line, "the opening --- must stand alone on its line")
	case strings.Contains(first, "\x00"):
		return problemAt(line, "holds NUL bytes, so it is not UTF-8 text; save it as UTF-8")
	}
	return errNoFrontmatter
}
