package copilot

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/logs"
	"gsd-install/resolver"
)

const (
	// costPath is where a record has what GitHub charged for it, in billionths of an AI credit.
	costPath = "copilotUsage.totalNanoAiu"
	// nanoUnitsPerDollar follows from a credit's price of one cent.
	nanoUnitsPerDollar = 1e11
)

func logFormat() logs.Format {
	return logs.Format{
		Folders: []string{"session-state"},
		IsLog:   func(name string) bool { return name == "events.jsonl" },
		Open: func(file logs.File) logs.LineReader {
			return &logReader{file: file, agents: map[string]string{"": logs.Main}}
		},
	}
}

// A logReader implements logs.LineReader for the log of one session, which includes its subagents.
type logReader struct {
	file     logs.File
	dir      string
	agents   map[string]string // agent names by agent ID
	sawReply bool
	// sinceShutdown covers the lines since the last shutdown event.
	sinceShutdown activity
	// lastTotals has the totals of the last shutdown event, by model.
	lastTotals map[string]total
}

func (r *logReader) SawReply() bool { return r.sawReply }

func (r *logReader) Wants(kind string, _ []byte) bool {
	if kind == "assistant.message" {
		r.sawReply = true
		r.sinceShutdown.replies++
	}
	return kind == "session.start" || kind == "subagent.started" || kind == "session.usage_record" ||
		kind == "session.shutdown"
}

func (r *logReader) Read(kind string, line gjson.Result) bool {
	agentID := line.Get("agentId").Str
	switch kind {
	case "session.start":
		r.dir = line.Get("data.context.cwd").Str
	case "subagent.started":
		if agentID != "" {
			r.agents[agentID] = line.Get("data.agentName").Str
		}
	case "session.shutdown":
		return r.readShutdown(line)
	case "session.usage_record":
		r.sinceShutdown.hasRecords = true
		usage := line.Get("data.usage")
		context := logs.Context{
			Agent:  cmp.Or(r.agents[agentID], "(unknown)"),
			Model:  resolver.Model(usage.Get("model").Str),
			Effort: resolver.Effort(usage.Get("reasoningEffort").Str),
			Dir:    r.dir,
			Spawn:  filepath.Base(filepath.Dir(r.file.Path)) + agentID,
		}
		tokens, ok := tokenKeys().Read(usage)
		if !ok {
			return false
		}
		nanoUnits := cmp.Or(usage.Get(costPath).Num, line.Get("data."+costPath).Num)
		// The ID includes the counts, because a gateway may give many replies the same ID.
		id := fmt.Sprint(cmp.Or(usage.Get("apiCallId").Str, line.Get("id").Str), tokens)
		return r.file.Add(logs.Record{
			ID: id, Timestamp: line.Get("timestamp").Str, Context: context, Tokens: logs.WithoutCache(tokens),
			Billing: logs.Billing{Logged: nanoUnits / nanoUnitsPerDollar},
		})
	}
	return true
}

func tokenKeys() logs.TokenKeys {
	return logs.TokenKeys{
		Input:      "inputTokens",
		CacheRead:  "cacheReadTokens",
		CacheWrite: "cacheWriteTokens",
		Output:     "outputTokens",
		Reasoning:  "reasoningTokens",
	}
}
