package codex

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/host"
	"gsd-install/hosts/logs"
)

const sandboxRefusal = "its sandbox refused it a tool; allow that after --, as with --sandbox workspace-write"

// readReport parses the events that codex exec --json prints. It checks for refused tools, because Codex exits 0 even
// if a run was refused one.
func readReport(stdout string) (report host.Report) {
	hasEnded := false
	for line := range strings.Lines(stdout) {
		event := gjson.Parse(line)
		eventType := event.Get("type").Str
		itemType := event.Get("item.type").Str
		status := event.Get("item.status").Str
		isFailedEdit := itemType == "file_change" && status == "failed"
		switch {
		case eventType == "thread.started":
			report.Session = event.Get("thread_id").Str
		case eventType == "turn.completed":
			// Missing counts are no fault, because callers prefer the counts in the session's log.
			tokens, _ := tokenKeys().Read(event.Get("usage"))
			report.Tokens.Add(logs.WithoutCache(tokens))
			hasEnded = true
		case eventType == "turn.failed":
			report.Fault = "it ended with an error: " + event.Get("error.message").Str
		case itemType == "agent_message":
			report.Answer = event.Get("item.text").Str
		case status == "declined" || isFailedEdit:
			report.Fault = sandboxRefusal
		}
	}
	if !hasEnded {
		report.Fault = cmp.Or(report.Fault, "it printed no result")
	}
	return report
}

// refusalInLog returns a fault if the session's log shows a command that the sandbox stopped, and "" otherwise. codex
// exec prints no event for such a command.
func refusalInLog(log string) string {
	stopped := regexp.MustCompile(`: (Read-only file system|Operation not permitted)|rejected by user approval settings`)
	succeeded := regexp.MustCompile(`exited with code 0|Exit code: 0|"exit_code\\*": ?0`)
	for line := range strings.Lines(log) {
		if !strings.HasSuffix(gjson.Get(line, "payload.type").Str, "_call_output") {
			continue
		}
		output := gjson.Get(line, "payload.output").String()
		if stopped.MatchString(output) && !succeeded.MatchString(output) {
			return sandboxRefusal
		}
	}
	return ""
}
