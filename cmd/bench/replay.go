//go:build linux

package main

import (
	"fmt"
	"path/filepath"
	"time"
)

const spawnLog = `{"type":"user","message":{"content":"Look."},"brief":"asked","cwd":%q,"timestamp":%q}
{"type":"assistant","message":{"content":[{"type":"tool_use","id":"t","name":"Read",` +
	`"input":{"file_path":"%d/%d.txt"}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t"}]}}
`

// replay adds 500 spawns in a repository to 300 MB of logs. Each of the logs is the session of some of them, so that
// all have to be searched for edits.
func (b bench) replay(project string) error {
	home, sessions, err := b.writeLogs("replayed-logs", 300*megabyte)
	if err != nil {
		return err
	}
	files := map[string]string{}
	for i := range 500 {
		session := sessions[i%len(sessions)]
		stem := fmt.Sprintf("%s/subagents/agent-%d", session[:len(session)-len(filepath.Ext(session))], i)
		files[stem+".meta.json"] = `{"agentType":"Explore","finished":true}`
		files[stem+".jsonl"] = fmt.Sprintf(spawnLog, project, time.Now().Add(time.Minute).Format(time.RFC3339), i%50, i)
	}
	if err := writeFiles("", files); err != nil {
		return err
	}
	return b.race("`tune --dry-run`, 300 MB and 500 spawns",
		contender{dir: project, home: home, args: []string{b.program, "tune", "Explore", "--dry-run"}},
		contender{name: "`usage`", dir: project, home: home, args: []string{b.program, "usage", "--json"}})
}
