package cli

import (
	"io"
	"time"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

const (
	hookCommand = "hook"
	// hookTimeout is shorter than the time for which any host's extension waits for an answer.
	hookTimeout      = 3 * time.Second
	maxQuestionBytes = 16 << 20
)

// hook runs `hook HOST [QUESTION]`, which live's extensions call each time that a host starts an agent. Without the
// argument, the question is read from stdin. If anything goes wrong or takes too long, hook prints nothing and the
// program exits 0, so that the host starts the agent unchanged.
func hook(args []string, w world) {
	defer func() { _ = recover() }() // even a panic must not fail the spawn
	deadline := time.AfterFunc(hookTimeout, w.quit)
	defer deadline.Stop()
	answer := answerSpawn(args, w)
	if isInTime := deadline.Stop(); isInTime {
		_, _ = w.stdout.Write(answer) // if the host has stopped listening, there is nobody to tell
	}
}

// answerSpawn returns the answer to a host's question, in that host's format. It returns nil if there is nothing to
// change, or if anything fails.
func answerSpawn(args []string, w world) []byte {
	h := hosts.ForRuntime(resolver.Runtime(args[0]))
	live := h.Live
	if live == nil {
		return nil
	}
	var input []byte
	if len(args) > 1 {
		input = []byte(args[1])
	} else {
		input, _ = io.ReadAll(io.LimitReader(w.stdin, maxQuestionBytes)) // incomplete input fails to parse below
	}
	question, err := live.Read(text.TrimBOMBytes(input))
	if err != nil {
		return nil
	}
	options := workspace.Options{Cwd: question.Dir}
	if live.NeedsArgs {
		options.HostArgs = w.ancestorArgs(h.Program)
	}
	ws, err := workspace.Locate(w.Environment, options)
	if err != nil {
		return nil
	}
	_ = ws.LoadConfig() // AnswerLive changes nothing if the config is broken
	answer := agents.AnswerLive(ws, h, question, w.now())
	if history, exists := ws.History(); exists && answer.Notice != "" && question.Session != "" &&
		!history.IsFirstNotice(question.Session) {
		answer.Notice = ""
	}
	if answer == (host.Answer{}) {
		return nil
	}
	return live.Write(question, answer)
}
