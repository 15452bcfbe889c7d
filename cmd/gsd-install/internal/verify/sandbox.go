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

// A sandbox is a throwaway home for one host. It is on the real disk, since a real program reads it.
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
		root = resolved // hosts key their trust by real paths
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

func (s *sandbox) stageSetup() error {
	s.staged = s.Stage(s.root)
	if err := writeFiles(s.staged.Files); err != nil {
		return err
	}
	for file, isLink := range s.staged.Links {
		// Where no link can be made, the file stays.
		if isLink && os.Symlink(file+".target", file+".link") == nil {
			if err := errors.Join(os.Rename(file, file+".target"), os.Rename(file+".link", file)); err != nil {
				return err
			}
		}
	}
	return nil
}

// writeFiles writes each file at its absolute path.
func writeFiles(files map[string]string) error {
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

// remove tries again, because a killed process can finish one last write.
func (s *sandbox) remove() (err error) {
	for range 20 {
		if err = os.RemoveAll(s.root); err == nil {
			break
		}
		time.Sleep(50 * time.Millisecond)
	}
	return err
}

// output is what a host printed.
type output struct{ stdout, stderr string }

// run starts the host with an environment built from nothing.
func (s *sandbox) run(ctx context.Context, args, env []string) (output, error) {
	ctx, cancel := context.WithTimeoutCause(
		ctx,
		s.Timeout,
		fmt.Errorf("timed out after %s (--timeout allows more)", s.Timeout),
	)
	defer cancel()
	home, tmp := s.path("home"), s.path("tmp")
	stdout, stderr := &process.Tail{Limit: 1 << 20}, &process.Tail{Limit: 1 << 16}
	cmd := process.Command(s.Program, args)
	cmd.Dir = s.staged.Place(s.staged.Start)
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	cmd.Env = slices.Concat(s.SystemEnv, s.staged.Env, env, []string{
		"HOME=" + home, "USERPROFILE=" + home,
		"TMPDIR=" + tmp, "TMP=" + tmp, "TEMP=" + tmp, "XDG_RUNTIME_DIR=" + tmp, "NO_COLOR=1",
	})
	err := process.Run(ctx, cmd)
	return output{stdout.String(), stderr.String()}, err
}

func (s *sandbox) version(ctx context.Context) (string, error) {
	// Port 0 takes no connection, so this start has no way out either.
	const nowhere = "http://127.0.0.1:0"
	_, env := s.Host.Probe.Command(host.ProbeRun{URL: nowhere, Effort: resolver.Inherit})
	printed, err := s.run(ctx, []string{"--version"}, append(env, proxyEnv(nowhere)...))
	if err != nil {
		return "", fmt.Errorf("%s --version: %w", s.Program, printed.explain(err))
	}
	for word := range strings.FieldsSeq(printed.stdout) {
		if word = strings.Trim(word, "v."); word != "" && unicode.IsDigit(rune(word[0])) {
			return fmt.Sprintf("%.40s", word), nil
		}
	}
	return "", nil
}

// proxyEnv sends any traffic that the host's own switches miss to a proxy that refuses it.
func proxyEnv(url string) []string {
	var env []string
	for name, value := range map[string]string{
		"http_proxy": url, "https_proxy": url, "all_proxy": url, "no_proxy": "127.0.0.1,localhost",
	} {
		env = append(env, name+"="+value, strings.ToUpper(name)+"="+value)
	}
	return env
}

// record runs the host against the recorder, and stops it once every agent is accounted for.
func (s *sandbox) record(ctx context.Context, r *recorder, session resolver.Effort) (output, error) {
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
		r.hold(ctx)
		stop()
	}()
	url := "http://" + listener.Addr().String()
	run := host.ProbeRun{URL: url, Prompt: r.prompt, Effort: session, Agents: len(r.sightings), Live: s.Live}
	run.Inline = s.staged.Inline
	args, env := s.Host.Probe.Command(run)
	printed, err := s.run(ctx, args, append(env, proxyEnv(url)...))
	if err == nil {
		err = errors.New("exited without spawning the agent")
	}
	return printed, printed.explain(err)
}

// explain adds the end of what the host said.
func (o output) explain(err error) error {
	said := strings.Join(strings.Fields(o.stdout+" "+o.stderr), " ")
	if said == "" {
		return err
	}
	return fmt.Errorf("%w; it said: %s", err, strings.ToValidUTF8(said[max(0, len(said)-400):], ""))
}
