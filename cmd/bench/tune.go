//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// tune runs on a host that answers at once, so that all the time is tune's own. The two runs differ by ten trials.
func (b bench) tune() error {
	project := filepath.Join(b.root, "tuned")
	files := map[string]string{
		"host":                    "#!/bin/sh\necho '{\"result\": \"done\", \"total_cost_usd\": 0.01}'\n",
		"tasks.yaml":              "tasks: [{name: task, prompt: Work., check: grep -q done}]\n",
		".claude/agents/scout.md": "---\nname: scout\ndescription: Looks.\neffort: low\n---\nLook.\n",
	}
	for i := range 1000 {
		files[fmt.Sprintf("%d/%d.txt", i%50, i)] = strings.Repeat(fmt.Sprintln("A line of the file", i), 400)
	}
	for name, content := range files {
		path := filepath.Join(project, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
			return err
		}
	}
	const commit = "git init -q && git add . && git -c user.name=bench -c user.email= commit -qm start"
	if _, err := b.measure(contender{dir: project, args: []string{"/bin/sh", "-c", commit}}); err != nil {
		return err
	}
	trials := func(name, count string) contender {
		args := strings.Fields("tune scout --tasks tasks.yaml --max-cost 1 --yes --bin claude=./host --repeat " + count)
		return contender{name: name, dir: project, args: append([]string{b.program}, args...)}
	}
	return b.race("`tune`, 11 trials in 1000 files", trials("", "11"), trials("itself, 1 trial", "1"))
}
