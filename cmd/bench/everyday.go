//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// everyday times the commands that read a whole install beside check, which does too.
func (b bench) everyday() error {
	project, err := b.installed(1000)
	if err != nil {
		return err
	}
	ours := func(args ...string) contender {
		return contender{name: "`" + args[0] + "`", dir: project, args: append([]string{b.program}, args...)}
	}
	extra := []byte("---\nname: extra\ndescription: One more.\n---\nDo one more job.\n")
	if err := os.WriteFile(filepath.Join(project, "extra.md"), extra, 0o644); err != nil {
		return err
	}
	if err := b.trustOnCodex(project); err != nil {
		return err
	}
	add := ours("add", "extra.md")
	add.afterwards = []string{b.program, "remove", "extra.md"}
	return errors.Join(
		b.race("`status`, 1000 agents", ours("status"), ours("list"), ours("check")),
		b.race("`add` of one agent to 1000", add, ours("check")),
	)
}

// trustOnCodex marks the project as trusted, since status would otherwise report a problem and fail.
func (b bench) trustOnCodex(project string) error {
	dir := filepath.Join(b.root, "home", ".codex")
	config := fmt.Sprintf("[projects.%q]\ntrust_level = 'trusted'\n", project)
	return errors.Join(os.MkdirAll(dir, 0o755), os.WriteFile(filepath.Join(dir, "config.toml"), []byte(config), 0o644))
}
