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

// An observation is what the recorder has seen of one agent, or of the session.
type observation struct {
	agent string
	// hasRequest reports whether the agent made a request. effort and model are from the first one.
	hasRequest bool
	effort     string
	model      string
	// refusal is the host's answer to a spawn that led to no request.
	refusal string
}

// isComplete reports whether the agent has made a request or has been refused.
func (o observation) isComplete() bool { return o.hasRequest || o.refusal != "" }

// A recorder is an HTTP server that acts as the model for one start of a host. It answers the session's first request
// with one spawn call for each agent. The prompt of each call is a unique random marker, so a request that contains an
// agent's marker, and not the session's marker, comes from that agent.
type recorder struct {
	probe host.Probe
	// markerPrefix is the random prefix of all markers.
	markerPrefix string
	// prompt is the prompt to start the session with.
	prompt   string
	progress func()        // called each time an observation is completed
	done     chan struct{} // closed when all observations are complete

	mutex        sync.Mutex // guards the fields below
	observations []observation
	replies      int
	spawned      bool
	session      observation
}

func newRecorder(probe host.Probe, agents []string, progress func()) *recorder {
	r := &recorder{probe: probe, markerPrefix: rand.Text(), progress: progress, done: make(chan struct{})}
	r.prompt = r.sessionMarker()
	for _, agent := range agents {
		r.observations = append(r.observations, observation{agent: agent})
	}
	return r
}

func (r *recorder) sessionMarker() string    { return r.markerPrefix + "-session" }
func (r *recorder) agentMarker(i int) string { return fmt.Sprintf("%s-%d-agent", r.markerPrefix, i) }
func callID(i int) string                    { return fmt.Sprintf("toolu_verify_%d", i) }

// ServeHTTP answers requests for a model. The recorder is also the host's HTTP proxy, and refuses every other request.
func (r *recorder) ServeHTTP(w http.ResponseWriter, incoming *http.Request) {
	at, exists := route(incoming.URL.Path)
	if !exists || incoming.Method != http.MethodPost {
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
	call.Model = cmp.Or(call.Model, at.model)
	answer, waiting := r.answer(call, body)
	if waiting {
		r.wait(incoming.Context())
	}
	w.Header().Set("Content-Type", at.contentType)
	at.write(answer, w)
}

// wait blocks until all observations are complete or ctx is done. The recorder delays its reply to the session this
// way, because a host may exit when the session ends, before its agents have made their requests.
func (r *recorder) wait(ctx context.Context) {
	select {
	case <-r.done:
	case <-ctx.Done():
	}
}

// answer records a request and returns the reply to it. waiting reports whether that reply must be delayed because
// agents are still running.
func (r *recorder) answer(call request, body []byte) (answer reply, waiting bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.replies++
	answer = reply{id: r.replies, model: call.Model}
	switch {
	case !bytes.Contains(body, []byte(r.sessionMarker())):
		r.noteAgent(call, body)
	case !r.spawned:
		answer.calls = r.spawnCalls(call)
		r.spawned = len(answer.calls) > 0
		r.session = observation{effort: r.levelOf(call), model: call.Model}
	default:
		waiting = r.noteResults(call.toolResults())
	}
	return answer, waiting
}

// spawnCalls returns a spawn call for each agent, or nil if the request does not offer the tool that spawns agents.
func (r *recorder) spawnCalls(call request) []identifiedCall {
	var calls []identifiedCall
	for i, o := range r.observations {
		spawn, ok := r.probe.Spawn(
			host.SpawnRequest{Agent: o.agent, ID: callID(i), Prompt: r.agentMarker(i)},
			call.toolNames(),
		)
		if !ok {
			return nil // the session makes side requests too, such as one for its title
		}
		calls = append(calls, identifiedCall{callID(i), spawn})
	}
	return calls
}

// noteAgent records a request as an agent's if it contains the marker of exactly one agent.
func (r *recorder) noteAgent(call request, body []byte) {
	var marked []int
	for i := range r.observations {
		if bytes.Contains(body, []byte(r.agentMarker(i))) {
			marked = append(marked, i)
		}
	}
	if len(marked) != 1 {
		return
	}
	r.complete(marked[0], observation{hasRequest: true, effort: r.levelOf(call), model: call.Model})
}

// levelOf returns the request's effort, or else the level that its thinking budget stands for.
func (r *recorder) levelOf(call request) string {
	if call.effort() == "" && call.budget() > 0 {
		return string(r.probe.LevelOfBudget(call.budget()))
	}
	return call.effort()
}

// noteResults reads the results of the spawn calls. A result that does not announce a running agent counts as a
// refusal, unless that agent has already made its request. noteResults reports whether any result announces one.
func (r *recorder) noteResults(results map[string]string) (waiting bool) {
	for i := range r.observations {
		result, answered := results[callID(i)]
		if !answered {
			continue
		}
		if r.probe.Started(result) {
			waiting = true
		} else {
			r.complete(i, observation{refusal: cmp.Or(result, "it gave no reason")})
		}
	}
	return waiting
}

// complete stores the observation of agent i, unless that agent already has a complete one.
func (r *recorder) complete(i int, o observation) {
	if r.observations[i].isComplete() {
		return
	}
	o.agent = r.observations[i].agent
	r.observations[i] = o
	r.progress()
	isPending := func(o observation) bool { return !o.isComplete() }
	if !slices.ContainsFunc(r.observations, isPending) {
		close(r.done)
	}
}

// observed returns a copy of what has been seen so far of each agent, and of the session.
func (r *recorder) observed() (observations []observation, session observation) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clone(r.observations), r.session
}
