package workspace

import (
	"slices"
	"strconv"
	"strings"

	"gsd-install/generator/internal/inventory"
	"gsd-install/hosts"
	"gsd-install/internal/decide"
	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
)

// Answer gives the level for one spawn, or says false if the spawn is to stay as it is.
func (w *Workspace) Answer(host *hosts.Host, question hostdef.Question) (resolver.Effort, bool) {
	if question.CallerChose || question.Agent == "" {
		return "", false
	}
	j := w.judgeFor(host).asIfLive() // it has just asked
	agent := inventory.Unlisted(host, question.Agent)
	if named := j.Named(question.Agent); len(named) > 0 && inventory.Runs(named[0]) && named[0].Name == question.Agent {
		agent = named[0]
	}
	spawn := decide.Spawn{Model: question.Model, SessionModel: question.SessionModel, Attempt: attemptOf(question.Task)}
	spawn.Offered = slices.DeleteFunc(resolver.Levels(), func(level resolver.Effort) bool {
		return !slices.Contains(question.Offered, level)
	})
	effort := j.decide(agent, spawn).Effort
	// Beside a damaged manifest, nobody can tell whose agent this is.
	if !effort.ByLive || len(j.Errors) > 0 {
		return "", false
	}
	return effort.Wanted.Level, true
}

// attemptOf reads the [attempt N] that a task may start with.
func attemptOf(task string) *int {
	rest, isMarked := strings.CutPrefix(strings.ToLower(strings.TrimSpace(task[:min(len(task), 100)])), "[attempt ")
	number, _, isClosed := strings.Cut(rest, "]")
	if attempt, err := strconv.Atoi(strings.TrimSpace(number)); isMarked && isClosed && err == nil && attempt >= 0 {
		return &attempt
	}
	return nil
}
