//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// templatesDir is where rulesync looks, so that both tools read the same files.
const templatesDir = ".rulesync/subagents"

// project makes a project whose agents have the prompts of gsd-core's 35, in rotation.
func (b bench) project(owner string, agents int) (string, error) {
	prompts, err := b.prompts()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(b.root, fmt.Sprintf("%s-%d", owner, agents))
	files := map[string][]string{
		".planning/config.json": {`{"effort": {"routing_tier_defaults": {"standard": "medium"}}}`},
	}
	for i := range agents {
		header := fmt.Sprintf(
			"---\nname: agent-%d\ndescription: Does job number %[1]d, when that job comes up.\n"+
				"targets: ['*']\ntools: Read, Grep, Bash\n---\n",
			i,
		)
		files[fmt.Sprintf("%s/agent-%d.md", templatesDir, i)] = []string{header, prompts[i%len(prompts)]}
	}
	for name, parts := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return "", err
		}
		if err := os.WriteFile(path, []byte(strings.Join(parts, "")), 0o644); err != nil {
			return "", err
		}
	}
	return dir, nil
}

func (b bench) prompts() ([]string, error) {
	installer, err := filepath.EvalSymlinks(b.tool("gsd-core"))
	if err != nil {
		return nil, err
	}
	paths, _ := filepath.Glob(filepath.Join(installer, "..", "..", "agents", "*.md")) // the count is checked below
	var prompts []string
	for _, path := range slices.DeleteFunc(paths, func(p string) bool { return strings.HasSuffix(p, ".compact.md") }) {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		_, prompt, _ := strings.Cut(string(text), "\n---\n")
		prompts = append(prompts, prompt)
	}
	if len(prompts) != 35 {
		return nil, fmt.Errorf("found %d of gsd-core's 35 agents near %s", len(prompts), installer)
	}
	return prompts, nil
}

// checkOutput keeps a tool from winning by doing less.
func checkOutput(project string, agents int) error {
	for _, pattern := range []string{".claude/agents/*.md", ".codex/agents/*.toml"} {
		if files, _ := filepath.Glob(filepath.Join(project, pattern)); len(files) != agents {
			return fmt.Errorf("%s: %d files fit %s, not %d", project, len(files), pattern, agents)
		}
	}
	return nil
}
