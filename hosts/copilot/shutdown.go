package copilot

import (
	"fmt"
	"path/filepath"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/logs"
	"gsd-install/resolver"
)

// Older versions of Copilot CLI do not log each request. They only log a total for each model when a session shuts
// down, and this file turns those totals into records.

// An activity is what the log shows between two shutdowns.
type activity struct {
	replies int64
	// hasRecords reports whether requests were logged one by one, in which case the totals are not needed.
	hasRecords bool
}

// A total is the usage of one model in a shutdown event.
type total struct {
	requests  int64
	nanoUnits float64
	logs.Tokens
}

func (t total) minus(earlier total) total {
	return total{t.requests - earlier.requests, t.nanoUnits - earlier.nanoUnits, logs.Tokens{
		Input:      t.Input - earlier.Input,
		CacheRead:  t.CacheRead - earlier.CacheRead,
		CacheWrite: t.CacheWrite - earlier.CacheWrite,
		Output:     t.Output - earlier.Output,
		Reasoning:  max(t.Reasoning-earlier.Reasoning, 0),
	}}
}

// readShutdown adds one record for each model, with its usage since the last shutdown. It returns false if the line
// lacks a required field.
func (r *logReader) readShutdown(line gjson.Result) bool {
	totals := map[string]total{}
	isValid := true
	for model, metrics := range line.Get("data.modelMetrics").ForEach {
		tokens, ok := tokenKeys().Read(metrics.Get("usage"))
		totals[model.Str] = total{metrics.Get("requests.count").Int(), metrics.Get("totalNanoAiu").Num, tokens}
		isValid = isValid && ok
	}
	if !r.isCumulative(totals) {
		clear(r.lastTotals)
	}
	if isValid && !r.sinceShutdown.hasRecords {
		isValid = r.addTotals(totals, line.Get("timestamp").Str)
	}
	r.lastTotals = totals
	r.sinceShutdown = activity{}
	return isValid
}

// addTotals records how much each total has grown since the last shutdown. It returns false if a record is rejected.
func (r *logReader) addTotals(totals map[string]total, timestamp string) bool {
	session := filepath.Base(filepath.Dir(r.file.Path))
	for model, sum := range totals {
		growth := sum.minus(r.lastTotals[model])
		if growth.Tokens == (logs.Tokens{}) {
			continue
		}
		record := logs.Record{
			ID:        fmt.Sprint(session, timestamp, model, growth),
			Timestamp: timestamp,
			Context:   logs.Context{Agent: "(session)", Model: resolver.Model(model), Dir: r.dir, Spawn: session},
			Tokens:    logs.WithoutCache(growth.Tokens),
			// A Prompt of 1 keeps the sum of many requests from being priced as one long prompt.
			Billing: logs.Billing{Requests: int32(growth.requests), Prompt: 1, Logged: growth.nanoUnits / nanoUnitsPerDollar},
		}
		if !r.file.Add(record) {
			return false
		}
	}
	return true
}

// isCumulative reports whether the totals include those of the last shutdown. Some versions restart their counts each
// time a session is resumed. That shows as a count that has fallen, or as a number of requests that the replies since
// the last shutdown mostly explain.
func (r *logReader) isCumulative(totals map[string]total) bool {
	var requests, earlierRequests int64
	for model, before := range r.lastTotals {
		growth := totals[model].minus(before)
		if min(growth.requests, growth.Input, growth.CacheRead, growth.CacheWrite, growth.Output) < 0 {
			return false
		}
		earlierRequests += before.requests
	}
	for _, sum := range totals {
		requests += sum.requests
	}
	if r.sinceShutdown.replies == 0 {
		return true
	}
	// This is near earlierRequests if the totals are cumulative, and near 0 if they are not.
	unexplained := requests - r.sinceShutdown.replies
	return 2*unexplained >= earlierRequests
}
