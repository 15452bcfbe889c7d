package opencode

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/logs"
	"gsd-install/resolver"
)

// messagesQuery selects the assistant's messages, and any message that is too large or is not valid JSON so that it can
// be counted as unread. It leaves out the user's messages, which can contain a whole diff. octet_length does not load
// its argument, and CASE stops at the first branch that applies.
const messagesQuery = `
	SELECT json_object('id', m.id, 'session', m.session_id, 'parent', s.parent_id, 'since', s.time_created,
		'data', CASE WHEN octet_length(m.data) > ?1 THEN NULL WHEN json_valid(m.data) THEN json(m.data) END)
	FROM message m LEFT JOIN session s ON s.id = m.session_id
	WHERE CASE WHEN octet_length(m.data) > ?1 THEN 1
		WHEN json_valid(m.data) THEN m.data ->> 'role' = 'assistant' ELSE 1 END`

func (f Flavor) logFormat() logs.Format {
	return logs.Format{
		Folders:       []string{"."},
		HasAskedLevel: true,
		// Each release channel has a database of its own.
		IsLog: func(name string) bool { return strings.HasPrefix(name, f.Name) && strings.HasSuffix(name, ".db") },
		Database: &logs.Database{
			Folder: f.Name, Variable: f.variable("DB"), EarlierStore: "storage/message",
			Query: messagesQuery, Read: readMessage,
		},
	}
}

// readMessage records the request behind one row of messagesQuery. It returns false if the row lacks a required field.
func readMessage(file logs.File, row gjson.Result) bool {
	data := row.Get("data")
	tokens, ok := logs.TokenKeys{Input: "input", Output: "output", Reasoning: "reasoning"}.Read(data.Get("tokens"))
	tokens.Output += tokens.Reasoning // OpenCode's output count excludes the reasoning
	tokens.CacheRead = max(data.Get("tokens.cache.read").Int(), 0)
	tokens.CacheWrite = max(data.Get("tokens.cache.write").Int(), 0)
	created := data.Get("time.created").Int()
	if !ok || created == 0 {
		return false
	}
	if tokens == (logs.Tokens{}) {
		return true // the request failed, or is still running
	}
	record := logs.Record{
		ID:        row.Get("id").Str,
		Timestamp: time.UnixMilli(created).UTC().Format(time.RFC3339Nano),
		Context:   contextOf(row, data),
		Tokens:    tokens,
		Billing:   logs.Billing{Logged: data.Get("cost").Num},
		// A forked session copies each message under a new ID but keeps its time, so a copy is older than its session.
		Fingerprint: fmt.Sprint(created, tokens),
		IsCopy:      created < row.Get("since").Int(),
	}
	if record.IsCopy {
		record.ID = record.Fingerprint
	}
	return file.Add(record)
}

func contextOf(row, data gjson.Result) logs.Context {
	context := logs.Context{
		Agent:    cmp.Or(data.Get("agent").Str, data.Get("mode").Str, "(unknown)"),
		Model:    resolver.Model(data.Get("modelID").Str),
		Provider: data.Get("providerID").Str,
		Dir:      data.Get("path.cwd").Str,
		Spawn:    row.Get("session").Str,
	}
	if row.Get("parent").Str == "" {
		context.Agent = logs.Main
	}
	if variant := data.Get("variant").Str; variant != "default" {
		context.Effort = resolver.Effort(variant)
	}
	return context
}
