package verify

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"gsd-install/hosts/host"
	"gsd-install/internal/process"
	"gsd-install/resolver"
)

// A sandbox is a throwaway home folder for one job. It is on the real disk, because a real program reads it.
type sandbox struct {
	Job
	root   string
	staged *host.Stage
}

func newSandbox(job Job) (*sandbox, error) {
	root, err := os.MkdirTemp("", "gsd-install-verify-")
	if err != nil {
		return nil, err
	}
	if resolved, err := filepath.EvalSymlinks(root); err == nil {
		root = resolved // hosts look up trusted folders by their resolved paths
	}
	s := &sandbox{Job: job, root: root}
	for _, dir := range []string{s.agentsDir(), s.path("tmp")} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return nil, errors.Join(err, s.remove())
		}
	}
	if err := s.stageSetup(); err != nil {
		return nil, errors.Join(err, s.remove())
	}
	return s, nil
}

// stageSetup writes the staged files, and turns each one whose original is a symbolic link into a link.
func (s *sandbox) stageSetup() error {
	s.staged = s.Stage(s.root)
	if err := WriteFiles(s.staged.Files); err != nil {
		return err
	}
	for file, isLink := range s.staged.Links {
		if !isLink {
			continue
		}
		if err := replaceWithLink(file); err != nil {
			return err
		}
	}
	return nil
}

// replaceWithLink moves a file aside, and puts a symbolic link to it in its place. On a system that cannot make links,
// it leaves the file as it is.
func replaceWithLink(file string) error {
	target, link := file+".target", file+".link"
	canLink := os.Symlink(target, link) == nil
	if !canLink {
		return nil
	}
	if err := os.Rename(file, target); err != nil {
		return err
	}
	return os.Rename(link, file)
}

// WriteFiles writes each file at its absolute path, so that only its owner can read it.
func WriteFiles(files map[string]string) error {
	for file, content := range files {
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (s *sandbox) path(name string) string { return filepath.Join(s.root, name) }
func (s *sandbox) hostDir() string {
	return s.Host.GlobalDir(s.path("home"), func(string) string { return "" })
}
func (s *sandbox) agentsDir() string { return filepath.Join(s.hostDir(), host.AgentsFolder) }

// remove deletes the sandbox. It retries for about a second, because a killed process can still finish one last write.
func (s *sandbox) remove() (err error) {
	for range 20 {
		err = os.RemoveAll(s.root)
		if err == nil {
			break
		}
		time.Sleep(50 * time.Millisecond)
	}
	return err
}

// output is what a host printed.
type output struct{ stdout, stderr string }

// run runs the host to its end, or until the timeout. Of the user's environment, the host gets only SystemEnv and the
// staged variables.
func (s *sandbox) run(ctx context.Context, start host.Start) (output, error) {
	if err := WriteFiles(start.Files); err != nil {
		return output{}, err
	}
	ctx, cancel := context.WithTimeoutCause(
		ctx,
		s.Timeout,
		fmt.Errorf("timed out after %s (--timeout allows more)", s.Timeout),
	)
	defer cancel()
	home, tmp := s.path("home"), s.path("tmp")
	stdout, stderr := &process.Tail{Limit: 1 << 20}, &process.Tail{Limit: 1 << 16}
	cmd := process.Command(s.Program, start.Args)
	cmd.Stdin = strings.NewReader(start.Stdin)
	cmd.Dir = s.staged.StagedPath(s.staged.Start)
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	cmd.Env = slices.Concat(s.SystemEnv, s.staged.Env, start.Env, []string{
		"HOME=" + home, "USERPROFILE=" + home,
		"TMPDIR=" + tmp, "TMP=" + tmp, "TEMP=" + tmp, "XDG_RUNTIME_DIR=" + tmp, "NO_COLOR=1",
	})
	err := process.Run(ctx, cmd)
	return output{stdout.String(), stderr.String()}, err
}

// version returns the host's version number, or "" if the output of --version has none.
func (s *sandbox) version(ctx context.Context) (string, error) {
	// Nothing can listen on port 0, so with this proxy the host cannot reach the network here either.
	const nowhere = "http://127.0.0.1:0"
	_, env := s.Host.Probe.Command(host.ProbeRun{URL: nowhere, Effort: resolver.Inherit})
	printed, err := s.run(ctx, host.Start{Args: []string{"--version"}, Env: append(env, proxyEnv(nowhere)...)})
	if err != nil {
		return "", fmt.Errorf("%s --version: %w; it runs without your home folder here, so if it is a version manager's "+
			"shim, name the real program with --bin %s=PATH", s.Program, printed.annotate(err), s.Host.ID)
	}
	for word := range strings.FieldsSeq(printed.stdout) {
		word = strings.Trim(word, "v.")
		if word != "" && unicode.IsDigit(rune(word[0])) {
			return fmt.Sprintf("%.40s", word), nil
		}
	}
	return "", nil
}

// proxyEnv returns the variables that make url the host's proxy. The proxy refuses any traffic that the host's own
// settings failed to turn off.
func proxyEnv(url string) []string {
	var env []string
	for name, value := range map[string]string{
		"http_proxy": url, "https_proxy": url, "all_proxy": url, "no_proxy": "127.0.0.1,localhost",
	} {
		env = append(env, name+"="+value, strings.ToUpper(name)+"="+value)
	}
	return env
}

// record runs the host against the recorder, and stops it once every agent has made its request or has been refused.
// The error is never nil: it says why the host ended, and matters only for the agents that it missed.
func (s *sandbox) record(ctx context.Context, r *recorder, startAt func(url string) host.Start) (output, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return output{}, err
	}
	server := &http.Server{Handler: r, ReadHeaderTimeout: s.Timeout}
	go server.Serve(listener) //nolint:errcheck // it ends when closed below
	defer server.Close()

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		r.wait(ctx)
		stop()
	}()
	url := "http://" + listener.Addr().String()
	start := startAt(url)
	start.Env = append(start.Env, proxyEnv(url)...)
	printed, err := s.run(ctx, start)
	if err == nil {
		err = errors.New("exited without spawning the agent")
	}
	return printed, printed.annotate(err)
}

// annotate returns err with the end of the host's output added to it.
func (o output) annotate(err error) error {
	const maxBytes = 400
	printed := oneLine(o.stdout + " " + o.stderr)
	if printed == "" {
		return err
	}
	tail := printed[max(0, len(printed)-maxBytes):]
	return fmt.Errorf("%w; it said: %s", err, strings.ToValidUTF8(tail, ""))
}
