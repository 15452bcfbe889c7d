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
		SessionEffort: sessionEffort,
		AwaitedTrust:  awaitedTrust,
		Hooks:         hookList{},
	}
}

// fromAnyShell wraps a PowerShell command so that cmd and PowerShell, either of which Codex may use, read it alike.
func fromAnyShell(command string) string {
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

func readQuestion(input []byte) (host.Question, error) {
	var event struct {
		Cwd       string
		Model     resolver.Model
		Log       string                     `json:"transcript_path"`
		Arguments map[string]json.RawMessage `json:"tool_input"`
	}
	err := json.Unmarshal(input, &event)
	question := host.QuestionOf(event.Cwd, event.Arguments, "message")
	question.Agent = cmp.Or(question.Agent, "default")
	question.SessionModel = event.Model
	question.SessionLog = event.Log
	return question, err
}

// sessionEffort gives the level of the log's latest turn, since the hook itself is not told it.
func sessionEffort(log io.Reader) (level resolver.Effort) {
	const headBytes, mostBytes = 400, 32 << 20
	lines := bufio.NewScanner(log)
	lines.Buffer(nil, mostBytes)
	for lines.Scan() {
		if line := lines.Bytes(); gjson.GetBytes(line[:min(len(line), headBytes)], "type").Str == "turn_context" {
			model := resolver.Model(gjson.GetBytes(line, "payload.model").Str)
			setting := resolver.Effort(gjson.GetBytes(line, "payload.effort").Str)
			level = sentLevel(cmp.Or(setting, defaultLevel(model)), model)
		}
	}
	return level
}

func writeAnswer(question host.Question, answer host.Answer) []byte {
	type output struct {
		Event     string                     `json:"hookEventName"`
		Decision  string                     `json:"permissionDecision"` // without allow, the rewrite is ignored
		Arguments map[string]json.RawMessage `json:"updatedInput"`
	}
	return host.EncodeASCII(
		map[string]output{"hookSpecificOutput": {"PreToolUse", "allow", host.ArgumentsWith(question, answer)}},
	)
}

const spawnMatcher = "spawn_agent$"

// A hook is one command that Codex runs.
type hook struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Windows string `json:"commandWindows"`
	Timeout *int   `json:"timeout"`
	Async   bool   `json:"async,omitempty"`
	Status  string `json:"statusMessage,omitempty"`
}

// A group is the hooks of the tools that fit one matcher.
type group struct {
	Matcher *string `json:"matcher"`
	Hooks   []hook  `json:"hooks"`
}

func ourHook(program string) hook {
	return hook{
		Type:    "command",
		Command: host.POSIXCommand(program, "codex"),
		Windows: fromAnyShell(host.PowerShellCommand(program, "codex")),
		Timeout: new(host.HookTimeoutSeconds),
	}
}

func ourGroup(program string) json.RawMessage {
	return text.JSON(group{new(spawnMatcher), []hook{ourHook(program)}})
}

// isOurs says that the command is ours, whichever program it asks.
func (h hook) isOurs() bool {
	return strings.HasPrefix(h.Command, strings.TrimSuffix(ourHook("").Command, "'"))
}
