package copilot

import (
	"strings"
	"testing"

	"gsd-install/hosts/host"
	"gsd-install/internal/testkit"
)

func TestOnlyToolsThatAreGrantedWholeAreListed(t *testing.T) {
	template := testkit.Template("a.md", testkit.Agent("a", "tools: Read, Bash(git *), mcp__db__query\nskills: s\n"))
	content, _ := Host().Render(template, host.Setup{})
	if !strings.Contains(content.String(), "tools: [Read, db/query]\nskills: [s]\n") {
		t.Error(content)
	}
}

func TestTheEffortInTheSpawningCallIsRead(t *testing.T) {
	question := testkit.Must(readQuestion([]byte(`{"toolArgs": {"agent_type": "task", "reasoning_effort": "max"}}`)))
	if question.Agent != "task" || question.CallersEffort != "max" {
		t.Errorf("%+v", question)
	}
}
