package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"gsd-install/generator"
	"gsd-install/templates"
)

// A printer writes results to stdout and everything else to stderr. All text
// passes through it, so that no file or name can send a terminal an escape.
type printer struct {
	out, log *bufio.Writer
	colour   bool
	quiet    bool // no results or notes, only warnings and errors
	json     bool
	// jsonErrors is gsd-core's --json-errors.
	jsonErrors bool
	warnings   []string // kept for --json
	warned     map[string]bool
	// pending gives the workspace's warnings that have yet to be printed.
	pending func() []string

	// width is the terminal's, or 0 when the output is piped.
	width         int
	logIsTerminal bool
	progressMutex sync.Mutex
}

func newPrinter(w world) *printer {
	return &printer{
		out:           bufio.NewWriter(w.stdout),
		log:           bufio.NewWriter(w.stderr),
		colour:        isTerminal(w.stdout) && w.Getenv("NO_COLOR") == "" && w.Getenv("TERM") != "dumb",
		warnings:      []string{},
		warned:        map[string]bool{},
		pending:       func() []string { return nil },
		logIsTerminal: isTerminal(w.stderr),
		width:         widthOf(w.stdout),
	}
}

func (p *printer) flush() error {
	p.warn()
	_ = p.log.Flush() // a closed stderr must not fail the command
	return p.out.Flush()
}

// isUnsafe holds for what a terminal would act on, but for tabs.
func isUnsafe(r rune) bool {
	if r < utf8.RuneSelf {
		return r != '\t' && unicode.IsControl(r)
	}
	return unicode.IsControl(r) || r == utf8.RuneError || unicode.Is(unicode.Bidi_Control, r)
}

func printable(text string) string {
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

// A tint is an ANSI attribute for a line.
type tint string

const (
	plain  tint = ""
	bold   tint = "1"
	red    tint = "31"
	green  tint = "32"
	yellow tint = "33"
)

// say prints one line of a result for people. A write's error comes out in flush.
func (p *printer) say(t tint, format string, args ...any) {
	p.warn()
	if p.quiet || p.json {
		return
	}
	line := printable(fmt.Sprintf(format, args...))
	if p.colour && t != plain {
		line = "\x1b[" + string(t) + "m" + line + "\x1b[0m"
	}
	_, _ = p.out.WriteString(line + "\n")
}

func printJSON[T any](p *printer, value T) error { return writeJSON(p.out, value, "  ") }

// writeJSON also escapes the controls that JSON lets stand and a terminal would act on.
func writeJSON[T any](to *bufio.Writer, value T, indent string) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	for _, r := range encoded.String() {
		if r != '\n' && isUnsafe(r) {
			_, _ = fmt.Fprintf(to, `\u%04x`, r)
		} else {
			_, _ = to.WriteRune(r)
		}
	}
	return nil // a write's error comes out in flush
}

// tell prints one line on stderr, after the results and the warnings so far.
func (p *printer) tell(format string, args ...any) {
	p.warn()
	p.logLine(fmt.Sprintf(format, args...))
}

func (p *printer) logLine(line string) {
	_ = p.out.Flush() // its error comes out again in flush
	_, _ = p.log.WriteString(printable(line) + "\n")
	_ = p.log.Flush()
}

// warn prints the workspace's pending warnings, and then these.
func (p *printer) warn(messages ...string) {
	var problems []templates.Problem
	for _, message := range messages {
		problems = append(problems, templates.Problem{Message: message})
	}
	p.warnOf(problems)
}

func (p *printer) warnOf(problems []templates.Problem) {
	var all []templates.Problem
	for _, message := range p.pending() {
		all = append(all, templates.Problem{Message: message})
	}
	all = slices.DeleteFunc(append(all, problems...), func(problem templates.Problem) bool {
		isRepeated := p.warned[problem.Error()]
		p.warned[problem.Error()] = true
		return isRepeated
	})
	for _, problem := range all {
		p.warnings = append(p.warnings, problem.Error())
	}
	p.logProblems(all, "; --json lists them all")
}

// logProblems prints the first few files that have each message, and counts the rest. Of very many messages it prints
// the first ones and the last, which in an error is the way out.
func (p *printer) logProblems(problems []templates.Problem, whereAll string) {
	const mostFiles, mostMessages = 5, 20
	var groups generator.Notes
	for _, problem := range problems {
		groups.Add(problem.Error(), problem.Message)
	}
	for i, group := range groups.List {
		if last := len(groups.List) - 1; i >= mostMessages && i < last {
			if i == mostMessages {
				p.logLine(fmt.Sprintf("  and %d more%s", last-i, whereAll))
			}
			continue
		}
		for _, line := range group.Agents[:min(len(group.Agents), mostFiles)] {
			p.logLine(line)
		}
		if more := len(group.Agents) - mostFiles; more > 0 {
			p.logLine("  and the same for " + counted(more, "more file") + whereAll)
		}
	}
}

// problemsOf gives a line for each error that err joins.
func problemsOf(err error) []templates.Problem {
	var problems []templates.Problem
	switch err := err.(type) { //nolint:errorlint // a wrapped error has words of its own, and is shown whole
	case templates.Problem:
		problems = append(problems, err)
	case interface{ Unwrap() []error }:
		for _, joined := range err.Unwrap() {
			problems = append(problems, problemsOf(joined)...)
		}
	default:
		for line := range strings.SplitSeq(err.Error(), "\n") {
			problems = append(problems, templates.Problem{Message: line})
		}
	}
	return problems
}

// allWarnings is for a command's JSON.
func (p *printer) allWarnings() []string {
	p.warn()
	return p.warnings
}

func (p *printer) note(format string, args ...any) {
	if !p.quiet {
		p.tell("note: "+format, args...)
	}
}

func (p *printer) noteGrouped(host string, notes []generator.Note) {
	for _, note := range notes {
		p.note("%s: %s", host, note)
	}
}

func (p *printer) showsProgress() bool { return p.logIsTerminal && !p.quiet }

// progress overwrites one line of a terminal, from any goroutine. An empty text clears it.
func (p *printer) progress(text string) {
	if p.showsProgress() {
		p.progressMutex.Lock()
		defer p.progressMutex.Unlock()
		_, _ = fmt.Fprintf(p.log, "\r%-40s\r", text) // progress is not worth an error
		_ = p.log.Flush()
	}
}

func (p *printer) printError(err error) {
	if p.jsonErrors {
		_ = writeJSON(p.log, struct { // an error here has nowhere to go
			OK      bool   `json:"ok"`
			Reason  string `json:"reason"`
			Message string `json:"message"`
		}{Reason: "usage", Message: err.Error()}, "")
		return
	}
	p.logProblems(problemsOf(err), "")
}

// nullable is a string that JSON shows as null when it is empty.
type nullable string

func (n nullable) MarshalJSON() ([]byte, error) {
	if n == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(n))
}
