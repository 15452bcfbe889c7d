package host

import (
	"encoding/json"
	"io"
	"strconv"
	"strings"
	"time"

	"gsd-install/internal/jsonedit"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

// An Extension is what `live on` puts into a host's folder.
type Extension struct {
	// Files maps the slash-separated path of each file, relative to the host's folder, to its content.
	Files map[string]string
	// Lists has the items to add to the host's own JSON files.
	Lists []List
}

// A List names a list in one of the host's own JSON files, and has the items to add to it.
type List struct {
	// File is relative to the host's folder.
	File string
	// Key is the dotted path of the list in that file.
	Key   string
	Items []json.RawMessage
}

// A Question is what the extension tells us about one spawn, or about one turn that uses a skill. The JSON names are
// those that our scripts send.
type Question struct {
	// Agent is the agent's name. It is empty for a turn of the session itself.
	Agent string `json:"agent"`
	// Dir is the session's working directory.
	Dir string `json:"cwd"`
	// Model is the model that the spawning call names, if it names one.
	Model resolver.Model `json:"model"`
	// RunsOn is the model that the host has chosen for the agent. It is empty if the host has not chosen yet.
	RunsOn resolver.Model `json:"runs_on"`
	// Task is what the agent is asked to do, or at least the start of it.
	Task string `json:"task"`
	// TaskName is the name that the spawning call gives to the task.
	TaskName string `json:"-"`
	// Offered lists the only levels that the model takes, if the host knows them.
	Offered []resolver.Effort `json:"offered"`
	// SessionModel and SessionEffort are what the session runs on. The spawn gets them if nothing else chooses.
	SessionModel  resolver.Model  `json:"-"`
	SessionEffort resolver.Effort `json:"session_effort"`
	// Effort is the level that the host is about to send.
	Effort resolver.Effort `json:"effort"`
	// CallersEffort is the level that the spawning call names, if it names one.
	CallersEffort resolver.Effort `json:"callers_effort"`
	// IsScripted reports whether a script spawned the agent. A level that the script chose shows only in Effort.
	IsScripted bool `json:"scripted"`
	// Skills lists the skills that were used in this turn, in order.
	Skills []UsedSkill `json:"skills"`
	// Quota is the host's latest reading, if it sends one.
	Quota Quota `json:"quota"`
	// Version is the version of the protocol. A script from an earlier release sends none, and expects a bare level as
	// the answer.
	Version int `json:"v"`
	// SessionLog is the path of the log from which Live.SessionEffort can read the session's effort.
	SessionLog string `json:"-"`
	// Session names the session, on a host whose extension cannot remember what it has shown.
	Session string `json:"-"`

	// arguments has all the arguments of the spawning call, for ArgumentsWith.
	arguments map[string]json.RawMessage
}

// A UsedSkill is a skill that the user typed or the model called, and the effort that the skill itself sets.
type UsedSkill struct {
	Name   string          `json:"name"`
	Effort resolver.Effort `json:"effort"`
}

// An Answer tells the extension what a spawn is to run with. An empty field leaves that value alone.
type Answer struct {
	Effort resolver.Effort `json:"effort,omitempty"`
	Model  resolver.Model  `json:"model,omitempty"`
	// Notice tells the user that the saver has lowered the spawn. It is to be shown once in a session.
	Notice string `json:"notice,omitempty"`
}

// Live describes a host's extension point, through which the host asks this program about each spawn.
type Live struct {
	// Extension returns the extension to install, given the absolute path of this program.
	Extension func(program string) Extension
	// Read parses what the extension sent to this program's standard input.
	Read func(input []byte) (Question, error)
	// Write returns the output that makes the host apply the answer.
	Write func(question Question, answer Answer) []byte
	// BeatsFiles reports whether an answer overrides the effort and the model in the agent's file.
	BeatsFiles bool
	// SeesSession reports whether we can learn the session's effort during a spawn, either from the Question or through
	// SessionEffort.
	SeesSession bool
	// NeedsArgs reports whether the host's arguments can change a spawn in a way that the Question does not show.
	NeedsArgs bool
	// SessionEffort reads the session's current effort from the file that Question.SessionLog names. It may be nil.
	SessionEffort func(log io.Reader) resolver.Effort
	// ReadQuota returns the latest reading of the user's quota. It is nil if the host has none.
	ReadQuota func(s Surroundings, question Question, now time.Time) Quota
	// Unreached describes, for the user, the agents that the extension cannot affect.
	Unreached string
	// AwaitedTrust returns what the user must still do before the host will run the extension, or "" if nothing.
	// It is nil for a host that runs whatever is in the user's global folder.
	AwaitedTrust func(s Surroundings, program string) string
	// Hooks is set if the extension is an entry in a list of hooks that the user may edit too. It is otherwise nil.
	Hooks HookList
}

// SeesQuota reports whether the extension can learn how much of the quota is used. l may be nil.
func (l *Live) SeesQuota() bool { return l != nil && l.ReadQuota != nil }

// A HookList edits a host's list of hooks. It recognizes our hook by its command, whatever else the user has changed.
type HookList interface {
	// HasOurs reports whether the list has our hook.
	HasOurs(document *jsonedit.Document) bool
	// Put adds our hook, or updates it, so that it runs program. It does not move any hook.
	Put(document *jsonedit.Document, program string) error
	// Remove removes our hook. It returns warnings about anything that is left behind, and about any effect on the user's
	// other hooks.
	Remove(document *jsonedit.Document, s Surroundings) (warnings []string, err error)
	// Conflicting returns a description of each other hook that may rewrite a spawn.
	Conflicting(s Surroundings) []string
}

// ScriptLive returns the Live of a host whose extension is a JavaScript file of ours. The script sends a Question and
// receives an Answer, both as JSON.
func ScriptLive(extension func(program string) Extension, unreached string) *Live {
	return &Live{
		Extension:   extension,
		Read:        readScriptQuestion,
		Write:       writeScriptAnswer,
		SeesSession: true,
		BeatsFiles:  true,
		Unreached:   unreached,
	}
}

func readScriptQuestion(input []byte) (Question, error) {
	var sent struct {
		Question
		SessionModel resolver.Model `json:"session_model"`
	}
	err := json.Unmarshal(input, &sent)
	sent.Question.SessionModel = sent.SessionModel
	return sent.Question, err
}

func writeScriptAnswer(question Question, answer Answer) []byte {
	if question.Version == 0 {
		return []byte(answer.Effort)
	}
	return text.JSON(answer)
}

// ScriptWithProgram returns script with its first "PROGRAM" replaced by the program's path. The path is quoted as a
// JSON string, which is also a valid JavaScript string.
func ScriptWithProgram(script, program string) string {
	return strings.Replace(script, `"PROGRAM"`, string(text.JSON(program)), 1)
}

// ProtocolOf returns the Question.Version that one of our scripts sends. It returns 0 for a script that sends none, and
// for any other file.
func ProtocolOf(script string) int {
	_, rest, _ := strings.Cut(script, "JSON.stringify({ v: ")
	digits, _, _ := strings.Cut(rest, ",")
	version, _ := strconv.Atoi(digits) // 0 if there is no number
	return version
}

// WithoutComments returns one of our scripts without its comments, blank lines and indentation. It is only for
// comparing two versions of a script, and does not parse JavaScript.
func WithoutComments(script string) string {
	var code strings.Builder
	for line := range strings.Lines(script) {
		line = strings.TrimSpace(line)
		isBlock := strings.HasPrefix(line, "/*") && strings.Index(line, "*/") == len(line)-len("*/")
		line, _, _ = strings.Cut(" "+line, " //")
		if line = strings.TrimSpace(line); line != "" && !isBlock {
			code.WriteString(line + "\n")
		}
	}
	return code.String()
}
