package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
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
}

func newPrinter(w world) *printer {
	return &printer{
		out: bufio.NewWriter(w.stdout), log: bufio.NewWriter(w.stderr), warnings: []string{},
		colour: isTerminal(w.stdout) && w.getenv("NO_COLOR") == "" && w.getenv("TERM") != "dumb",
	}
}

func (p *printer) flush() error {
	_ = p.log.Flush() // a closed stderr must not fail the command
	return p.out.Flush()
}

// printable escapes what a terminal would act on, but for tabs.
func printable(text string) string {
	unsafe := func(r rune) bool {
		return r != '\t' && unicode.IsControl(r) || r == utf8.RuneError || unicode.Is(unicode.Bidi_Control, r)
	}
	if !strings.ContainsFunc(text, unsafe) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if unsafe(r) {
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
	if p.quiet || p.json {
		return
	}
	line := printable(fmt.Sprintf(format, args...))
	if p.colour && t != plain {
		line = "\x1b[" + string(t) + "m" + line + "\x1b[0m"
	}
	_, _ = p.out.WriteString(line + "\n")
}

// A row is one line of a table.
type row struct {
	tint  tint
	cells []string
}

func (p *printer) table(indent string, rows []row) {
	var widths []int
	for _, r := range rows {
		for i, cell := range r.cells {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], utf8.RuneCountInString(printable(cell)))
		}
	}
	for _, r := range rows {
		line := indent
		for i, cell := range r.cells {
			line += fmt.Sprintf("%-*s  ", widths[i], printable(cell))
		}
		p.say(r.tint, "%s", strings.TrimRight(line, " "))
	}
}

func printJSON[T any](p *printer, value T) error {
	encoder := json.NewEncoder(p.out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// tell prints one line on stderr, after the results so far.
func (p *printer) tell(format string, args ...any) {
	_ = p.out.Flush() // its error comes out again in flush
	_, _ = p.log.WriteString(printable(fmt.Sprintf(format, args...)) + "\n")
	_ = p.log.Flush()
}

func (p *printer) warn(messages ...string) {
	for _, message := range messages {
		p.warnings = append(p.warnings, message)
		p.tell("%s", message)
	}
}

func (p *printer) note(format string, args ...any) {
	if !p.quiet {
		p.tell("note: "+format, args...)
	}
}

// shownPerMessage is how many files are named for one and the same warning.
const shownPerMessage = 5

func (p *printer) warnGrouped(problems []templates.Problem) {
	var groups generator.Notes
	for _, problem := range problems {
		groups.Add(problem.Error(), problem.Message)
		p.warnings = append(p.warnings, problem.Error())
	}
	for _, group := range groups.List {
		for _, line := range group.Agents[:min(len(group.Agents), shownPerMessage)] {
			p.tell("%s", line)
		}
		if more := len(group.Agents) - shownPerMessage; more > 0 {
			p.tell("  and the same for %s; --json lists them all", counted(more, "more file"))
		}
	}
}

func (p *printer) noteGrouped(host string, notes []generator.Note) {
	for _, note := range notes {
		p.note("%s: %s", host, describeNote(note))
	}
}

func describeNote(note generator.Note) string {
	const named = 3
	if len(note.Agents) > named {
		return fmt.Sprintf("%s (%d agents: %s, ...)", note.Message, len(note.Agents), strings.Join(note.Agents[:named-1], ", "))
	}
	return fmt.Sprintf("%s (%s)", note.Message, strings.Join(note.Agents, ", "))
}

func (p *printer) printError(err error) {
	if p.jsonErrors {
		_ = json.NewEncoder(p.log).Encode(struct { // an error here has nowhere to go
			OK      bool   `json:"ok"`
			Reason  string `json:"reason"`
			Message string `json:"message"`
		}{Reason: "usage", Message: err.Error()})
		return
	}
	for line := range strings.SplitSeq(err.Error(), "\n") {
		p.tell("%s", line)
	}
}

func counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// nullable is a string that JSON shows as null when it is empty.
type nullable string

func (n nullable) MarshalJSON() ([]byte, error) {
	if n == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(n))
}
