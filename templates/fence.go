package templates

import (
	"errors"
	"io"
	"strings"

	"github.com/adrg/frontmatter"
)

const (
	// fence is the line that opens and closes a header.
	fence          = "---"
	maxHeaderBytes = 256 << 10
	// fenceAllowance is room for both fences and any blank lines above them.
	fenceAllowance = 4 << 10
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
	const window = maxHeaderBytes + fenceAllowance
	source := &io.LimitedReader{R: strings.NewReader(text), N: window}
	var headerLen, read int
	capture := func(header []byte, _ any) error {
		// The input is ended here, so that the library does not copy the body.
		headerLen = len(header)
		read = int(window - source.N)
		source.N = 0
		return nil
	}
	rest, err := frontmatter.MustParse(source, nil, frontmatter.NewFormat(fence, fence, capture))
	if err != nil || headerLen > maxHeaderBytes {
		return sections{}, noHeaderError(text)
	}
	bodyAt := read - len(rest)
	closingAt := strings.LastIndexByte(text[:bodyAt-1], '\n') + 1
	s := sections{
		opening: text[:closingAt-headerLen],
		header:  text[closingAt-headerLen : closingAt],
		closing: text[closingAt:bodyAt],
		body:    text[bodyAt:],
	}
	if !strings.HasPrefix(s.closing, fence) {
		return sections{}, problemAt(s.closingLine(),
			"an indented --- would end the header here; unindent it if it is the closing fence, else remove it")
	}
	return s, nil
}

// noHeaderError returns the specific reason why text has no usable header. The frontmatter library has one error for
// them all.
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
