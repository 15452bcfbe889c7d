package codex

import (
	"bufio"
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"io"
	"strings"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/host"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

const (
	hooksFile = "hooks.json"
	hooksKey  = "hooks.PreToolUse"
)

func live() *host.Live {
	return &host.Live{
		Extension: extension,
		Read:      readQuestion,
		Write:     writeAnswer,
		Unreached: "a role whose file has an effort or a model, which beats the hook; " +
			"give those a project's policy with install --local",
		SeesSession:   true,
		NeedsArgs:     true,
		SessionEffort: sessionEffort,
		ReadQuota:     readQuota,
		AwaitedTrust:  awaitedTrust,
		Hooks:         hookList{},
	}
}

// encodedCommand wraps a PowerShell command so that cmd and PowerShell both run it the same way. Codex may use either.
func encodedCommand(command string) string {
	var littleEndian []byte
	for _, unit := range utf16.Encode([]rune(command)) {
		littleEndian = binary.LittleEndian.AppendUint16(littleEndian, unit)
	}
	return "powershell -NoProfile -NonInteractive -EncodedCommand " + base64.StdEncoding.EncodeToString(littleEndian)
}

func extension(program string) host.Extension {
	return host.Extension{
		Lists: []host.List{{File: hooksFile, Key: hooksKey, Items: []json.RawMessage{ourGroup(program)}}},
	}
}

// readQuestion parses the PreToolUse event that Codex sends to the hook.
func readQuestion(input []byte) (host.Question, error) {
	var event struct {
		Cwd       string
		Model     resolver.Model
		Session   string                     `json:"session_id"`
		Log       string                     `json:"transcript_path"`
		Arguments map[string]json.RawMessage `json:"tool_input"`
	}
	err := json.Unmarshal(input, &event)
	question := host.QuestionOf(event.Cwd, event.Arguments, "message")
	question.Agent = cmp.Or(question.Agent, "default")
	question.SessionModel = event.Model
	question.SessionLog = event.Log
	question.Session = event.Session
	return question, err
}

// sessionEffort returns the level of the latest turn in a session's log. Codex does not tell a hook that level.
func sessionEffort(log io.Reader) (level resolver.Effort) {
	const headBytes, maxLineBytes = 400, 32 << 20
	lines := bufio.NewScanner(log)
	lines.Buffer(nil, maxLineBytes)
	for lines.Scan() {
		line := lines.Bytes()
		head := line[:min(len(line), headBytes)] // the type comes early, and a line can be very long
		if gjson.GetBytes(head, "type").Str != "turn_context" {
			continue
		}
		model := resolver.Model(gjson.GetBytes(line, "payload.model").Str)
		setting := resolver.Effort(gjson.GetBytes(line, "payload.effort").Str)
		level = loggedLevel(cmp.Or(setting, catalog(findBundled).defaultLevel(model)), model)
	}
	return level
}

// writeAnswer returns the hook output that rewrites the arguments of the spawn.
func writeAnswer(question host.Question, answer host.Answer) []byte {
	type output struct {
		Event     string                     `json:"hookEventName"`
		Decision  string                     `json:"permissionDecision"` // must be "allow", or Codex ignores updatedInput
		Arguments map[string]json.RawMessage `json:"updatedInput"`
	}
	return host.EncodeASCII(struct {
		Output output `json:"hookSpecificOutput"`
		Notice string `json:"systemMessage,omitempty"`
	}{output{"PreToolUse", "allow", host.ArgumentsWith(question, answer)}, answer.Notice})
}

// spawnMatcher matches every name of the tool that spawns an agent.
const spawnMatcher = "spawn_agent$"

// A hook is one command that Codex runs before a tool call.
type hook struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Windows string `json:"commandWindows"`
	Timeout *int   `json:"timeout"`
	Async   bool   `json:"async,omitempty"`
	Status  string `json:"statusMessage,omitempty"`
}

// A group is a list of hooks, and the matcher that selects the tools they run for.
type group struct {
	Matcher *string `json:"matcher"`
	Hooks   []hook  `json:"hooks"`
}

// ourHook returns the hook that asks program about a spawn.
func ourHook(program string) hook {
	return hook{
		Type:    "command",
		Command: host.POSIXCommand(program, "codex"),
		Windows: encodedCommand(host.PowerShellCommand(program, "codex")),
		Timeout: new(host.HookTimeoutSeconds),
	}
}

// ourGroup returns the JSON of a group that has only our hook.
func ourGroup(program string) json.RawMessage {
	return text.JSON(group{new(spawnMatcher), []hook{ourHook(program)}})
}

// isOurs reports whether gsd-install wrote the hook, whatever program path it has.
func (h hook) isOurs() bool {
	// The command ends with the quoted path, so the prefix stops after the opening quote.
	prefix := strings.TrimSuffix(ourHook("").Command, "'")
	return strings.HasPrefix(h.Command, prefix)
}
