package codex

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/pelletier/go-toml/v2"

	"gsd-install/hosts/jsonedit"
	"gsd-install/internal/hostdef"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

const (
	hooksFile = "hooks.json"
	hooksKey  = "hooks.PreToolUse"
)

func live() *hostdef.Live {
	return &hostdef.Live{
		Extension: extension,
		Read:      readQuestion,
		Write:     writeAnswer,
		Unreached: "a role whose file has an effort, which beats the hook; " +
			"give those a project's policy with install --local",
		AwaitedTrust: awaitedTrust,
	}
}

func hookItem(program string) json.RawMessage {
	type hook struct {
		Type    string `json:"type"`
		Command string `json:"command"`
		Windows string `json:"commandWindows"`
		Timeout int    `json:"timeout"`
	}
	return text.JSON(struct {
		Matcher string `json:"matcher"`
		Hooks   []hook `json:"hooks"`
	}{"spawn_agent$", []hook{{
		Type:    "command",
		Command: hostdef.POSIXCommand(program, "codex"),
		Windows: fromAnyShell(hostdef.PowerShellCommand(program, "codex")),
		Timeout: hostdef.PatienceSeconds,
	}}})
}

// fromAnyShell wraps a PowerShell command so that cmd and PowerShell, either of which Codex may use, read it alike.
func fromAnyShell(command string) string {
	var littleEndian []byte
	for _, unit := range utf16.Encode([]rune(command)) {
		littleEndian = binary.LittleEndian.AppendUint16(littleEndian, unit)
	}
	return "powershell -NoProfile -NonInteractive -EncodedCommand " + base64.StdEncoding.EncodeToString(littleEndian)
}

func extension(program string) hostdef.Extension {
	return hostdef.Extension{
		Lists: []hostdef.List{{File: hooksFile, Key: hooksKey, Items: []json.RawMessage{hookItem(program)}}},
	}
}

func readQuestion(input []byte) (hostdef.Question, error) {
	var event struct {
		Cwd       string
		Model     resolver.Model
		Arguments map[string]json.RawMessage `json:"tool_input"`
	}
	err := json.Unmarshal(input, &event)
	question := hostdef.QuestionOf(event.Cwd, event.Arguments, "message")
	question.Agent = cmp.Or(question.Agent, "default")
	question.SessionModel = event.Model
	return question, err
}

func writeAnswer(question hostdef.Question, answer hostdef.Answer) []byte {
	type output struct {
		Event     string                     `json:"hookEventName"`
		Decision  string                     `json:"permissionDecision"` // without allow, the rewrite is ignored
		Arguments map[string]json.RawMessage `json:"updatedInput"`
	}
	return hostdef.EncodeASCII(
		map[string]output{"hookSpecificOutput": {"PreToolUse", "allow", hostdef.ArgumentsWith(question, answer)}},
	)
}

// awaitedTrust looks for the user's word on the hook at our place in the list. Whether that word is about the hook as
// it now stands, only Codex can tell.
func awaitedTrust(s hostdef.Surroundings, program string) string {
	position := -1
	if document, err := jsonedit.Parse(string(s.ReadFile(filepath.Join(s.GlobalDir, hooksFile)))); err == nil {
		ours := jsonedit.Identity(hookItem(program))
		position = slices.IndexFunc(document.Items(strings.Split(hooksKey, ".")), func(item json.RawMessage) bool {
			return jsonedit.Identity(item) == ours
		})
	}
	var config struct {
		Hooks struct {
			State map[string]struct {
				Hash    string `toml:"trusted_hash"`
				Enabled *bool
			}
		}
	}
	_ = toml.Unmarshal(s.ReadFile(filepath.Join(s.GlobalDir, "config.toml")), &config) // a broken one trusts nothing
	for key, state := range config.Hooks.State {
		isOurs := strings.HasSuffix(key, fmt.Sprintf("%s%c%s:pre_tool_use:%d:0",
			filepath.Base(s.GlobalDir), filepath.Separator, hooksFile, position))
		if isOurs && state.Hash != "" && (state.Enabled == nil || *state.Enabled) {
			return ""
		}
	}
	return "the hook is skipped until you trust it; start codex, and trust it under /hooks"
}
