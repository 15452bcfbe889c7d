package codex

import (
	"strings"
	"testing"

	"gsd-install/hosts/host"
	"gsd-install/internal/testkit"
	"gsd-install/resolver"
)

func TestAnAnswerKeepsEveryArgumentOfTheCall(t *testing.T) {
	question := testkit.Must(readQuestion([]byte(`{"model": "m", "tool_input": {"message": "é", "fork_turns": 1}}`)))
	answer := string(writeAnswer(question, host.Answer{Effort: resolver.Low}))
	const want = `"updatedInput":{"fork_turns":1,"message":"\u00e9","reasoning_effort":"low"}`
	if question.Agent != "default" || question.SessionModel != "m" || !strings.Contains(answer, want) {
		t.Errorf("%+v gets %s", question, answer)
	}
}

func TestARequestThatAForkCopiedIsMarked(t *testing.T) {
	request := func(thread string) string {
		return `{"type": "token_usage_record", "payload": {"thread_id": "` + thread +
			`", "usage": {"input_tokens": 10, "cached_input_tokens": 3, "output_tokens": 1}}}`
	}
	records := testkit.Records(logFormat(),
		`{"type": "session_meta", "payload": {"id": "child", "agent_role": "worker"}}`, request("parent"), request("child"))
	if len(records) != 2 || !records[0].IsCopy || records[1].IsCopy || records[1].Tokens.Input != 7 {
		t.Errorf("%+v", records)
	}
}
