// Package live has the extension with which each host asks this program for an effort as it spawns an agent, and
// the form of that question and its answer. It decides nothing about agents, and does no I/O.
package live

import (
	"bytes"
	"encoding/json"

	"gsd-install/hosts"
	"gsd-install/resolver"
)

// An Extension is what `live on` puts into a host's folder.
type Extension struct {
	// Files has each file's content, by its slash-separated path within the folder.
	Files map[string]string
	Lists []List
}

// A List is a list in one of the host's own JSON files, and the items that are added to it.
type List struct {
	File  string
	Key   string // dotted
	Items []json.RawMessage
}

// A Question is one spawn.
type Question struct {
	Agent string `json:"agent"`
	Dir   string `json:"cwd"`
	// Model is the one that the spawn will really run on, where the host or the caller says so.
	Model resolver.Model `json:"model"`
	// Task is at least the start of what the agent is asked to do.
	Task string `json:"task"`
	// Offered has the only levels that the model takes, where the host knows them.
	Offered []resolver.Effort `json:"offered"`
	// SessionModel is what the spawn runs on if nothing else chooses.
	SessionModel resolver.Model `json:"-"`
	// CallerChose says that the spawning call has an effort of its own.
	CallerChose bool `json:"-"`

	arguments map[string]json.RawMessage
}

// A Point is one host's extension point.
type Point interface {
	// Extension gives the extension that asks the program at this absolute path.
	Extension(program string) Extension
	// Read reads what the extension sent.
	Read(input []byte) (Question, error)
	// Answer gives the output that makes the spawn run at the level.
	Answer(question Question, level resolver.Effort) []byte
	// BeatsFiles says that the answer wins over an effort in the agent's file.
	BeatsFiles() bool
	// Unreached names the agents that the extension cannot reach.
	Unreached() string
	// AwaitedTrust gives the step that the user has yet to take before the host runs the extension, or "".
	AwaitedTrust(s hosts.Surroundings, program string) string
}

// PointOf gives the host's extension point, if it has one.
func PointOf(host *hosts.Host) (Point, bool) {
	switch host.ID {
	case resolver.Claude:
		return claude{}, true
	case "codex":
		return codex{}, true
	case "copilot":
		return copilot{}, true
	case "opencode":
		return opencode{}, true
	}
	return nil, false
}

// trusted is for a host that runs whatever lies in the user's folder.
type trusted struct{}

func (trusted) AwaitedTrust(hosts.Surroundings, string) string { return "" }

// encode encodes strings, and lists, maps and structs of them, which cannot fail.
func encode[T any](value T, indent string) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		panic("live: encoding plain values as JSON: " + err.Error())
	}
	return bytes.TrimSpace(text.Bytes())
}
