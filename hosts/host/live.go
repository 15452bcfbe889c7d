package host

import (
	"encoding/json"
	"io"
	"strings"

	"gsd-install/internal/jsonedit"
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

// A Question is one spawn, or one turn that a skill is part of.
type Question struct {
	// Agent is empty for the session's own turn.
	Agent string `json:"agent"`
	Dir   string `json:"cwd"`
	// Model is the one that the spawning call names, and RunsOn the one that the host has settled on, once it has.
	Model  resolver.Model `json:"model"`
	RunsOn resolver.Model `json:"runs_on"`
	// Task is at least the start of what the agent is asked to do, and TaskName what the call names that.
	Task     string `json:"task"`
	TaskName string `json:"-"`
	// Offered has the only levels that the model takes, where the host knows them.
	Offered []resolver.Effort `json:"offered"`
	// SessionModel and SessionEffort are what the spawn runs on if nothing else chooses.
	SessionModel  resolver.Model  `json:"-"`
	SessionEffort resolver.Effort `json:"session_effort"`
	// Effort is what the host is about to send, and CallersEffort the one in the spawning call.
	Effort        resolver.Effort `json:"effort"`
	CallersEffort resolver.Effort `json:"callers_effort"`
	// IsScripted says that a script has spawned it, whose own effort shows only in Effort.
	IsScripted bool `json:"scripted"`
	// Skills has those of this turn, in the order that they came.
	Skills []UsedSkill `json:"skills"`
	// Version is 0 from a script of an earlier release, which takes only a bare level.
	Version int `json:"v"`
	// SessionLog is a file from which Live.SessionEffort can tell that.
	SessionLog string `json:"-"`

	arguments map[string]json.RawMessage
}

// A UsedSkill is one that has been typed or called, with its own effort.
type UsedSkill struct {
	Name   string          `json:"name"`
	Effort resolver.Effort `json:"effort"`
}

// An Answer is what a spawn is to run with. What is empty stays as it is.
type Answer struct {
	Effort resolver.Effort `json:"effort,omitempty"`
	Model  resolver.Model  `json:"model,omitempty"`
}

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
	// SeesSession says that a Question tells the session's effort, by itself or through SessionEffort, which may be nil.
	SeesSession   bool
	SessionEffort func(log io.Reader) resolver.Effort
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
	// Conflicting describes the other hooks that may rewrite a spawn.
	Conflicting(s Surroundings) []string
}

// ScriptLive is for an extension that is JavaScript of ours. It sends a Question as it is, and gets an Answer.
func ScriptLive(extension func(program string) Extension, unreached string) *Live {
	return &Live{
		Extension:   extension,
		Read:        readScriptsQuestion,
		Write:       writeScriptsAnswer,
		SeesSession: true,
		BeatsFiles:  true,
		Unreached:   unreached,
	}
}

func readScriptsQuestion(input []byte) (Question, error) {
	var sent struct {
		Question
		SessionModel resolver.Model `json:"session_model"`
	}
	err := json.Unmarshal(input, &sent)
	sent.Question.SessionModel = sent.SessionModel
	return sent.Question, err
}

func writeScriptsAnswer(question Question, answer Answer) []byte {
	if question.Version == 0 {
		return []byte(answer.Effort)
	}
	return text.JSON(answer)
}

// ScriptWithProgram fills the program's path into a script. A JSON string is a JavaScript one too.
func ScriptWithProgram(script, program string) string {
	return strings.Replace(script, `"PROGRAM"`, string(text.JSON(program)), 1)
}
