//go:build linux

// Command bench times whole processes of gsd-install, in turn with its peers, with
// cp -r and with the last release, and prints Markdown tables. `.ci/bench` installs what it needs.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"gsd-install/hosts/host"
)

const (
	lastRelease = "b41635b"
	tableHead   = "| Work | gsd-install | Beside | Its time | Ratio of the two |\n|---|---|---|---|---|\n"
)

// A bench is the programs under comparison, and a scratch folder.
type bench struct {
	program, released, tools, root string
	only                           string
	rounds                         int
	// releaseRows are those beside the last release, which get a table of their own.
	releaseRows *strings.Builder
}

func main() {
	if plugin := host.FlagValue(os.Args, "--plugin-dir"); plugin != "" {
		if err := standIn(plugin); err != nil {
			log.Fatal(err)
		}
		return
	}
	b := bench{releaseRows: &strings.Builder{}}
	flag.StringVar(&b.program, "program", "", "the gsd-install to time")
	flag.StringVar(&b.released, "released", "", "a build of the last release")
	flag.StringVar(&b.only, "only", "",
		"a regular expression for the comparisons to run: install, query, everyday, scaling, usage, providers, verify, tune")
	flag.StringVar(&b.tools, "tools", "", "the folder that has node, rulesync, gsd-tools and the hosts")
	flag.IntVar(&b.rounds, "rounds", 11, "runs of each command; the median is reported")
	flag.Parse()
	if err := b.run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b bench) run() (err error) {
	if !filepath.IsAbs(b.program) || !filepath.IsAbs(b.released) || !filepath.IsAbs(b.tools) || b.rounds < 1 {
		return errors.New("-program, -released and -tools take absolute paths, and -rounds at least 1")
	}
	if b.root, err = os.MkdirTemp("", "gsd-bench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.root)) }()
	fmt.Print(tableHead)
	chosen, err := regexp.Compile(b.only)
	if err != nil {
		return err
	}
	for _, comparison := range []struct {
		name string
		run  func() error
	}{
		{"install", func() error { return errors.Join(b.installs(35), b.installs(1000)) }},
		{"query", b.queries},
		{"everyday", b.everyday},
		{"scaling", b.scaling},
		{"usage", b.usage},
		{"providers", b.providers},
		{"verify", b.verify},
		{"tune", b.tune},
	} {
		if !chosen.MatchString(comparison.name) {
			continue
		}
		if err := comparison.run(); err != nil {
			return err
		}
	}
	fmt.Print("\nBeside the last release:\n\n", tableHead, b.releaseRows)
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
	rulesync.args = []string{
		b.tool("node"),
		b.tool("rulesync"),
		"generate",
		"--targets",
		"claudecode,codexcli",
		"--features",
		"subagents",
	}
	copier := b.install(filepath.Join(b.root, "copy"))
	copier.name = "`cp -r`"
	copier.args = []string{"/bin/cp", "-r", filepath.Join(ours, ".claude"), filepath.Join(ours, ".codex"), "."}
	earlier, err := b.project("released", agents)
	if err != nil {
		return err
	}
	released := b.asReleased(b.install(earlier), earlier)
	err = b.race(fmt.Sprintf("Fresh install, %d agents", agents), b.install(ours), released, rulesync, copier)
	if err = errors.Join(err, checkOutput(ours, agents), checkOutput(theirs, agents)); err != nil {
		return err
	}
	return b.race(fmt.Sprintf("`check`, %d agents", agents),
		contender{dir: ours, args: []string{b.program, "check"}},
		contender{name: lastRelease, dir: earlier, args: []string{b.released, "check"}},
		contender{name: "rulesync `--check`", dir: theirs, args: append(rulesync.args, "--check")})
}

// installed returns a project with an install of so many agents.
func (b bench) installed(agents int) (string, error) {
	project, err := b.project("ours", agents)
	if err == nil {
		_, err = b.measure(b.install(project))
	}
	return project, err
}

func (b bench) queries() error {
	ours, err := b.installed(1000)
	if err != nil {
		return err
	}
	theirs, err := b.project("released", 1000)
	if err == nil {
		_, err = b.measure(b.asReleased(b.install(theirs), theirs))
	}
	if err != nil {
		return err
	}
	empty, err := b.project("empty", 0)
	if err != nil {
		return err
	}
	query := contender{dir: ours, args: []string{b.program, "resolve-execution", "agent-500"}}
	hook := contender{dir: ours, args: []string{b.program, "hook", "claude", `{"agent": "agent-500"}`}}
	withNone := contender{dir: empty, args: query.args}
	quick := b
	quick.rounds *= 9 // these take milliseconds, and so vary more
	return errors.Join(
		b.race(
			"`resolve-execution`",
			withNone,
			contender{
				name: "gsd-core",
				dir:  empty,
				args: append([]string{b.tool("node"), b.tool("gsd-tools")}, query.args[1:]...),
			},
		),
		quick.race("`resolve-execution`", withNone, b.asReleased(withNone, empty)),
		quick.race("`resolve-execution`, 1000 agents", query, b.asReleased(query, theirs)),
		quick.race("live's hook, 1000 agents", hook, b.asReleased(hook, theirs)),
	)
}

// asReleased returns the same command for the last release, in a folder with manifests that it can read.
func (b bench) asReleased(ours contender, dir string) contender {
	ours.name = lastRelease
	ours.dir = dir
	ours.args = append([]string{b.released}, ours.args[1:]...)
	return ours
}

func (b bench) scaling() error {
	small, err := b.installed(1000)
	if err != nil {
		return err
	}
	const itself = "itself, 1000 agents"
	smallInstall, check := b.install(small), []string{b.program, "check"}
	smallInstall.name = itself
	for _, agents := range []int{5000, 10_000} {
		large, err := b.project("ours", agents)
		if err != nil {
			return err
		}
		err = errors.Join(
			b.race(fmt.Sprintf("Fresh install, %d agents", agents), b.install(large), smallInstall),
			checkOutput(large, agents),
			b.race(fmt.Sprintf("`check`, %d agents", agents),
				contender{dir: large, args: check}, contender{name: itself, dir: small, args: check}),
			os.RemoveAll(large),
		)
		if err != nil {
			return err
		}
	}
	return nil
}

func (b bench) verify() error {
	verify := []string{
		b.program,
		"verify",
		"--global",
		"--bin",
		"claude=" + b.tool("claude"),
		"--bin",
		"codex=" + b.tool("codex"),
	}
	if _, err := b.measure(contender{dir: b.root, args: []string{b.program, "install", "--global"}}); err != nil {
		return err
	}
	released := b.asReleased(contender{home: filepath.Join(b.root, "released-home"), args: verify}, b.root)
	install := contender{dir: b.root, home: released.home, args: []string{b.released, "install", "--global"}}
	if _, err := b.measure(install); err != nil {
		return err
	}
	return b.race("`verify`, 9 agents", contender{dir: b.root, args: verify}, released,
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
		if 2*ours.time > theirs.time {
			ratio = fmt.Sprintf("%.2fx the time", float64(ours.time)/float64(theirs.time))
		}
		name := contenders[i+1].name
		row := fmt.Sprintf("| %s | %s | %s | %s | %s |\n", work, ours, name, theirs, ratio)
		if name == lastRelease {
			b.releaseRows.WriteString(row)
		} else {
			fmt.Print(row)
		}
	}
	return nil
}

func (r result) String() string {
	return fmt.Sprintf("%.1f ms, %d MiB", float64(r.time)/float64(time.Millisecond), r.peakKiB>>10)
}
