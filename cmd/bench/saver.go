//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// hookWithSaver times a session's first spawn, at which the saver has to look in other logs for the quota. There are
// 10,000 logs, of 100 days.
func (b bench) hookWithSaver() error {
	const start = `{"type":"session_meta","payload":{"model_provider":"openai"}}
{"type":"turn_context","payload":{"model":"gpt-5.5","effort":"high"}}
`
	reading := fmt.Sprintf(`{"timestamp":%q,"type":"event_msg","payload":{"type":"token_count",`+
		`"rate_limits":{"primary":{"used_percent":90,"resets_at":%d}}}}`+"\n",
		time.Now().Add(-time.Hour).Format(time.RFC3339), time.Now().Add(24*time.Hour).Unix())
	codex := filepath.Join(b.root, "saving-codex")
	files := map[string]string{"own.jsonl": start}
	for i := range 10_000 {
		files[fmt.Sprintf("sessions/%s/rollout-%d.jsonl", time.Now().AddDate(0, 0, -i/100).Format("2006/01/02"), i)] =
			start + reading
	}
	err := errors.Join(writeFiles(codex, files), writeFiles(b.root, map[string]string{
		"saving/.gsd/defaults.json":     `{"effort": {"saver": {"from": 80}}}`,
		"not-saving/.gsd/defaults.json": `{"effort": {"agent_overrides": {"explorer": "low"}}}`,
	}))
	hookIn := func(name, folder string) contender {
		home := filepath.Join(b.root, folder)
		hook := contender{name: name, dir: home, home: home, args: []string{b.program, "hook", "codex"}}
		hook.input = fmt.Sprintf(`{"session_id": "s", "model": "gpt-5.5", "transcript_path": %q, `+
			`"tool_input": {"agent_type": "explorer"}}`, filepath.Join(codex, "own.jsonl"))
		err = errors.Join(err, os.Symlink(codex, filepath.Join(home, ".codex")))
		if answer, _ := b.command(hook).Output(); !strings.Contains(string(answer), `"low"`) { // a failure prints nothing
			err = errors.Join(err, fmt.Errorf("the hook answered %q", answer))
		}
		return hook
	}
	on, off := hookIn("", "saving"), hookIn("the saver off", "not-saving")
	if err != nil {
		return err
	}
	b.rounds *= 9
	return b.race("live's hook with the saver, 10000 logs", on, off)
}
