package cli

import (
	"bytes"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"pgregory.net/rapid"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/store"
	"gsd-install/internal/testkit"
)

var update = flag.Bool("update", false, "rewrite the expected output in scripts, and the manual's key table")

// TestMain puts the program on PATH, with stand-ins ahead of any real host.
func TestMain(m *testing.M) {
	testkit.SeedProperties(testkit.Cases(15, 150))
	// Many of these tests wait for a disk or for another process, so twice as many as there are cores run at once.
	must(0, flag.Set("test.parallel", strconv.Itoa(2*runtime.GOMAXPROCS(0))))
	testscript.Main(
		uncached{m},
		map[string]func(){
			"gsd-install": func() { os.Exit(Main("")) },
			"claude":      fakeHost,
			"codex":       fakeHost,
			"tap":         tap,
			"passes-on":   passesOn,
			"holds":       holds,
			"quits":       func() { fmt.Println("not logged in") },
		},
	)
}

// uncached runs the tests without the list of opened files by which `go test` caches a result. The list has a million
// lines here, and go takes as long to check it as the tests take to run.
type uncached struct{ *testing.M }

func (m uncached) Run() int {
	// The heap is so small that collecting it at the usual pace takes a fifth of the tests' time.
	debug.SetGCPercent(800)
	flag.Parse()
	must(0, flag.Set("test.testlogfile", ""))
	return m.M.Run()
}

func TestScripts(t *testing.T) {
	t.Parallel()
	runScripts(t, func(*testscript.Env) {})
}

// runScripts runs every script, after prepare has had its turn with the environment.
func runScripts(t *testing.T, prepare func(*testscript.Env)) {
	testscript.Run(t, testscript.Params{
		Dir: "../../../../testdata/script", UpdateScripts: *update, RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("USERPROFILE", filepath.Join(env.WorkDir, "home"))
			env.Setenv("QUITS", must(exec.LookPath("quits")))
			prepare(env)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "cmppaths": cmpPaths, "copytree": copyTree, "sametree": sameTree, "write": writeQuoted,
			"many": writeMany, "empty": isEmptyFolder,
		},
	})
}

// exits runs gsd-install with the arguments after the first, which is the exit code that it must give.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if exit, ok := errors.AsType[*exec.ExitError](ts.Exec("gsd-install", args[1:]...)); ok {
		code = exit.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A result is the exit code and the output of a command.
type result struct {
	code           int
	stdout, stderr string
}

// A scratch is a throwaway home, and a working folder beside it.
type scratch struct {
	t    *testing.T
	root string
	env  []string
	// program is the path that live is told of.
	program string
	disk    store.Disk
	// dir is the working folder, if that is not "work".
	dir string
	// typed is what a user at a terminal answers. If it is empty, there is no terminal.
	typed string
	// hostArgs are what the host that runs the hook was started with.
	hostArgs []string
}

func newScratch(t *testing.T) *scratch {
	t.Helper()
	root := must(filepath.EvalSymlinks(t.TempDir())) // the hosts, and some of our messages, name real paths
	s := &scratch{t: t, root: root, disk: store.OSDisk(), program: must(exec.LookPath("gsd-install"))}
	s.write("work/.git/HEAD", "")
	s.write("tmp/.keep", "")
	s.env = []string{"HOME=" + s.path("home"), "USERPROFILE=" + s.path("home"), "TMPDIR=" + s.path("tmp")}
	for _, name := range []string{"PATH", "PATHEXT", "SystemRoot", "ComSpec", "GOCOVERDIR"} {
		s.env = append(s.env, name+"="+os.Getenv(name))
	}
	return s
}

func (s *scratch) path(name string) string { return filepath.Join(s.root, name) }

func (s *scratch) write(name, content string) {
	s.t.Helper()
	// A child that another test forks now would hold the file open for writing, and then it could not be executed.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	err := errors.Join(
		os.MkdirAll(filepath.Dir(s.path(name)), 0o755),
		os.WriteFile(s.path(name), []byte(content), 0o755),
	)
	if err != nil {
		s.t.Fatal(err)
	}
}

// call runs a command line in this process or, to see that a test fails on an older build, with $GSD_TEST_PROGRAM.
func (s *scratch) call(args ...string) result {
	var stdout, stderr bytes.Buffer
	dir := s.path(cmp.Or(s.dir, "work"))
	if other := os.Getenv("GSD_TEST_PROGRAM"); other != "" {
		cmd := exec.Command(other, args...)
		cmd.Dir = dir
		cmd.Env = append(slices.Clone(s.env), "PWD="+dir)
		cmd.Stdout, cmd.Stderr = &stdout, &stderr
		_ = cmd.Run() // the exit code says it all
		return result{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
	}
	code := execute(args, world{
		Environment:   workspace.Environment{Disk: s.disk, Environ: s.env, Dir: dir},
		stdin:         strings.NewReader(s.typed),
		isInteractive: s.typed != "",
		stdout:        &stdout,
		stderr:        &stderr,
		now:           time.Now,
		quit:          func() {}, // the hook then goes on, and prints nothing
		program:       func() (string, error) { return s.program, nil },
		ancestorArgs:  func(string) []string { return s.hostArgs },
	})
	return result{code, stdout.String(), stderr.String()}
}

// expect is like call, and fails unless the command exits with the code.
func (s *scratch) expect(code int, args ...string) result {
	s.t.Helper()
	r := s.call(args...)
	if r.code != code {
		s.t.Fatalf("%.200q: exit code %d, want %d\n%.4000s%.4000s", args, r.code, code, r.stdout, r.stderr)
	}
	return r
}

func agentTemplate(name, extra string) string {
	return "---\nname: " + name + "\ndescription: d\n" + extra + "---\nThe prompt of " + name + ".\n"
}

func (s *scratch) read(name string) string {
	data, _ := os.ReadFile(s.path(name))
	return string(data)
}

// isState reports whether a file belongs to the undo history.
func isState(name string) bool { return strings.Contains(filepath.ToSlash(name), ".local/state/") }

func (s *scratch) homeTree() map[string]string {
	files := map[string]string{}
	_ = filepath.WalkDir(s.path("home"), func(path string, entry fs.DirEntry, err error) error {
		if name, _ := filepath.Rel(s.root, path); err == nil && !entry.IsDir() && !isState(name) {
			files[name] = s.read(name)
		}
		return nil // a folder that is not there has no files
	})
	return files
}

const trivialSlice = `{"slice_id":"s","classification":{"reversibility":"high","uncertainty":"low",` +
	`"risk_of_error":"low",` +
	`"blast_radius":"local","context_need":"local","tool_need":"write"}}`

// says is like expect, splits the line at spaces, and fails unless either stream has the text.
func (s *scratch) says(code int, line string, texts ...string) {
	s.t.Helper()
	r := s.expect(code, strings.Fields(line)...)
	for _, text := range texts {
		if !strings.Contains(filepath.ToSlash(r.stdout+r.stderr), text) {
			s.t.Fatalf("%s did not say %q:\n%.3000s%.3000s", line, text, r.stdout, r.stderr)
		}
	}
}

// has fails unless the file holds the text.
func (s *scratch) has(name, text string) {
	s.t.Helper()
	if content := s.read(name); !strings.Contains(content, text) {
		s.t.Fatalf("%s lacks %q:\n%.3000s", name, text, content)
	}
}

// lacks fails if the file is missing, or holds the text.
func (s *scratch) lacks(name, text string) {
	s.t.Helper()
	if content := s.read(name); content == "" || strings.Contains(content, text) {
		s.t.Fatalf("%s is missing or has %q:\n%.3000s", name, text, content)
	}
}

type listed struct{ Host, Name, Origin, Model, Effort, Wanted, Source, State string }

// list returns one host's rows by name. Of two agents with one name, it keeps the installed one.
func (s *scratch) list(host string, args ...string) map[string]listed {
	s.t.Helper()
	rows := map[string]listed{}
	printed := s.expect(0, append([]string{"list", "--json", "--host", host}, args...)...).stdout
	for _, row := range decodeJSON[struct{ Agents []listed }](printed).Agents {
		if rows[row.Name].Origin != "installed" {
			rows[row.Name] = row
		}
	}
	return rows
}

func (s *scratch) git(dir string, args ...string) string {
	s.t.Helper()
	testkit.NeedGit(s.t)
	options := []string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "maintenance.auto=false"}
	cmd := exec.Command("git", append(options, args...)...)
	cmd.Dir, cmd.Env = s.path(dir), s.env
	output, err := cmd.CombinedOutput()
	if err != nil {
		s.t.Fatalf("git %q: %v\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

// commit makes dir a repository if it is none, and commits all that it holds.
func (s *scratch) commit(dir string) string {
	s.t.Helper()
	s.git(dir, "init", "--quiet", "--template=")
	s.git(dir, "add", "--all")
	s.git(dir, "commit", "--quiet", "--allow-empty", "--message", "step")
	return s.git(dir, "rev-parse", "HEAD")
}

func (s *scratch) link(name, target string) {
	s.t.Helper()
	must(0, os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
	must(0, os.RemoveAll(s.path(name)))
	testkit.Symlink(s.t, s.path(target), s.path(name))
}

func (s *scratch) isLink(name string) bool {
	info, err := os.Lstat(s.path(name))
	return err == nil && info.Mode()&os.ModeSymlink != 0
}

// rows runs each case in a scratch of its own.
func rows(t *testing.T, cases map[string]func(*scratch)) {
	t.Helper()
	for name, run := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run(newScratch(t))
		})
	}
}

// checkSome is rapid.Check for a slow property. It runs so many seeded cases, or as many as $GSD_TEST_CASES says.
func checkSome(t *testing.T, cases int, property func(*rapid.T)) {
	t.Helper()
	if asked, err := strconv.Atoi(os.Getenv("GSD_TEST_CASES")); err == nil {
		cases = asked
	}
	for seed := range uint64(cases) {
		random, choices := rand.New(rand.NewPCG(seed, 443)), make([]byte, 1<<14)
		for i := range choices {
			choices[i] = byte(random.Uint32())
		}
		if !t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { rapid.MakeFuzz(property)(t, choices) }) {
			return
		}
	}
}
