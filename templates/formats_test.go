package templates

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
)

// parse reads a Claude Code template as Scan would.
func parse(text string) (Template, []Problem, error) {
	return decode("t.md", strings.ReplaceAll(text, "\r\n", "\n"))
}

type sample struct{ file, text, want string }

func samples() []sample {
	const role = "description = 'd'\ndeveloper_instructions = 'x'\n"
	return []sample{
		{"r.toml", role + "model = 'gpt-5.5'\nmodel_reasoning_effort = 'low'\nsandbox_mode = 'read-only'",
			"codex r gpt-5.5 low {true [Read Grep Glob] []}"},
		{"r.toml", role + "name = 'a: b'", "codex a: b   {false [] []}"},
		{"c.agent.md", file("description: d\nmodel: [GPT-5, Other]\nreasoning-effort: max\n" +
			"tools: [codebase, edit/editFiles, db/query, git/*, read/terminalLastCommand, vscodeAPI]"),
			"copilot c GPT-5 max {true [Grep Glob Edit mcp__db__query mcp__git] []}"},
		{"c.agent.md", file("name: 'SE: Security'\ndescription: d\ntools: ['*']"), "copilot SE: Security   {false [] []}"},
		{"o.md", file("description: d\nmode: subagent\nvariant: low\ntools:\n  write: false\n  bash: true"),
			"opencode o  low {false [] [Write]}"},
		{"o.md", file("description: a: b\npermission:\n  edit: ask\n  bash: {'*': deny, 'git *': allow}"),
			"opencode o   {false [] [Write Edit Bash NotebookEdit]}"},
		{"o.md", file("description: d\npermission: {'*': deny, read: allow}"), "opencode o   {true [Read] []}"},

		{"t.md", file("name: t\ndescription: d\neffortLevel: low"), " t  low {false [] []}"},
		{"t.md", file("name: t\ndescription: d\nreasoning-effort: low"), " t  low {false [] []}"},
		{"t.md", file("name: t\ndescription: d\ndisallowedTools: “Bash”"), " t   {false [] [Bash]}"},
		{"t.md", file("name: t\ndescription: d\ndisallowedTools: Bash; Edit"), " t   {false [] [Bash Edit]}"},
		{"t.md", file("name: t\ndescription: d\ndenied_tools: shell"), " t   {false [] [Bash]}"},
		{"t.md", file("name: t\ndescription: d\nallowed_tools: Read"), " t   {true [Read] []}"},
		{"t.md", file("name: t\ndescription: d\ntools: ['codebase']"), " t   {true [Grep Glob] []}"},
		{"t.md", file("name: t\ndescription: d\ntools: Read, bash"), " t   {true [Read bash] []}"},
	}
}

func TestEachFormatIsDecodedToItsNameModelEffortAndLimit(t *testing.T) {
	for _, c := range samples() {
		read, _, err := decode(c.file, c.text)
		got := fmt.Sprintf("%s %s %s %s %v", read.Format, read.Name, read.Model, read.Effort.Text, read.Tools)
		if err != nil || got != c.want {
			t.Errorf("%q: got %q, %v; want %q", c.text, got, err, c.want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, c := range samples() {
		f.Add(c.file, c.text)
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		read, _, err := decode(strings.ToValidUTF8(name, ""), text)
		if err == nil && (read.FileName == "" || read.Description == "" || strings.Contains(read.FileName, "/")) {
			t.Fatalf("%q gives %+v", text, read)
		}
	})
}

func TestOnlyAgentsAreTakenFromAPluginAndMarkdownBeatsTOML(t *testing.T) {
	set, err := load(map[string]string{
		"kit/.claude-plugin/plugin.json": "{}",
		"kit/agents/a.md":                agent("a"),
		"kit/agents/a.toml":              "name = 'a'\ndescription = 'd'\ndeveloper_instructions = 'x'",
		"kit/agents/commands/b.md":       agent("b"),
		"kit/commands/c.md":              agent("c"),
		"kit/skills/d/notes.md":          agent("d"),
		"other/SKILL.md":                 agent("e"),
		"other/commands/f.md":            agent("f"),
		"pyproject.toml":                 "[project]\nname = 'x'",
	}, Options{})
	want := "[src/kit/agents/a.md src/kit/agents/commands/b.md src/other/commands/f.md]"
	if got := fmt.Sprint(paths(set)); err != nil || got != want || len(set.Skipped) != 4 {
		t.Errorf("got %s, %v, and skipped %v", got, err, set.Skipped)
	}
}

func TestScanLeavesPromptsOnDiskAndNoticesAChange(t *testing.T) {
	prompt := strings.Repeat("A line.\r\n", 400_000)
	fsys := fstest.MapFS{"a.md": {Data: []byte(agent("a") + prompt)}}
	sources, size := []Source{{Name: "src", FS: fsys}}, func(t Template) int { return len(t.Body) }
	set, _, err := Scan(sources, Options{}, PromptBudget{Bytes: 4 << 20}, size)
	if err != nil || set.Templates[0].Body == "" {
		t.Fatalf("a prompt that fits the room was dropped, or: %v", err)
	}
	set, sizes, err := Scan(sources, Options{}, PromptBudget{Bytes: 4 << 20, PerTemplate: 2 << 20}, size)
	if err != nil || set.Templates[0].Body != "" {
		t.Fatalf("the prompt was kept, or: %v", err)
	}
	if whole, err := set.Templates[0].WithBody(&Buffers{}); err != nil || len(whole.Body) != sizes[0] {
		t.Errorf("%d bytes of %d, %v", len(whole.Body), sizes[0], err)
	}
	fsys["a.md"].Data[len(prompt)] = '!'
	if _, err := set.Templates[0].WithBody(&Buffers{}); err == nil {
		t.Error("a changed template was taken for the checked one")
	}
}
