package cli

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

func TestWhatStatusSaysOfTheSaver(t *testing.T) {
	t.Parallel()
	spent := claudeQuota(80, time.Hour)
	rows(t, map[string]func(*scratch){
		"what it needs, and what it cannot reach": func(s *scratch) {
			s.handWritten("codex", "pinned", "high", "")
			s.gsdCoreOn("codex", "", "gsd-planner")
			s.write("home/.claude/.keep", "")
			s.write("home/.copilot/.keep", "")
			s.says(0, "config set effort.saver.from 80", "does nothing until live is on")
			s.says(2, "status", "saver is on: from 80%", "cannot reach pinned on Codex", "cannot reach Copilot CLI",
				"cannot reach gsd-planner on Codex",
				"gsd-install live on --host claude")
			s.run("live on --host claude")
			s.says(0, "status --host claude --json", `"from": 80`)
			s.says(0, "list --host claude", "lowers subagents to low")
		},
		"when a broken file stops it": func(s *scratch) {
			s.run("live on --host claude", "config set effort.saver.from 80")
			for file, reason := range map[string]string{
				projectConfig: "a config file is broken", "home/.claude/gsd-install.lock.json": "a manifest is damaged",
			} {
				s.write(file, `{"effort":`)
				if answer := s.askClaude(explore, spent); answer.Exists() {
					s.t.Error(answer.Raw)
				}
				s.says(2, "status --host claude", "cannot reach Claude Code, because live does nothing while "+reason)
				must(0, os.Remove(s.path(file)))
			}
		},
		"what minimal comes to": func(s *scratch) {
			s.run("live on --host claude", "config set effort.saver.from 80", "config set effort.saver.ceiling minimal")
			if answer := s.askClaude(explore, spent); answer.Get("effort").Str != "low" {
				s.t.Error(answer.Raw)
			}
			s.says(0, "status --host claude", "to minimal (or to low")
		},
		"a reading until its window resets": func(s *scratch) {
			const log = codexLogs + "01/01/rollout-0.jsonl"
			readings := func() gjson.Result {
				return gjson.Get(s.expect(0, "status", "--json").stdout, "saver.readings")
			}
			s.write(log, codexReading("codex", 86, time.Hour))
			s.says(0, "status", "Codex last logged that 86% of your quota is used, until ")
			left := time.Until(readings().Get("0.resets_at").Time())
			if got := readings().Get("#.[host,percent_used]").Raw; got != `[["codex",86]]` || left <= 0 || left > time.Hour {
				s.t.Error(readings().Raw)
			}
			s.write(log, strings.Replace(codexReading("codex", 86, time.Hour), `"resets_at":`, `"resets_at":1,"was":`, 1))
			if got := readings().Raw; got != "[]" {
				s.t.Error(got)
			}
		},
	})
}
