//go:build linux

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A contender is one command, and the folders that must be gone before each run of it.
type contender struct {
	name, dir string
	home      string // empty for the benchmark's own
	args      []string
	writes    []string
	input     string // standard input
	// afterwards is a command that undoes the run, and is not timed.
	afterwards []string
}

type result struct {
	time    time.Duration
	peakKiB int64
}

// medians runs the contenders in turn, so that a slow moment of the machine hits them all.
// It returns each one's median time and highest memory, after a round to warm up.
func (b bench) medians(contenders []contender) ([]result, error) {
	times, results := make([][]time.Duration, len(contenders)), make([]result, len(contenders))
	for round := range b.rounds + 1 {
		for i, c := range contenders {
			r, err := b.measure(c)
			if err != nil {
				return nil, err
			}
			if round > 0 {
				times[i] = append(times[i], r.time)
				results[i].peakKiB = max(results[i].peakKiB, r.peakKiB)
			}
		}
	}
	for i := range results {
		slices.Sort(times[i])
		results[i].time = times[i][b.rounds/2]
	}
	return results, nil
}

func (b bench) command(c contender) *exec.Cmd {
	cmd := exec.Command(c.args[0], c.args[1:]...)
	cmd.Dir = c.dir
	cmd.Env = []string{"HOME=" + cmp.Or(c.home, filepath.Join(b.root, "home")), "PATH=/usr/bin:/bin"}
	if c.input != "" {
		cmd.Stdin = strings.NewReader(c.input)
	}
	return cmd
}

func (b bench) measure(c contender) (result, error) {
	if err := b.clear(c); err != nil {
		return result{}, err
	}
	var output bytes.Buffer
	cmd := b.command(c)
	cmd.Stderr = &output
	started := time.Now()
	err := cmd.Run()
	elapsed := time.Since(started)
	if err == nil && c.afterwards != nil {
		err = b.command(contender{dir: c.dir, home: c.home, args: c.afterwards}).Run()
	}
	if err != nil {
		return result{}, fmt.Errorf("%q: %w\n%s", c.args, err, &output)
	}
	usage, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	return result{elapsed, usage.Maxrss}, nil
}

// clear also flushes the disk, so that no run pays for the one before it.
func (b bench) clear(c contender) error {
	for _, name := range c.writes {
		if err := os.RemoveAll(filepath.Join(c.dir, name)); err != nil {
			return err
		}
	}
	syscall.Sync()
	return os.MkdirAll(c.dir, 0o755)
}
