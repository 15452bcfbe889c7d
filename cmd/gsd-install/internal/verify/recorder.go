package verify

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"

	"gsd-install/hosts/host"
)

const maxRequestBytes = 64 << 20

// A sighting is what the recorder has learnt of one agent.
type sighting struct {
	agent  string
	seen   bool
	effort string
	model  string
	// refusal is the host's answer to a spawn that led to no request.
	refusal string
}

func (s sighting) settled() bool { return s.seen || s.refusal != "" }

// A recorder plays the model for one start of a host. It answers the session's
// first request with a spawn call per agent. Each call's prompt is a random mark,
// so a request with that mark and without the session's own is that agent's.
type recorder struct {
	probe host.Probe
	mark  string
	// prompt starts the session.
	prompt   string
	progress func()        // called once for each agent that settles
	settled  chan struct{} // closed when all have

	mutex     sync.Mutex
	sightings []sighting
	replies   int
	spawned   bool
	session   sighting
}

func newRecorder(probe host.Probe, agents []string, progress func()) *recorder {
	r := &recorder{probe: probe, mark: rand.Text(), progress: progress, settled: make(chan struct{})}
	r.prompt = r.sessionMark()
	for _, agent := range agents {
		r.sightings = append(r.sightings, sighting{agent: agent})
	}
	return r
}

func (r *recorder) sessionMark() string    { return r.mark + "-session" }
func (r *recorder) agentMark(i int) string { return fmt.Sprintf("%s-%d-agent", r.mark, i) }
func callID(i int) string                  { return fmt.Sprintf("toolu_verify_%d", i) }

// ServeHTTP also stands as the host's proxy, and as one refuses everything.
func (r *recorder) ServeHTTP(w http.ResponseWriter, incoming *http.Request) {
	encode, modelInPath := route(incoming.URL.Path)
	if encode == nil || incoming.Method != http.MethodPost {
		http.NotFound(w, incoming)
		return
	}
	var call request
	body, err := io.ReadAll(http.MaxBytesReader(w, incoming.Body, maxRequestBytes))
	if err == nil {
		err = json.Unmarshal(body, &call)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	call.Model = cmp.Or(call.Model, modelInPath)
	answer, waiting := r.answer(call, body)
	if waiting {
		r.hold(incoming.Context())
	}
	w.Header().Set("Content-Type", "text/event-stream")
	encode(answer, w)
}

// hold keeps the session open, because a host may exit with it before its agents have called.
func (r *recorder) hold(ctx context.Context) {
	select {
	case <-r.settled:
	case <-ctx.Done():
	}
}

func (r *recorder) answer(call request, body []byte) (answer reply, waiting bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.replies++
	answer = reply{id: r.replies, model: call.Model}
	switch {
	case !bytes.Contains(body, []byte(r.sessionMark())):
		r.noteAgent(call, body)
	case !r.spawned:
		answer.calls = r.spawnCalls(call)
		r.spawned = len(answer.calls) > 0
		r.session = sighting{effort: r.levelOf(call), model: call.Model}
	default:
		waiting = r.noteResults(call.toolResults())
	}
	return answer, waiting
}

func (r *recorder) spawnCalls(call request) []identifiedCall {
	var calls []identifiedCall
	for i, s := range r.sightings {
		spawn, ok := r.probe.Spawn(
			host.SpawnRequest{Agent: s.agent, ID: callID(i), Prompt: r.agentMark(i)},
			call.toolNames(),
		)
		if !ok {
			return nil // a side request of the session's, such as for a title
		}
		calls = append(calls, identifiedCall{callID(i), spawn})
	}
	return calls
}

func (r *recorder) noteAgent(call request, body []byte) {
	var marked []int
	for i := range r.sightings {
		if bytes.Contains(body, []byte(r.agentMark(i))) {
			marked = append(marked, i)
		}
	}
	if len(marked) != 1 {
		return
	}
	r.settle(marked[0], sighting{seen: true, effort: r.levelOf(call), model: call.Model})
}

func (r *recorder) levelOf(call request) string {
	if call.effort() == "" && call.budget() > 0 {
		return string(r.probe.LevelOfBudget(call.budget()))
	}
	return call.effort()
}

// noteResults says whether any agent was started and has yet to call.
func (r *recorder) noteResults(results map[string]string) (waiting bool) {
	for i := range r.sightings {
		switch result, answered := results[callID(i)]; {
		case !answered:
		case r.probe.Started(result):
			waiting = true
		default:
			r.settle(i, sighting{refusal: cmp.Or(result, "it gave no reason")})
		}
	}
	return waiting
}

// settle keeps the first thing learnt of an agent.
func (r *recorder) settle(i int, s sighting) {
	if r.sightings[i].settled() {
		return
	}
	s.agent = r.sightings[i].agent
	r.sightings[i] = s
	r.progress()
	if !slices.ContainsFunc(r.sightings, func(s sighting) bool { return !s.settled() }) {
		close(r.settled)
	}
}

func (r *recorder) findings() (sightings []sighting, session sighting) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clone(r.sightings), r.session
}
