package claude

import (
	"strings"
	"testing"

	"gsd-install/hosts/host"
	"gsd-install/hosts/logs"
	"gsd-install/internal/testkit"
	"gsd-install/resolver"
)

func TestATemplateKeepsItsHeaderButNotAModelOfAnotherVendor(t *testing.T) {
	template := testkit.Template("a.md", testkit.Agent("a", "color: red # mine\nmodel: gpt-5.5\n"))
	content, notes := Host().Render(template, host.Setup{Effort: host.Fit{Written: resolver.Low}})
	const want = "---\neffort: low\nname: a\ndescription: d\ncolor: red # mine\n---\nThe prompt of a.\n"
	if content.String() != want || len(notes) != 1 {
		t.Errorf("got %q, with the notes %q", content, notes)
	}
}

func TestAPromptIsNeverReadAsASlashCommand(t *testing.T) {
	args, stdin := launcher{}.Command(host.Call{Agent: host.File{Name: "a"}, Effort: resolver.Inherit, Prompt: "/x"})
	if strings.Join(args, " ") != "--agent a -p" || stdin != " /x" {
		t.Errorf("%q, with %q", args, stdin)
	}
}

func TestTheBlocksOfAReplyAreOneRequest(t *testing.T) {
	const block = `{"type": "assistant", "attributionAgent": "a", "effort": "low", "timestamp": "t", "requestId": "r",
		"message": {"id": "m", "usage": {"input_tokens": 1, "output_tokens": 2}}}`
	records := testkit.Records(logFormat(), block, block)
	if len(records) != 1 || records[0].Context.Agent != "a" || records[0].Tokens != (logs.Tokens{Input: 1, Output: 2}) {
		t.Errorf("%+v", records)
	}
}

func TestTheProgramsPathStaysTextInTheScript(t *testing.T) {
	script := extension(`/a "b"`).Files["skills/live-effort/hooks/register.js"]
	if !strings.Contains(script, `const program = "/a \"b\"";`) {
		t.Errorf("%.300s", script)
	}
}
