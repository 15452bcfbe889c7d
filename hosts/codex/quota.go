package codex

import (
	"bytes"
	"io"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/host"
)

// A reading is what one reply said of the quota. A reply to an API key has no windows.
type reading struct {
	quota host.Quota
	taken time.Time
}

// readQuota returns the newest reading in the logs. Codex logs a reply's reading only after its tools have run, so at a
// first spawn, or at one after a pause, another session's log may know better than the session's own.
func readQuota(s host.Surroundings, question host.Question, now time.Time) host.Quota {
	const freshFor, mostLogs = 5 * time.Minute, 8
	newest := lastReading(s, question.SessionLog)
	hasNoQuota := !newest.taken.IsZero() && len(newest.quota) == 0
	if hasNoQuota || now.Sub(newest.taken) < freshFor {
		return newest.quota
	}
	provider := providerOf(s, question.SessionLog)
	looked := 0
	for path := range newestLogs(s, filepath.Join(s.GlobalDir, "sessions"), 3) {
		other := lastReading(s, path)
		if len(other.quota) > 0 && other.taken.After(newest.taken) && (provider == "" || providerOf(s, path) == provider) {
			newest = other
		}
		if looked++; looked == mostLogs || now.Sub(newest.taken) < freshFor {
			break
		}
	}
	return newest.quota
}

// newestLogs yields the logs that are depth folders below dir, the latest to start first. The folders are named for the
// year, the month and the day, so only the last few need to be listed.
func newestLogs(s host.Surroundings, dir string, depth int) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, name := range slices.Backward(s.ReadDirNames(dir)) {
			path := filepath.Join(dir, name)
			if depth == 0 {
				if strings.HasPrefix(name, "rollout-") && strings.HasSuffix(name, ".jsonl") && !yield(path) {
					return
				}
				continue
			}
			for log := range newestLogs(s, path, depth-1) {
				if !yield(log) {
					return
				}
			}
		}
	}
}

// providerOf returns the provider that a log names at its start, or "". Another provider's quota is another account's.
func providerOf(s host.Surroundings, path string) string {
	const headBytes = 8 << 10
	log, err := s.Open(path)
	if err != nil {
		return ""
	}
	defer log.Close()
	head, _ := io.ReadAll(io.LimitReader(log, headBytes)) // what cannot be read names no provider
	return gjson.GetBytes(head, "payload.model_provider").Str
}

// lastReading returns the last reading in a log, or the zero value. It reads only the end, unless a large output of a
// tool comes after the reading.
func lastReading(s host.Surroundings, path string) reading {
	log, err := s.Open(path)
	if err != nil {
		return reading{}
	}
	defer log.Close()
	size, _ := log.Seek(0, io.SeekEnd) // if this fails, the log counts as empty
	for _, tailBytes := range []int64{16 << 10, 256 << 10, 8 << 20} {
		tail := make([]byte, min(size, tailBytes))
		if _, err := log.Seek(-int64(len(tail)), io.SeekEnd); err != nil {
			break
		}
		_, _ = io.ReadFull(log, tail) // a line that is cut short is passed over
		if found := lastReadingIn(tail); !found.taken.IsZero() || size <= tailBytes {
			return found
		}
	}
	return reading{}
}

// lastReadingIn returns the last reading in some lines of a log. It prefers one that has windows. It passes over those
// of a limit that holds for only one model, which say nothing of the plan's.
func lastReadingIn(lines []byte) (last reading) {
	const headBytes = 200
	for _, line := range slices.Backward(bytes.Split(lines, []byte("\n"))) {
		if !bytes.Contains(line[:min(len(line), headBytes)], []byte(`"token_count"`)) || !gjson.ValidBytes(line) {
			continue
		}
		event := gjson.ParseBytes(line)
		limits := event.Get("payload.rate_limits")
		if id := limits.Get("limit_id").Str; event.Get("payload.type").Str != "token_count" || id != "" && id != "codex" {
			continue
		}
		last.taken = event.Get("timestamp").Time()
		for _, window := range []gjson.Result{limits.Get("primary"), limits.Get("secondary")} {
			if used := window.Get("used_percent"); used.Type == gjson.Number {
				resetsAt := time.Unix(window.Get("resets_at").Int(), 0)
				last.quota = append(last.quota, host.Window{PercentUsed: used.Num, ResetsAt: resetsAt})
			}
		}
		if len(last.quota) > 0 {
			break
		}
	}
	return last
}
