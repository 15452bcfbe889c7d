//go:build linux

// Command bench times whole processes of gsd-install, in turn with its peers and
// with cp -r, and prints a markdown table. `.ci/bench` installs what it needs.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A bench is the programs under comparison, and a scratch folder.
type bench struct {
	program, tools, root string
	rounds               int
}

func main() {
	var b bench
	flag.StringVar(&b.program, "program", "", "the gsd-install to time")
	flag.StringVar(&b.tools, "tools", "", "the folder that has node, rulesync, gsd-tools and the hosts")
	flag.IntVar(&b.rounds, "rounds", 11, "runs of each command; the median is reported")
	flag.Parse()
	if err := b.run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b bench) run() (err error) {
	if !filepath.IsAbs(b.program) || !filepath.IsAbs(b.tools) || b.rounds < 1 {
		return errors.New("-program and -tools take absolute paths, and -rounds at least 1")
	}
	if b.root, err = os.MkdirTemp("", "gsd-bench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.root)) }()
	fmt.Println("| Work | gsd-install | Beside | Its time | Ratio of the two |\n|---|---|---|---|---|")
	for _, compare := range []func() error{
		func() error { return b.installs(35) }, func() error { return b.installs(1000) }, b.query, b.scaling, b.verify,
	} {
		if err := compare(); err != nil {
			return err
		}
	}
	return nil
}

func (b bench) tool(name string) string { return filepath.Join(b.tools, name) }

func (b bench) install(project string) contender {
	return contender{
		name: "gsd-install", dir: project, writes: []string{".claude", ".codex"},
		args: []string{b.program, "install", "--local", "--templates", templatesDir},
	}
}

func (b bench) installs(agents int) error {
	ours, err := b.project("ours", agents)
	if err != nil {
		return err
	}
	theirs, err := b.project("theirs", agents)
	if err != nil {
		return err
	}
	rulesync := b.install(theirs)
	rulesync.name = "rulesync"
	rulesync.args = []string{b.tool("node"), b.tool("rulesync"), "generate", "--targets", "claudecode,codexcli", "--features", "subagents"}
	copier := b.install(filepath.Join(b.root, "copy"))
	copier.name, copier.args = "`cp -r`", []string{"/bin/cp", "-r", filepath.Join(ours, ".claude"), filepath.Join(ours, ".codex"), "."}
	err = b.race(fmt.Sprintf("Fresh install, %d agents", agents), b.install(ours), rulesync, copier)
	if err = errors.Join(err, checkOutput(ours, agents), checkOutput(theirs, agents)); err != nil {
		return err
	}
	return b.race(fmt.Sprintf("`check`, %d agents", agents),
		contender{dir: ours, args: []string{b.program, "check"}},
		contender{name: "rulesync `--check`", dir: theirs, args: append(rulesync.args, "--check")})
}

func (b bench) query() error {
	project := filepath.Join(b.root, "ours-35")
	return b.race("`resolve-execution`",
		contender{dir: project, args: []string{b.program, "resolve-execution", "gsd-planner"}},
		contender{name: "gsd-core", dir: project, args: []string{b.tool("node"), b.tool("gsd-tools"), "resolve-execution", "gsd-planner"}})
}

func (b bench) scaling() error {
	large, err := b.project("ours", 10_000)
	if err != nil {
		return err
	}
	small := b.install(filepath.Join(b.root, "ours-1000"))
	small.name = "itself, 1000 agents"
	return errors.Join(b.race("Fresh install, 10000 agents", b.install(large), small), checkOutput(large, 10_000))
}

func (b bench) verify() error {
	verify := []string{b.program, "verify", "--global", "--bin", "claude=" + b.tool("claude"), "--bin", "codex=" + b.tool("codex")}
	if _, err := b.measure(contender{dir: b.root, args: []string{b.program, "install", "--global"}}); err != nil {
		return err
	}
	return b.race("`verify`, 9 agents", contender{dir: b.root, args: verify},
		contender{name: "itself, 1 agent", dir: b.root, args: append(verify, "gsd-planner")})
}

func (b bench) race(work string, contenders ...contender) error {
	results, err := b.medians(contenders)
	if err != nil {
		return err
	}
	ours := results[0]
	for i, theirs := range results[1:] {
		ratio := fmt.Sprintf("%.1fx faster", float64(theirs.time)/float64(ours.time))
		if ours.time > theirs.time {
			ratio = fmt.Sprintf("%.2fx the time", float64(ours.time)/float64(theirs.time))
		}
		fmt.Println("| " + strings.Join([]string{work, ours.String(), contenders[i+1].name, theirs.String(), ratio}, " | ") + " |")
	}
	return nil
}

func (r result) String() string {
	return fmt.Sprintf("%.1f ms, %d MiB", float64(r.time)/float64(time.Millisecond), r.peakKiB>>10)
}
