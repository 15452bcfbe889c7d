//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// providers times the hook where Codex has a list of models to read, and usage over many projects and many agents.
func (b bench) providers() error {
	return errors.Join(b.hookWithList(), b.hookWithSaver(), b.usageWithAgents())
}

func (b bench) hookWithList() error {
	home := filepath.Join(b.root, "listed")
	config := `{"effort": {"agent_overrides": {"explorer": "low"}}}`
	if err := writeFiles(home, map[string]string{".gsd/defaults.json": config, ".codex/config.toml": ""}); err != nil {
		return err
	}
	list, err := b.command(contender{dir: home, home: home, args: []string{b.tool("codex"), "debug", "models"}}).Output()
	if err != nil {
		return err
	}
	if err := writeFiles(home, map[string]string{".codex/models_cache.json": string(list)}); err != nil {
		return err
	}
	hook := contender{
		dir: home, home: home, args: []string{b.program, "hook", "codex"},
		input: `{"tool_name": "spawn_agent", "model": "gpt-5.5", "tool_input": {"agent_type": "explorer"}}`,
	}
	if answer, err := b.command(hook).Output(); err != nil || !strings.Contains(string(answer), "low") {
		return errors.Join(err, fmt.Errorf("the hook answered %q", answer))
	}
	quick := b
	quick.rounds *= 9
	return quick.race(
		fmt.Sprintf("live's hook, with a %d KiB list of models", len(list)>>10),
		hook,
		b.asReleased(hook, home),
	)
}

func (b bench) usageWithAgents() error {
	const agents, requests = 3000, 3000
	source, err := b.project("source", agents)
	if err != nil {
		return err
	}
	inHome := func(projects int, args ...string) contender {
		home := filepath.Join(b.root, fmt.Sprint("spread-", projects))
		return contender{dir: home, home: home, args: append([]string{b.program}, args...)}
	}
	for _, projects := range []int{1, 300} {
		install := inHome(projects, "install", "--global", "--claude", "--templates", filepath.Join(source, templatesDir))
		files := map[string]string{}
		for i := range requests {
			project := filepath.Join("work", fmt.Sprint(i%projects))
			files[filepath.Join(project, ".git", "HEAD")] = ""
			files[fmt.Sprintf(".claude/projects/%d/s.jsonl", i%projects)] += fmt.Sprintf(
				`{"type":"assistant","timestamp":"2026-03-10T12:00:00Z","cwd":%q,"attributionAgent":"agent-%d",`+
					`"message":{"id":"m%d","model":"claude-opus-4-8","usage":{"input_tokens":3,"output_tokens":100}}}`+"\n",
				filepath.Join(install.home, project), i/10, i)
		}
		if err := writeFiles(install.home, files); err != nil {
			return err
		}
		if _, err := b.measure(install); err != nil {
			return err
		}
	}
	list, together := inHome(1, "list", "--json"), inHome(1, "usage", "--json")
	list.name = "`list`"
	together.name = "itself, 1 project"
	return b.race("`usage`, 300 projects and 3000 agents", inHome(300, "usage", "--json"), list, together)
}

// writeFiles writes each file at its path below dir.
func writeFiles(dir string, files map[string]string) error {
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(
			os.MkdirAll(filepath.Dir(path), 0o755),
			os.WriteFile(path, []byte(content), 0o644),
		); err != nil {
			return err
		}
	}
	return nil
}
