package codex

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/host"
	"gsd-install/hosts/logs"
)

const refusal = "its sandbox refused it a tool; allow that after --, as with --sandbox workspace-write"

// readReport looks for refused tools itself, since a run that had one still exits 0.
func readReport(stdout string) (report host.Report) {
	hasEnded := false
	for line := range strings.Lines(stdout) {
		event := gjson.Parse(line)
		kind, status := event.Get("item.type").Str, event.Get("item.status").Str
		switch name := event.Get("type").Str; {
		case name == "thread.started":
			report.Session = event.Get("thread_id").Str
		case name == "turn.completed":
			tokens, _ := tokenKeys().Read(event.Get("usage")) // the logs are asked first
			report.Tokens.Add(logs.WithoutCache(tokens))
			hasEnded = true
		case name == "turn.failed":
			report.Fault = "it ended with an error: " + event.Get("error.message").Str
		case kind == "agent_message":
			report.Answer = event.Get("item.text").Str
		case status == "declined" || kind == "file_change" && status == "failed":
			report.Fault = refusal
		}
	}
	if !hasEnded {
		report.Fault = cmp.Or(report.Fault, "it printed no result")
	}
	return report
}

// refusalInLog finds a command that the sandbox stopped, for which exec prints no event.
func refusalInLog(log string) string {
	stopped := regexp.MustCompile(`: (Read-only file system|Operation not permitted)|rejected by user approval settings`)
	succeeded := regexp.MustCompile(`exited with code 0|Exit code: 0|"exit_code\\*": ?0`)
	for line := range strings.Lines(log) {
		if !strings.HasSuffix(gjson.Get(line, "payload.type").Str, "_call_output") {
			continue
		}
		output := gjson.Get(line, "payload.output").String()
		if stopped.MatchString(output) && !succeeded.MatchString(output) {
			return refusal
		}
	}
	return ""
}
