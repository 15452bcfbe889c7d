package cli

import (
	"fmt"
	"strings"

	"gsd-install/generator"
	"gsd-install/templates"
)

// logf prints one line on stderr, after the results and the warnings so far.
func (p *printer) logf(format string, args ...any) {
	p.flushWarnings()
	p.logLine(fmt.Sprintf(format, args...))
}

// logLine prints one line on stderr. It flushes stdout first, so that the two streams stay in order on a terminal.
func (p *printer) logLine(line string) {
	_ = p.out.Flush() // the writer keeps its error, and flush reports it
	_, _ = p.log.WriteString(escapeUnsafe(line) + "\n")
	_ = p.log.Flush()
}

// warn prints the workspace's pending warnings, and then the messages. No warning is printed twice.
func (p *printer) warn(messages ...string) {
	var problems []templates.Problem
	for _, message := range messages {
		problems = append(problems, templates.Problem{Message: message})
	}
	p.warnProblems(problems)
}

// flushWarnings prints the workspace's warnings that have not been printed yet.
func (p *printer) flushWarnings() { p.warnProblems(nil) }

// warnProblems is like warn, for warnings that may have a file and a line.
func (p *printer) warnProblems(problems []templates.Problem) {
	var all []templates.Problem
	for _, message := range p.takeWarnings() {
		all = append(all, templates.Problem{Message: message})
	}
	all = append(all, problems...)
	var unseen []templates.Problem
	for _, problem := range all {
		warning := problem.Error()
		if p.warned[warning] {
			continue
		}
		p.warned[warning] = true
		p.warnings = append(p.warnings, warning)
		unseen = append(unseen, problem)
	}
	p.logProblems(unseen, "; --json lists them all")
}

// allWarnings prints any pending warnings, and returns all the warnings so far, for a command's JSON output.
func (p *printer) allWarnings() []string {
	p.flushWarnings()
	return p.warnings
}

// logProblems prints problems on stderr, and shortens a long list. For each message it prints the first few files, and
// counts the rest. If there are many different messages, it prints the first ones and the last, because the last line
// of an error says how to fix it. hint is added to each line that counts what was left out.
func (p *printer) logProblems(problems []templates.Problem, hint string) {
	const maxFiles, maxMessages = 5, 20
	// Notes groups by message. Here each group's Agents are the full lines, with their paths.
	var groups generator.Notes
	for _, problem := range problems {
		groups.Add(problem.Error(), problem.Message)
	}
	last := len(groups.List) - 1
	for i, group := range groups.List {
		if i >= maxMessages && i < last {
			if i == maxMessages {
				p.logLine(fmt.Sprintf("  and %d more%s", last-i, hint))
			}
			continue
		}
		for _, line := range group.Agents[:min(len(group.Agents), maxFiles)] {
			p.logLine(line)
		}
		if more := len(group.Agents) - maxFiles; more > 0 {
			p.logLine("  and the same for " + pluralize(more, "more file") + hint)
		}
	}
}

// printError prints the error that ended the command, on stderr.
func (p *printer) printError(err error) {
	if p.jsonErrors {
		_ = writeJSON(p.log, struct { // there is nowhere left to report a failure
			OK      bool   `json:"ok"`
			Reason  string `json:"reason"`
			Message string `json:"message"`
		}{Reason: "usage", Message: err.Error()}, "")
		return
	}
	p.logProblems(splitError(err), "")
}

// splitError returns a problem for each of the errors that err joins, and for each line of an ordinary error.
func splitError(err error) []templates.Problem {
	var problems []templates.Problem
	switch err := err.(type) { //nolint:errorlint // a wrapping error adds its own text, so it must not be unwrapped
	case templates.Problem:
		problems = append(problems, err)
	case interface{ Unwrap() []error }:
		for _, joined := range err.Unwrap() {
			problems = append(problems, splitError(joined)...)
		}
	default:
		for line := range strings.SplitSeq(err.Error(), "\n") {
			problems = append(problems, templates.Problem{Message: line})
		}
	}
	return problems
}

// note prints a note on stderr, unless --quiet is set.
func (p *printer) note(format string, args ...any) {
	if !p.quiet {
		p.logf("note: "+format, args...)
	}
}

// printNotes prints the notes about one host.
func (p *printer) printNotes(hostTitle string, notes []generator.Note) {
	for _, note := range notes {
		p.note("%s: %s", hostTitle, note)
	}
}

func (p *printer) showsProgress() bool { return p.logIsTerminal && !p.quiet }

// progress shows text on a line of the terminal that the next call overwrites. An empty text clears the line. It is
// safe to call from several goroutines.
func (p *printer) progress(text string) {
	if p.showsProgress() {
		p.progressMutex.Lock()
		defer p.progressMutex.Unlock()
		_, _ = fmt.Fprintf(p.log, "\r%-40s\r", text) // failing to show progress must not fail the command
		_ = p.log.Flush()
	}
}
