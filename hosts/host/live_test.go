package host

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"gsd-install/internal/testkit"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

func TestThePOSIXHookPrintsOnlyACompleteAnswerAndNeverFails(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there is no /bin/sh")
	}
	for name, c := range map[string]struct{ script, want string }{
		"the arguments":     {`echo "$# $*"`, "2 hook toy"},
		"a percent sign":    {`printf '%s\n' '%d\t'`, `%d\t`},
		"standard error":    {"echo noise >&2; echo answer", "answer"},
		"a failure":         {"echo half; exit 2", ""},
		"a missing program": {"", ""},
	} {
		program := filepath.Join(t.TempDir(), `it's a "$program"`)
		if c.script != "" {
			testkit.Must(0, os.WriteFile(program, []byte("#!/bin/sh\n"+c.script), 0o755))
		}
		output, err := exec.Command("/bin/sh", "-c", POSIXCommand(program, "toy")).CombinedOutput()
		equal(t, name+": error", err, nil)
		equal(t, name, string(output), c.want)
	}
}

func TestThePowerShellHookQuotesTheProgramAndNeverFails(t *testing.T) {
	equal(t, "command", PowerShellCommand(`C:\it's.exe`, "toy"),
		`try { $answer = & 'C:\it''s.exe' hook toy; if ($LASTEXITCODE -eq 0) { $answer } } catch { }; exit 0`)
}

func argumentsOf(object string) (arguments map[string]json.RawMessage) {
	testkit.Must(0, json.Unmarshal([]byte(object), &arguments))
	return arguments
}

func TestAQuestionIsReadFromTheSpawningCall(t *testing.T) {
	for name, c := range map[string]struct {
		arguments string
		want      Question
	}{
		"every argument": {
			`{"agent_type": "a", "model": "m", "job": "do it", "task_name": "n", "reasoning_effort": "low"}`,
			Question{Agent: "a", Dir: "/p", Model: "m", Task: "do it", TaskName: "n", CallersEffort: "low"},
		},
		"no arguments": {`null`, Question{Dir: "/p"}},
		"a wrong type": {`{"agent_type": "a", "model": 3}`, Question{Agent: "a", Dir: "/p"}},
	} {
		c.want.arguments = argumentsOf(c.arguments)
		equal(t, name, QuestionOf("/p", argumentsOf(c.arguments), "job"), c.want)
	}
}

func TestAnAnswerReplacesOnlyTheArgumentsThatItSets(t *testing.T) {
	const original = `{"model":"m","reasoning_effort":"low","z":[1]}`
	question := QuestionOf("", argumentsOf(original), "job")
	for name, c := range map[string]struct {
		answer Answer
		want   string
	}{
		"nothing":   {Answer{}, original},
		"an effort": {Answer{Effort: "max"}, `{"model":"m","reasoning_effort":"max","z":[1]}`},
		"a model":   {Answer{Model: "n"}, `{"model":"n","reasoning_effort":"low","z":[1]}`},
	} {
		equal(t, name, string(text.JSON(ArgumentsWith(question, c.answer))), c.want)
	}
	equal(t, "the question afterwards", string(text.JSON(question.arguments)), original)
	equal(t, "no arguments", string(text.JSON(ArgumentsWith(Question{}, Answer{Model: "n"}))), `{"model":"n"}`)
}

func TestAHooksOutputIsASCII(t *testing.T) {
	for value, want := range map[string]string{
		"a<\x7f": "\"a<\x7f\"",
		"\u0080": `"\u0080"`,
		"é":      `"\u00e9"`,
		"😀":      `"\ud83d\ude00"`,
	} {
		equal(t, value, string(EncodeASCII(value)), want)
	}
}

func TestAScriptSendsItsQuestionAsJSON(t *testing.T) {
	live := ScriptLive(nil, "some")
	equal(t, "traits", []any{live.BeatsFiles, live.SeesSession, live.Unreached}, []any{true, true, "some"})
	got, err := live.Read([]byte(`{"v": 1, "agent": "a", "cwd": "/p", "model": "m", "runs_on": "r", "task": "t",
		"offered": ["low"], "session_model": "s", "session_effort": "high", "effort": "max", "callers_effort": "low",
		"scripted": true, "skills": [{"name": "k", "effort": "medium"}]}`))
	equal(t, "error", err, nil)
	equal(t, "question", got, Question{
		Version: 1, Agent: "a", Dir: "/p", Model: "m", RunsOn: "r", Task: "t", Offered: []resolver.Effort{"low"},
		SessionModel: "s", SessionEffort: "high", Effort: "max", CallersEffort: "low", IsScripted: true,
		Skills: []UsedSkill{{Name: "k", Effort: "medium"}},
	})
	if _, err := live.Read([]byte("{")); err == nil {
		t.Error("broken JSON was read")
	}
}

func TestAScriptFromAnEarlierReleaseGetsABareLevel(t *testing.T) {
	for name, c := range map[string]struct {
		version int
		answer  Answer
		want    string
	}{
		"an old script":    {0, Answer{Effort: "low", Model: "m"}, "low"},
		"a current script": {1, Answer{Effort: "low", Model: "m"}, `{"effort":"low","model":"m"}`},
		"an empty answer":  {1, Answer{}, "{}"},
	} {
		equal(t, name, string(ScriptLive(nil, "").Write(Question{Version: c.version}, c.answer)), c.want)
	}
}

func TestTheProgramsPathIsQuotedIntoAScriptOnce(t *testing.T) {
	equal(t, "script", ScriptWithProgram(`a("PROGRAM", "PROGRAM")`, `C:\"x"`), `a("C:\\\"x\"", "PROGRAM")`)
}
