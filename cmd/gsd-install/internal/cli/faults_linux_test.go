package cli

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/pkg/xattr"
	"golang.org/x/sys/unix"
)

func TestARewriteKeepsWhatItCanAndReportsTheRest(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.expect(0, "install", "--claude")
	file := s.path(claudeAgents + "gsd-planner.md")
	hasAttribute := xattr.Set(file, "user.tag", []byte("mine")) == nil
	hasOwner := os.Chown(file, 65534, 65534) == nil
	must(0, os.Link(file, s.path("other-name")))
	s.setEffort("low")
	s.says(0, "effort-sync", "without its hard links")
	s.write(claudeAgents+"gsd-planner.md", usersWords)
	s.expect(0, "install", "--force")
	for _, path := range []string{file, s.path("home/.claude/gsd-install-backups/gsd-planner.md")} {
		tag, _ := xattr.Get(path, "user.tag")
		owner := must(os.Stat(path)).Sys().(*syscall.Stat_t).Uid
		if hasAttribute && string(tag) != "mine" || hasOwner && owner != 65534 {
			t.Errorf("%s has the tag %q and the owner %d", path, tag, owner)
		}
	}
}

func TestInstallsIntoOneLinkedFolderTakeTurns(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.writeManyTemplates(300)
	s.write("shared/agents/.keep", "")
	var running []*exec.Cmd
	for _, host := range []string{"claude", "codex"} {
		s.link("home/."+host+"/agents", "shared/agents")
		running = append(running, s.command("install", "--templates", "t", "--host", host))
	}
	for _, cmd := range running {
		must(0, cmd.Start())
	}
	for _, cmd := range running {
		if err := cmd.Wait(); err != nil {
			t.Error(err)
		}
	}
	s.expect(0, "check")
}

func TestUninstallAsksBeforeFallingBackToTheGlobalInstall(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.expect(0, "install", "--global")
	for _, c := range []struct {
		answer  string
		removes bool
	}{{"\n", false}, {"y\n", true}} {
		terminal := must(os.OpenFile("/dev/ptmx", os.O_RDWR, 0))
		must(0, unix.IoctlSetPointerInt(int(terminal.Fd()), unix.TIOCSPTLCK, 0))
		number := must(unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPTN))
		keyboard := must(os.OpenFile("/dev/pts/"+strconv.Itoa(number), os.O_RDWR|unix.O_NOCTTY, 0))
		must(io.WriteString(terminal, c.answer))
		cmd := s.command("uninstall")
		cmd.Stdin = keyboard
		if err := cmd.Run(); (err == nil) != c.removes || (s.read(claudeAgents+"gsd-planner.md") == "") != c.removes {
			t.Errorf("after the answer %q: %v", c.answer, err)
		}
		must(0, errors.Join(keyboard.Close(), terminal.Close()))
	}
}

func TestTheHostFollowsRun(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.expect(0, "install", "--claude")
	cmd := s.command("run", "gsd-planner", "go", "--bin", s.hang(""))
	cmd.Args = append([]string{"nohup", cmd.Path}, cmd.Args[1:]...)
	cmd.Path = must(exec.LookPath("nohup"))
	must(0, cmd.Start())
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }() // it may be gone already
	eventually(t, "the host started", func() bool { return strings.HasSuffix(s.read("pids"), "\n") })
	hostIs := func(state string) func() bool {
		return func() bool {
			stat, _ := os.ReadFile("/proc/" + strings.Fields(s.read("pids"))[0] + "/stat")
			return strings.Contains(string(stat), ") "+state+" ")
		}
	}
	must(0, cmd.Process.Signal(syscall.SIGHUP))
	// run ties the host to itself just after starting it, so the signal is repeated until that has happened.
	eventually(t, "the host was suspended", func() bool {
		return hostIs("T")() || errors.Join(cmd.Process.Signal(syscall.SIGCONT), cmd.Process.Signal(syscall.SIGTSTP)) != nil
	})
	eventually(t, "the host went on", func() bool { return cmd.Process.Signal(syscall.SIGCONT) == nil && hostIs("S")() })
	must(0, cmd.Process.Kill())
	s.checkNothingIsLeft()
}
