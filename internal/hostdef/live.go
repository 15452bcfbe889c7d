package hostdef

import (
	"encoding/json"
	"strings"

	"gsd-install/hosts/jsonedit"
	"gsd-install/internal/text"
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

// An Answer is what a spawn is to run with.
type Answer struct{ Effort resolver.Effort }

// Live is a host's extension point, through which it asks this program about each spawn.
type Live struct {
	// Extension gives the extension that asks the program at this absolute path.
	Extension func(program string) Extension
	// Read reads what the extension sent.
	Read func(input []byte) (Question, error)
	// Write gives the output that makes the spawn follow the answer.
	Write func(question Question, answer Answer) []byte
	// BeatsFiles says that the answer wins over an effort in the agent's file.
	BeatsFiles bool
	// Unreached describes the agents that the extension cannot reach.
	Unreached string
	// AwaitedTrust gives the step that the user has yet to take before the host runs the extension, or "". It is nil
	// for a host that runs whatever lies in the user's folder.
	AwaitedTrust func(s Surroundings, program string) string
	// Hooks is for an extension that is an entry in a list of the host's, which the user may edit too.
	Hooks HookList
}

// A HookList edits such a list. It knows our hook by its command, whatever else has been changed.
type HookList interface {
	HasOurs(document *jsonedit.Document) bool
	// Put makes ours ask the program. It moves no hook.
	Put(document *jsonedit.Document, program string) error
	// Remove takes ours out, and says what that leaves behind, or costs another hook.
	Remove(document *jsonedit.Document, s Surroundings) (warnings []string, err error)
	// Rivals describes the other hooks that may rewrite a spawn.
	Rivals(s Surroundings) []string
}

// ScriptLive is for an extension that is JavaScript of ours. It sends a Question as it is, and gets a bare level.
func ScriptLive(extension func(program string) Extension, unreached string) *Live {
	return &Live{
		Extension:  extension,
		Read:       readScriptsQuestion,
		Write:      func(_ Question, answer Answer) []byte { return []byte(answer.Effort) },
		BeatsFiles: true,
		Unreached:  unreached,
	}
}

func readScriptsQuestion(input []byte) (Question, error) {
	var question Question
	err := json.Unmarshal(input, &question)
	return question, err
}

// Asking fills the program's path into a script. A JSON string is a JavaScript one too.
func Asking(script, program string) string {
	return strings.Replace(script, `"PROGRAM"`, string(text.JSON(program)), 1)
}
