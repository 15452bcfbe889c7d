package cli

import (
	"bufio"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A printer writes results to stdout, and everything else to stderr. It escapes control characters, so that text from
// a file or a name cannot send an escape sequence to the terminal.
type printer struct {
	// out is stdout, and log is stderr.
	out, log  *bufio.Writer
	useColour bool
	// quiet is set by --quiet. It hides results and notes, and leaves warnings and errors.
	quiet bool
	// json is set by --json. It hides the text form of results.
	json bool
	// jsonErrors is set by gsd-core's --json-errors.
	jsonErrors bool

	// warnings are all the warnings so far, for the JSON output.
	warnings []string
	// warned is the same as a set, so that no warning is printed twice.
	warned map[string]bool
	// takeWarnings returns the workspace's warnings that have not been printed yet.
	takeWarnings func() []string

	// width is the width of the terminal, or 0 if stdout is not a terminal.
	width         int
	logIsTerminal bool
	progressMutex sync.Mutex
}

func newPrinter(w world) *printer {
	return &printer{
		out:           bufio.NewWriter(w.stdout),
		log:           bufio.NewWriter(w.stderr),
		useColour:     isTerminal(w.stdout) && w.Getenv("NO_COLOR") == "" && w.Getenv("TERM") != "dumb",
		warnings:      []string{},
		warned:        map[string]bool{},
		takeWarnings:  func() []string { return nil },
		logIsTerminal: isTerminal(w.stderr),
		width:         terminalWidth(w.stdout),
	}
}

// flush prints any remaining warnings and writes out the buffers. It returns the first error in writing to stdout.
func (p *printer) flush() error {
	p.flushWarnings()
	_ = p.log.Flush() // a closed stderr must not fail the command
	return p.out.Flush()
}

// isUnsafe reports whether r must be escaped: a control character other than a tab, a character that changes the
// direction of text, or the replacement for invalid UTF-8.
func isUnsafe(r rune) bool {
	if r < utf8.RuneSelf {
		return r != '\t' && unicode.IsControl(r)
	}
	return unicode.IsControl(r) || r == utf8.RuneError || unicode.Is(unicode.Bidi_Control, r)
}

// escapeUnsafe returns text with each unsafe character replaced by its Go escape sequence.
func escapeUnsafe(text string) string {
	if !strings.ContainsFunc(text, isUnsafe) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if isUnsafe(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// A style is the ANSI attribute, such as a colour, with which a line is printed.
type style string

const (
	plain  style = ""
	bold   style = "1"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
)

// printf prints one line of a result on stdout, after any pending warnings. It prints no result with --quiet or --json.
// An error in writing is reported by flush.
func (p *printer) printf(lineStyle style, format string, args ...any) {
	p.flushWarnings()
	if p.quiet || p.json {
		return
	}
	line := escapeUnsafe(fmt.Sprintf(format, args...))
	if p.useColour && lineStyle != plain {
		line = "\x1b[" + string(lineStyle) + "m" + line + "\x1b[0m"
	}
	_, _ = p.out.WriteString(line + "\n")
}
