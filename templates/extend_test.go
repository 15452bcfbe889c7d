package templates_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"gsd-install/internal/testkit"
	"gsd-install/templates"
)

func loadFiles(files map[string]string) (templates.Set, error) {
	tree := fstest.MapFS{}
	for name, content := range files {
		tree[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return testkit.LoadTemplates([]templates.Source{{Name: "t", FS: tree}}, templates.Options{})
}

func extending(header string) string { return "---\n" + header + "\n---\nMore.\n" }

func TestAnExtensionStartsFromItsBaseInAnyFormat(t *testing.T) {
	for file, content := range map[string]string{
		"a.md": testkit.Agent("a", "model: opus\n"), "a.agent.md": testkit.Agent("a", "model: gpt-5\n"),
		"a.toml": "name = 'a'\ndescription = 'd'\nmodel = 'm'\ndeveloper_instructions = 'The prompt of a.'\n",
		"gemini/a.md": testkit.Agent("a", "kind: local\nmodel: gemini-3.5-flash\n"+
			""), "opencode/a.md": "---\ndescription: d\nmodel: a/b\n---\nThe prompt of a.",
	} {
		base := testkit.Must(loadFiles(map[string]string{file: content})).Templates[0]
		set, err := loadFiles(map[string]string{
			file:   content,
			"x.md": extending("extends: a\neffort: low"),
			"y.md": extending("extends: a\nname: b\nmodel: null"),
			"z.md": extending("extends: b\nname: c\ntools: Read"),
		})
		got := ""
		for _, agent := range testkit.Must(set, err).Templates {
			got += fmt.Sprintln(
				agent.Name,
				agent.Model == base.Model,
				agent.Effort.Text,
				agent.Tools.Allowed,
				strings.Count(agent.Body, "More"),
			)
		}
		if got != "a true low [] 1\nb false  [] 1\nc false  [Read] 2\n" || set.Templates[0].Format != base.Format {
			t.Errorf("%s gave\n%s", file, got)
		}
	}
}

func TestAnExtensionThatCannotWorkNamesItsFiles(t *testing.T) {
	for want, files := range map[string]map[string]string{
		`t/x.md:2: extends "nobody"`:  {"x.md": extending("extends: nobody")},
		"in a circle: t/x.md, t/y.md": {"x.md": extending("extends: y\nname: x"), "y.md": extending("extends: x\nname: y")},
		`t/y.md: takes the place of "a", as t/x.md does`: {
			"a.md": testkit.Agent("a", ""), "x.md": extending("extends: a"), "y.md": extending("extends: a"),
		},
	} {
		if _, err := loadFiles(files); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAFilesFormatIsRecognized(t *testing.T) {
	for header, want := range map[string]templates.Format{
		"model: haiku\n": templates.ClaudeFormat, "model: gpt-5\n": templates.CopilotFormat,
	} {
		if got := testkit.Template("a.agent.md", testkit.Agent("a", header)).Format; got != want {
			t.Errorf("%q is %q", header, got)
		}
	}
	agent := testkit.Template(
		"a.md",
		testkit.Agent("a", "temperature: 0.2\ntools: [read_many_files, mcp_db_query]\nmax_turns: 5\n"),
	)
	if agent.Format != templates.GeminiFormat ||
		!slices.Equal(agent.Tools.Allowed, []string{"Read", "mcp__db__query"}) {
		t.Errorf("%+v", agent)
	}
}
