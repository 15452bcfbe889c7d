//go:build unix

package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func (s *scratch) setEffort(level string) {
	s.write("home/.gsd/defaults.json", `{"effort":{"default":"`+level+`"}}`)
}

func TestAReadOnlyFolderGetsAClearError(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.expect(0, "install", "--claude")
	s.setEffort("low")
	s.write("gsd-install", string(must(os.ReadFile(must(exec.LookPath("gsd-install"))))))
	for _, dir := range []string{"home/.claude/agents", "home/.claude"} {
		must(0, exec.Command("chmod", "-R", "a+rwX", filepath.Dir(s.root)).Run())
		must(0, os.Chmod(s.path(dir), 0o555))
		before := s.homeTree()
		for _, command := range []string{"install", "effort-sync"} {
			cmd := s.command(command)
			if cmd.Path = s.path("gsd-install"); os.Geteuid() == 0 { // root may write anywhere
				cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
			}
			output, _ := cmd.CombinedOutput()
			if cmd.ProcessState.ExitCode() != 1 || !strings.HasPrefix(string(output), s.path(dir)) ||
				!strings.Contains(string(output), "permission denied; check the permissions") || !cmp.Equal(before, s.homeTree()) {
				t.Errorf("%s with %s read-only: %s\n%s", command, dir, output, cmp.Diff(before, s.homeTree()))
			}
		}
		must(0, os.Chmod(s.path(dir), 0o755))
	}
}

// hang makes a host that starts a child, notes both process ids, and never ends.
func (s *scratch) hang(onInterrupt string) string {
	s.write(
		"hang",
		fmt.Sprintf(
			"#!/bin/sh\n[ \"$1\" = --version ] && exec echo 1.0\ntrap '%s' INT\nsleep 600 &\necho waiting for a login >&2\n"+
				"echo $$ $! > '%s'\nwait\n",
			onInterrupt,
			s.path("pids"),
		),
	)
	return "claude=" + s.path("hang")
}

// interrupt sends Ctrl-C's signal once the hanging host is up, and returns the exit code.
func (s *scratch) interrupt(args ...string) int {
	cmd := s.command(args...)
	must(0, cmd.Start())
	eventually(s.t, "the host started", func() bool { return strings.HasSuffix(s.read("pids"), "\n") })
	must(0, cmd.Process.Signal(os.Interrupt))
	_ = cmd.Wait() // the exit code says it all
	return cmd.ProcessState.ExitCode()
}

func (s *scratch) checkNothingIsLeft() {
	s.t.Helper()
	pids := strings.Fields(s.read("pids"))
	if left := must(os.ReadDir(s.path("tmp"))); len(left) != 1 || len(pids) != 2 {
		s.t.Errorf("left in the temporary folder: %v; the host's processes were %v", left, pids)
	}
	for _, pid := range pids {
		eventually(s.t, "process "+pid+" ended", func() bool {
			stat, _ := os.ReadFile("/proc/" + pid + "/stat") // a container may never reap an orphan
			return syscall.Kill(must(strconv.Atoi(pid)), 0) != nil || strings.Contains(string(stat), ") Z ")
		})
	}
	must(0, os.Remove(s.path("pids")))
}

func TestAHangingHostIsNoPassAndLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.expect(0, "install", "--claude")
	r := s.expect(2, "verify", "--bin", s.hang(""), "--timeout", "1s")
	if !strings.Contains(r.stderr, "timed out after 1s (--timeout allows more); it said: waiting for a login (9 agents") {
		t.Errorf("stderr: %s", r.stderr)
	}
	s.checkNothingIsLeft()
	if code := s.interrupt("verify", "--bin", s.hang("")); code != 130 {
		t.Errorf("exit code %d after Ctrl-C", code)
	}
	s.checkNothingIsLeft()
}

func TestCtrlCStopsTheHostAndStillLeavesTheRecord(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.expect(0, "install", "--claude")
	s.write("work/slice.json", trivialSlice)
	code := s.interrupt(
		"run",
		"gsd-executor",
		"go",
		"--slice",
		"slice.json",
		"--record",
		"log",
		"--bin",
		s.hang("echo forwarded > signal; exit 1"),
	)
	s.checkNothingIsLeft()
	s.expect(0, "govern", "validate", "--strict", "log")
	log := s.read("work/log")
	if code != 130 || s.read("work/signal") != "forwarded\n" || strings.Count(log, "\n") != 1 ||
		!strings.Contains(log, `"quality_floor_maintained":false`) {
		t.Errorf("exit code %d, signal %q, log %s", code, s.read("work/signal"), log)
	}
}

func awkwardPrompts() []string {
	return []string{`it's "quoted" $(touch ran) ` + "`touch ran` ; \\", "--version is a flag", "- a list", "--effort max"}
}

func TestAPromptReachesTheHostAsText(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.expect(0, "install")
	for _, host := range []string{"claude", "codex"} {
		for _, prompt := range append(awkwardPrompts(), strings.Repeat("é", 1<<19)) {
			r := s.expect(0, "run", "gsd-planner", prompt, "--host", host)
			if !strings.HasSuffix(r.stdout, "\nstdin: "+prompt+"\n") || s.read("work/ran") != "" {
				t.Errorf("%s got %.300q", host, r.stdout)
			}
		}
	}
	s.write("work/t/big.md", agentTemplate("big", "")+strings.Repeat("Long instructions. ", 10_000))
	s.expect(0, "install", "--templates", "t")
	r := s.expect(0, "run", "big", "go", "--codex")
	if !strings.Contains(r.stdout, "stdin: The prompt of big.") || !strings.HasSuffix(r.stdout, "\n\ngo\n") {
		t.Errorf("instructions too long for an argument did not lead the prompt: %.300q", r.stdout)
	}
}
