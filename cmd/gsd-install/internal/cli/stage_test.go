//go:build external && unix

package cli

import (
	"cmp"
	"context"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/hosts/logs"
	"gsd-install/resolver"
)

// A play has a real host, in the scratch's own home and with all its settings, spawn a chain of agents.
// Its mock shares nothing with verify's recorder but the form of the spawning call.
type play struct {
	host  string
	chain []string
	// isFan has the session itself spawn each of the chain.
	isFan bool
	// mayBeMute allows a host that refuses to start.
	mayBeMute bool
	// task starts the last agent's task, and callerEffort is the effort in the call that spawns it.
	task, callerEffort string
	// callerModel is the model in that call, and session the session's level if that is not medium.
	callerModel string
	session     resolver.Effort
	cwd         string
	// args replace the host's usual first arguments.
	args []string
	// inline is what OpenCode is given in its variable, beside the mock's address.
	inline string
	// quota, if it is set, is in the headers of every reply. The user then has a stored login in place of a key.
	quota *host.Window
	// output is what the host has printed.
	output string

	mutex    sync.Mutex
	mark     string
	requests []served
	// side counts the requests of no agent of the chain, such as a classifier's.
	side     int
	spawned  map[int]bool
	finished chan struct{}
	finish   sync.Once
	// started counts the agents of a fan that the host runs on its own time, once that is known.
	started *int
}

// served is one request, and the tokens that its reply was given.
type served struct {
	depth         int // 0 is the session
	effort, model string
	tools         []string
	body          string
	logs.Tokens
	// billed is more keys of the usage in Anthropic's reply, and answer its text.
	billed, answer string
}

func (p *play) at(depth int) served {
	if i := slices.IndexFunc(p.requests, func(r served) bool { return r.depth == depth }); i >= 0 {
		return p.requests[i]
	}
	return served{effort: "never spawned"}
}

func (p *play) last() served { return p.at(len(p.chain)) }

func (s *scratch) perform(p *play) *play {
	s.t.Helper()
	p.mark = "mark" + strconv.FormatInt(time.Now().UnixNano(), 36) + "-"
	p.spawned, p.finished = map[int]bool{}, make(chan struct{})
	server := httptest.NewServer(p)
	defer server.Close()
	h := hosts.ForRuntime(resolver.Runtime(p.host))
	args, env := h.Probe.Command(
		host.ProbeRun{
			URL:    server.URL,
			Prompt: p.mark + "0",
			Effort: cmp.Or(p.session, resolver.Medium),
			Agents: 8,
			Live:   true,
			Inline: p.inline,
		},
	)
	args = slices.DeleteFunc(
		args,
		func(arg string) bool { return arg == "--no-session-persistence" || arg == "--ephemeral" },
	)
	switch p.host {
	case "claude":
		args = slices.Concat(args, []string{"--permission-mode", "auto"}, p.args)
	case "opencode":
		args = append(args, h.Argv(cmp.Or(p.session, resolver.Inherit))...)
	case "codex":
		args = slices.Concat(args[:len(args)-1], p.args, args[len(args)-1:])
	}
	ctx, cancel := context.WithTimeout(s.t.Context(), 3*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, realHost(s.t, h.ID), args...)
	cmd.Dir, cmd.Env = s.path("work/"+p.cwd), slices.Concat(s.env, env, []string{"TMPDIR=" + s.t.TempDir()})
	cmd.WaitDelay = time.Second
	if p.quota != nil {
		s.logIn()
		cmd.Env = append(cmd.Env, "ANTHROPIC_API_KEY=")
	}
	output, err := cmd.CombinedOutput()
	p.output = string(output)
	if len(p.requests) == 0 && p.mayBeMute {
		return p
	} else if len(p.requests) == 0 {
		s.t.Fatalf("%s sent nothing: %v\n%.2000s", p.host, err, output)
	}
	if !p.spawned[len(p.chain)] && !p.isFan {
		results := gjson.Get(p.requests[len(p.requests)-1].body, `messages.#.content.#(type=="tool_result").content`)
		s.t.Logf("%s did not spawn %s: %v\n%.300s\n%.600s", p.host, p.chain, err, output, results.Raw)
	}
	return p
}

// hostCommand runs one of a real host's own commands.
func (s *scratch) hostCommand(h resolver.Runtime, args ...string) string {
	s.t.Helper()
	cmd := exec.Command(realHost(s.t, h), args...)
	cmd.Dir, cmd.Env = s.path("work"), append(slices.Clone(s.env), "COPILOT_OFFLINE=true", "TMPDIR="+s.t.TempDir())
	output, err := cmd.Output()
	if err != nil {
		s.t.Fatalf("%s %q: %v\n%s", h, args, err, output)
	}
	return string(output)
}

func (s *scratch) installGSDCore(h string) {
	s.t.Helper()
	installer := exec.Command(realHost(s.t, "node"), realHost(s.t, "gsd-core"), "--"+h, "--global")
	installer.Dir, installer.Env = s.path("work"), s.env
	if output, err := installer.CombinedOutput(); err != nil {
		s.t.Fatalf("%v\n%s", err, output)
	}
}

// installPlugin has the host itself install the plugin kit, with the agents scout and deep/digger.
func (s *scratch) installPlugin(h resolver.Runtime) {
	s.write(
		"market/.claude-plugin/marketplace.json",
		`{"name":"m","owner":{"name":"o"},"plugins":[{"name":"kit","source":"./kit"}]}`,
	)
	s.write("market/kit/.claude-plugin/plugin.json", `{"name":"kit","version":"1.0.0"}`)
	s.write("market/kit/agents/scout.md", agentTemplate("scout", ""))
	s.write("market/kit/agents/deep/file.md", agentTemplate("digger", ""))
	switch h {
	case "claude":
		s.hostCommand(h, "plugin", "marketplace", "add", s.path("market"))
		s.hostCommand(h, "plugin", "install", "kit@m")
	case "codex":
		s.hostCommand(h, "plugin", "marketplace", "add", s.path("market"))
		s.hostCommand(h, "plugin", "add", "kit@m")
	case "copilot":
		s.hostCommand(h, "plugin", "install", s.path("market/kit"))
	}
}
