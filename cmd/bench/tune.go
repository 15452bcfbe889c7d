//go:build linux

package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// standIn acts as Claude Code in a trial or a rehearsal. The prompt is how long the model takes.
func standIn(plugin string) error {
	script, err := os.ReadFile(filepath.Join(plugin, "hooks", "register.js"))
	if err != nil {
		return err
	}
	_, data, _ := strings.Cut(string(script), "const trial = ")
	trial := gjson.Parse(data)
	if recorder := os.Getenv("ANTHROPIC_BASE_URL"); recorder != "" {
		body := fmt.Sprintf(`{"model":"claude-opus-5-6","output_config":{"effort":%s},"messages":[{"content":%s}]}`,
			trial.Get("call.effort").Raw, trial.Get("call.prompt").Raw)
		response, err := http.Post(recorder+"/v1/messages", "application/json", strings.NewReader(body))
		if err != nil {
			return err
		}
		return response.Body.Close()
	}
	wait, err := time.ParseDuration(trial.Get("call.prompt").Str)
	if err != nil {
		return err
	}
	time.Sleep(wait)
	fmt.Println(`{"total_cost_usd": 0.01}`)
	return os.WriteFile(trial.Get("account").Str, []byte(`{"answer": "done", "ending": "answer"}`), 0o600)
}

// tunedProject makes a repository of 1,000 files and 1,000 commits.
func (b bench) tunedProject() (string, error) {
	project := filepath.Join(b.root, "tuned")
	var history strings.Builder
	for i := range 1000 {
		content := strings.Repeat(fmt.Sprintln("A line of the file", i), 400)
		fmt.Fprintf(&history, "commit refs/heads/main\ncommitter bench <> %d +0000\ndata 0\n", i+1)
		fmt.Fprintf(&history, "M 644 inline %d/%d.txt\ndata %d\n%s\n", i%50, i, len(content), content)
	}
	err := writeFiles("", map[string]string{
		filepath.Join(project, "history"):                 history.String(),
		filepath.Join(project, "0s.yaml"):                 "tasks: [{name: task, prompt: 0s, check: grep -q done}]\n",
		filepath.Join(project, "5s.yaml"):                 "tasks: [{name: task, prompt: 5s, check: grep -q done}]\n",
		filepath.Join(project, ".claude/agents/scout.md"): "---\nname: scout\ndescription: d\neffort: medium\n---\nLook.\n",
	})
	if err != nil {
		return "", err
	}
	const commit = "git init -q -b main && git fast-import --quiet <history && git reset -q --hard"
	_, err = b.measure(contender{dir: project, args: []string{"/bin/sh", "-c", commit}})
	return project, err
}

// tune first runs on a host that answers at once, so that all the time is tune's own. Those two runs differ by ten
// trials.
func (b bench) tune() error {
	project, err := b.tunedProject()
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// Each run has a state folder of its own, or it would go on from the last one's trials.
	const line = `XDG_STATE_HOME=$(mktemp -d -p "$1") exec "$2" tune scout --max-cost 1 --yes --bin claude="$3" `
	trials := func(name, flags string) contender {
		return contender{
			name: name,
			dir:  project,
			args: []string{"/bin/sh", "-c", line + flags, "sh", b.root, b.program, self},
		}
	}
	err = b.race("`tune`, 12 trials in 1000 files and commits",
		trials("", "--tasks 0s.yaml --repeat 6"), trials("itself, 2 trials", "--tasks 0s.yaml --repeat 1"))
	if err != nil {
		return err
	}
	if err := b.replay(project); err != nil {
		return err
	}
	b.rounds = 1
	return b.race("`tune --jobs 4`, 8 trials of 5 s",
		trials("", "--tasks 5s.yaml --repeat 4 --jobs 4"), trials("one job", "--tasks 5s.yaml --repeat 4"))
}
