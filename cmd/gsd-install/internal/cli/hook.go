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
	// hookPatience is below the time that any extension waits for.
	hookPatience     = 3 * time.Second
	maxQuestionBytes = 16 << 20
)

// hook answers `hook HOST [QUESTION]`, which live's extensions call at each spawn. Whatever goes wrong, it prints
// nothing and the program exits 0, so that the spawn goes ahead as it is.
func hook(args []string, w world) {
	answers := make(chan []byte, 1)
	go func() {
		defer func() {
			_ = recover()
			close(answers)
		}()
		answers <- answerSpawn(args, w)
	}()
	select {
	case answer := <-answers:
		_, _ = w.stdout.Write(answer) // a host that has stopped listening is no error of ours
	case <-time.After(hookPatience):
	}
}

func answerSpawn(args []string, w world) []byte {
	h := hosts.ForRuntime(resolver.Runtime(args[0]))
	point := h.Live
	if point == nil {
		return nil
	}
	var input []byte
	if len(args) > 1 {
		input = []byte(args[1])
	} else {
		input, _ = io.ReadAll(io.LimitReader(w.stdin, maxQuestionBytes)) // a part of it does not parse
	}
	question, err := point.Read(text.TrimBOMBytes(input))
	if err != nil {
		return nil
	}
	ws, err := workspace.Locate(w.Environment, workspace.Options{Cwd: question.Dir})
	if err != nil || ws.LoadConfig() != nil {
		return nil
	}
	if answer := agents.AnswerLive(ws, h, question); answer != (host.Answer{}) {
		return point.Write(question, answer)
	}
	return nil
}
