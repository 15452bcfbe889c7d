package templates

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gopkg.in/yaml.v3"
)

func file(header string) string { return "---\n" + header + "\n---\nPrompt.\n" }

func mustParse(t *testing.T, text string) (Template, string) {
	t.Helper()
	template, warnings, err := parse(text)
	if err != nil {
		t.Fatalf("parse(%q): %v", text, err)
	}
	return template, fmt.Sprint(warnings)
}

func TestHeadersAreReadAsTheirAuthorsMeant(t *testing.T) {
	for name, c := range map[string]struct{ header, description, warning string }{
		"clean": {"name: a\ndescription: d\ntools: Read", "d", ""},
		"colon": {"name: a\ndescription: Note: d\ntools: Read", "Note: d", "line 3: description is " +
			"not valid YAML"},
		"example": {"name: a\ndescription: d\n<example>\nContext: x\nuser: \"y\"\n" +
			"</example>\ntools: Read", "d\n<example>\nContext: x\nuser: \"y\"\n</example>", "not valid YAML"},
		"two examples": {
			"name: a\ndescription: d\nuser: 1\nuser: 2\ntools: Read", "d\nuser: 1\nuser: 2", "not valid YAML",
		},
		"unclosed quote":   {"name: a\ndescription: \"d\ntools: Read\ncolor: red\"", `"d`, "not valid YAML"},
		"inner quotes":     {"name: a\ndescription: \"x\" or \"y\"\ntools: Read", `"x" or "y"`, "not valid YAML"},
		"brackets":         {"name: a\ndescription: [draft]\ntools: Read", "[draft]", "not valid YAML"},
		"number":           {"name: a\ndescription: 12\ntools: Read", "12", "not valid YAML"},
		"block then loose": {"name: a\ndescription: |\n  d\nuser: hi\ntools: Read", "d\nuser: hi", "not valid YAML"},
		"folded":           {"name: a\ndescription: >\n  d\n  e\ntools: Read", "d e", ""},
		"capitals":         {"Name: a\nDESCRIPTION: d\nTools: Read", "d", `read "Tools" as "tools"`},
		"no space":         {"name:a\ndescription:d\ntools:Read", "d", ""},
		"stray spaces":     {"name :  a \ndescription:\td  \ntools : Read ", "d", ""},
		"no-break space":   {"name:\u00a0a\ndescription: d\ntools:\u00a0Read", "d", ""},
		"full-width colon": {"name：a\ndescription：d\ntools：Read", "d", ""},
		"all indented":     {"  name: a\n  description: d\n  tools: Read", "d", ""},
		"first indented":   {" name: a\ndescription: d\ntools: Read", "d", ""},
		"line separator":   {"name: a\ndescription: d\u2028e\ntools: Read", "d\u2028e", "not valid YAML"},
		"loose other key":  {"name: a\ndescription: d\ntools: Read\nmotto: a: b", "d", "line 5: motto is not valid YAML"},
		"alias":            {"name: a\nbase: &b Read\ndescription: d\ntools: *b", "d", ""},
		"comment":          {"name: a\ndescription: fixes #12\ntools: Read", "fixes", "from # on as a comment"},
	} {
		t.Run(name, func(t *testing.T) {
			template, warnings := mustParse(t, file(c.header))
			want := Tools{Listed: true, Allowed: []string{"Read"}}
			if template.Name != "a" || template.Description != c.description || !cmp.Equal(template.Tools, want) {
				t.Errorf("got name %q, description %q, tools %+v", template.Name, template.Description, template.Tools)
			}
			if !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "[]" {
				t.Errorf("warnings = %s, want %q", warnings, c.warning)
			}
			checkInstallable(t, template)
		})
	}
}

// checkInstallable checks that an ordinary YAML decoder reads the written header as the template that it came from.
func checkInstallable(t *testing.T, template Template) {
	t.Helper()
	header := "effort: low\n" + template.Header("")
	var decoded struct {
		Name, Description, Effort string
		Tools                     yaml.Node
	}
	if err := yaml.Unmarshal([]byte(header), &decoded); err != nil || strings.Contains(header, fence) {
		t.Fatalf("the header %q does not load: %v", header, err)
	}
	if decoded.Name != template.Name || strings.TrimSpace(decoded.Description) != template.Description ||
		decoded.Effort != "low" {
		t.Errorf("the header %q reads back as %+v", header, decoded)
	}
	if template.Tools.Listed && decoded.Tools.IsZero() {
		t.Errorf("the header %q has lost its tools", header)
	}
}

func TestRefusalsNameTheLineAndTheCause(t *testing.T) {
	bomb := "name: a\ndescription: d\na0: &a0 [x, x, x, x, x, x, x, x, x]"
	for i := 1; i < 30; i++ {
		bomb += fmt.Sprintf("\na%d: &a%[1]d [%s]", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	for text, want := range map[string]string{
		file("description: d"):                                         "line 1: the agent has no name",
		file("name: a\ndescription: '  '"):                             "line 3: the description is missing or blank",
		"---\nname: a\ndescription: d\n---\n \n":                       "line 4: the prompt is blank",
		"\n---\nname: a\ndescription: d\nPrompt.\n":                    "line 2: the header is never closed",
		"---\nname: a\ndescription: d\n---\ncaf\xe9\n":                 "line 5: is not valid UTF-8",
		"-\x00-\x00-\x00\n\x00":                                        "NUL bytes",
		"---\rname: a\rdescription: d\r---\rPrompt.\r":                 "bare carriage return",
		"--- name: a\n---\nPrompt.\n":                                  "must stand alone",
		file("name: p:a\ndescription: d"):                              "line 2: the name \"p:a\" holds a colon",
		file("name: \"a\\e[31m\"\ndescription: d"):                     `the name "a\x1b[31m" holds a control character`,
		file("name: '!!!'\ndescription: d"):                            "gives no file name",
		file("name: " + strings.Repeat("n", 201) + "\ndescription: d"): "limit of 200 bytes",
		file("name: a\ndescription: |\n  x\n  ---\ntools: Read"):       "line 5: an indented ---",
		file("name: a\ndescription: x\n---\ntools: Read"):              "line 4: this --- ends the header above tools",
		file("name: a\ndescription: x: y\n tools: Read"):               "line 4: tools is indented",
		file("name: a\ndescription: d\ntools: [Read, Grep"):            "line 4: tools cannot be read with certainty",
		file("name: a\ndescription: d\ntools: Read\nGrep"):             "line 4: tools cannot be read with certainty",
		file("name: a\ndescription: d\ntools: [[Read]]"):               "line 4: tools must list tool names",
		file("name: a\ndescription: d\nmetadata:\n  tools: Read"):      "line 4: tools stands under metadata",
		file("name: a\ndescription: d\ntools: Read\ntools: Bash"):      `line 5: the key "tools" appears twice`,
		file("name: a\ndescription: d\nx: &x {tools: Read}\n<<: *x"):   "line 5: a YAML merge",
		file("name: a\ndescription: d\neffort: [low]"):                 "line 4: effort must be one plain word",
		file("name: a\ndescription: d\nx: &x [*x]"):                    "line 4: the alias *x is part of its own value",
		file("{name: a, description: d}"):                              "unindented `key: value` lines",
		file(bomb):                                                     "aliases expand the header past the limit",
		file("name: a\ndescription: " + strings.Repeat("d", 256<<10)):  "limit of 256 KiB",
	} {
		if _, _, err := parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("parse(%.80q) = %v, want %q", text, err, want)
		}
	}
}

func TestToolForms(t *testing.T) {
	listed := func(names ...string) Tools { return Tools{Listed: true, Allowed: names} }
	for line, want := range map[string]Tools{
		"tools: Read, Grep":                listed("Read", "Grep"),
		"tools: Read Grep,":                listed("Read", "Grep"),
		"tools: [Read, Grep]":              listed("Read", "Grep"),
		"tools:\n  - Read\n  - Grep":       listed("Read", "Grep"),
		"tools:\n- Read\n- Grep":           listed("Read", "Grep"),
		"tools: Bash(git add, rm), Read":   listed("Bash(git add, rm)", "Read"),
		"tools: Bash(git: *), Read":        listed("Bash(git: *)", "Read"),
		"tools: *":                         {},
		"tools: ['*']":                     {},
		"color: red":                       {},
		"tools: []":                        listed(),
		"tools:":                           listed(),
		"disallowed-tools: Write, Edit":    {Disallowed: []string{"Write", "Edit"}},
		"disallowedTools: [Bash]\nx: a: b": {Disallowed: []string{"Bash"}},
	} {
		template, _ := mustParse(t, file("name: a\ndescription: d\n"+line))
		if diff := cmp.Diff(want, template.Tools); diff != "" {
			t.Errorf("%q: (-want +got)\n%s", line, diff)
		}
		checkInstallable(t, template)
	}
}

func TestTheHeaderIsKeptButForOurKeysAndFences(t *testing.T) {
	template, _ := mustParse(t, file("# --- top\nname:   a\neffort: LOW\n# kept\nrouting_tier: heavy\n"+
		"description: a ----- b\nmodel: haiku # cheap\nx:\n    - 'odd'   # spacing\nz: [p---q]"))
	want := "# - - - top\nname:   a\n# kept\ndescription: \"a \\u002d\\u002d\\u002d-- b\"\nmodel: haiku # cheap\nx:\n " +
		"   - 'odd'   # spacing\nz: [\"p\\u002d--q\"]\n"
	if diff := cmp.Diff(want, template.Header("")); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
	if template.Effort != (Value{"LOW", 4}) || template.RoutingTier != (Value{"heavy", 6}) {
		t.Errorf("effort %v, tier %v", template.Effort, template.RoutingTier)
	}
	pinned := template.Header("opus")
	if !strings.Contains(pinned, "\nmodel: opus\nx:") || strings.Contains(pinned, "haiku") {
		t.Errorf("pinned header:\n%s", pinned)
	}
}

func TestFileName(t *testing.T) {
	for name, want := range map[string]string{
		"../../x": "x", "UI/UX Designer": "ui-ux-designer", "FP&A  Analyst!": "fp-a-analyst", "net-4.8_x": "net-4.8_x",
		"a - b": "a---b", "Рецензент Кода": "рецензент-кода", "代码 审查": "代码-审查", "समीक्षक": "समीक्षक",
		"Cafe\u0301": "café", "🛡️ Guard": "guard", `C:\x`: "c-x", "...": "",
	} {
		if got := FileName(name); got != want {
			t.Errorf("FileName(%q) = %q, want %q", name, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, header := range []string{
		"name: a\ndescription: d", "name: a\ndescription: x: y\nuser: z\ntools: *", "name: a\ndescription: |\n  x --- y\n" +
			"tools:\n- Read",
		"Name: a\ndescription: \"d\ntools: [a, b]\neffort: low # c\nx: &x {a: b}\ny: *x",
	} {
		f.Add(file(header))
	}
	f.Fuzz(func(t *testing.T, text string) {
		template, _, err := parse(text)
		if _, isProblem := errors.AsType[Problem](err); isProblem || errors.Is(err, errNoFrontmatter) {
			return
		} else if err != nil {
			t.Fatalf("an error with no place: %v", err)
		}
		checkInstallable(t, template)
		again, _ := mustParse(t, "---\n"+template.Header("")+"---\n"+template.Body)
		if again.Name != template.Name || again.Description != template.Description ||
			!cmp.Equal(again.Tools, template.Tools) {
			t.Errorf("the written header reads back as %+v, not %+v", again, template)
		}
	})
}
