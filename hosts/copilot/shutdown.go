package copilot

import (
	"fmt"
	"path/filepath"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/logs"
	"gsd-install/resolver"
)

// Older logs have no record of a request, only the sums that each shutdown gives for each model.

type sitting struct {
	replies    int64
	hasRecords bool
}

type total struct {
	requests int64
	logs.Tokens
}

func (t total) less(earlier total) total {
	return total{t.requests - earlier.requests, logs.Tokens{
		Input:      t.Input - earlier.Input,
		CacheRead:  t.CacheRead - earlier.CacheRead,
		CacheWrite: t.CacheWrite - earlier.CacheWrite,
		Output:     t.Output - earlier.Output,
		Reasoning:  max(t.Reasoning-earlier.Reasoning, 0),
	}}
}

func (r *logReader) readShutdown(line gjson.Result) bool {
	totals, isRead := map[string]total{}, true
	for model, metrics := range line.Get("data.modelMetrics").ForEach {
		tokens, ok := tokenKeys().Read(metrics.Get("usage"))
		totals[model.Str] = total{metrics.Get("requests.count").Int(), tokens}
		isRead = isRead && ok
	}
	if !r.carriesOn(totals) {
		clear(r.totals)
	}
	session, timestamp := filepath.Base(filepath.Dir(r.file.Path)), line.Get("timestamp").Str
	for model, sum := range totals {
		if sum = sum.less(r.totals[model]); r.sitting.hasRecords || sum.Tokens == (logs.Tokens{}) {
			continue
		}
		isRead = isRead && r.file.Add(logs.Record{
			ID:        fmt.Sprint(session, timestamp, model, sum),
			Timestamp: timestamp,
			Context:   logs.Context{Agent: "(session)", Model: resolver.Model(model), Dir: r.dir, Spawn: session},
			Tokens:    logs.WithoutCache(sum.Tokens),
			Billing:   logs.Billing{Requests: int32(sum.requests), Prompt: 1}, // a sum is no long prompt
		})
	}
	r.totals = totals
	r.sitting = sitting{}
	return isRead
}

// carriesOn says that the totals include those of the last shutdown. Some versions start again at each resume, which
// shows in a count that falls, or in requests that this sitting's replies account for.
func (r *logReader) carriesOn(totals map[string]total) bool {
	var all, earlier int64
	for model, before := range r.totals {
		more := totals[model].less(before)
		if min(more.requests, more.Input, more.CacheRead, more.CacheWrite, more.Output) < 0 {
			return false
		}
		earlier += before.requests
	}
	for _, sum := range totals {
		all += sum.requests
	}
	return r.sitting.replies == 0 || 2*(all-r.sitting.replies) >= earlier
}
