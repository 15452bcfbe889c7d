package golden

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"gopkg.in/yaml.v3"

	"gsd-install/generator"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
)

// An agentFile is an installed file as an ordinary decoder reads it.
type agentFile struct {
	keys map[string]any
	body string
}

// decode parses an installed file. Like Claude Code, it ends a header at the first ---, even within a line.
func decode(t *testing.T, name, content string) agentFile {
	t.Helper()
	var file agentFile
	var err error
	if strings.HasSuffix(name, ".toml") {
		err = toml.Unmarshal([]byte(content), &file.keys)
		file.body, _ = file.keys["developer_instructions"].(string)
	} else {
		header, rest, _ := strings.Cut(strings.TrimPrefix(content, "---\n"), "---")
		file.body = strings.TrimPrefix(rest, "\n")
		err = yaml.Unmarshal([]byte(header), &file.keys)
	}
	if err != nil || len(file.keys) == 0 {
		t.Fatalf("%s does not parse: %v", name, err)
	}
	return file
}

func (i installation) agents(t *testing.T, h *host.Host) map[string]agentFile {
	t.Helper()
	files := map[string]agentFile{}
	for name, content := range i.tree() {
		if file, ok := strings.CutPrefix(name, string(h.ID)+"/agents/"); ok {
			files[strings.TrimSuffix(file, h.Suffix)] = decode(t, name, content)
		}
	}
	return files
}

// hasEffortWithoutModel reports whether the host gets an effort in the file of an agent that names no model.
func hasEffortWithoutModel(h *host.Host) bool {
	return h.Carrier.Channel == host.InFile && !h.Carrier.NeedsModel
}

func oneTemplate(header, body string) tree { return tree{"t.md": "---\n" + header + "\n---\n" + body} }

func TestInputsThatBrokeOtherTools(t *testing.T) {
	const plain = "name: a\ndescription: d\ntools: Read"
	for name, c := range map[string]struct{ header, body, description, messages string }{
		"backslashes and quotes": {plain, "match \\d+ in D:\\users\\x\nwith \"\"\" and ''' and \"\"\"\"\" \\\n\"", "d", ""},
		"a colon": {
			"name: a\ndescription: Note: use for audits\ntools: Read",
			"x\n",
			"Note: use for audits",
			"t.md:3: description is not valid YAML",
		},
		"a dialogue": {"name: a\ndescription: Use when\n\nuser: hi\nassistant: " +
			"ok\ntools: Read", "x\n", "Use when\n\nuser: hi\nassistant: ok", "t.md:3:"},
		"a comment":          {"name: a\ndescription: fixes issue #12\ntools: Read", "x\n", "fixes issue", "as a comment"},
		"dashes":             {"name: a\ndescription: a --- b\ntools: Read", "x\n", "a --- b", ""},
		"dashes in a block":  {"name: a\ndescription: |-\n  a\n  --- b\ntools: Read", "x\n", "a\n--- b", ""},
		"keys in the body":   {plain, "effort: low\nmodel_reasoning_effort = \"low\"\n---\nvariant: low\n", "d", ""},
		"Claude's folder":    {plain, "Read ~/.claude/notes.md\n", "d", "codex: the prompt mentions ~/.claude/"},
		"control characters": {plain, "a\x04b\x00c\x7fd\re\ufeff\n", "d", ""},
		"template syntax":    {plain, "{{ .Name }} ${HOME} $1 %s\n", "d", ""},
	} {
		t.Run(name, func(t *testing.T) {
			installed := must(install(t, oneTemplate(c.header, c.body), "", hosts.All()))
			must(
				must(
					generator.Sync(
						installed.disk,
						configOf(`{"effort":{"default":"medium"}}`),
						installed.targets,
						generator.SyncOptions{},
					),
				).Apply(),
			)
			for _, h := range hosts.All() {
				file := installed.agents(t, h)["a"]
				body := strings.ReplaceAll(file.body, "\u2060", "") // U+2060 keeps a host from expanding a placeholder
				lacksEffort := hasEffortWithoutModel(h) && file.keys[h.Carrier.Key] != "medium"
				if body != c.body || file.keys["description"] != c.description || lacksEffort {
					t.Errorf("%s: %+v", h.ID, file)
				}
			}
			tools := installed.agents(t, hosts.ForRuntime("claude"))["a"].keys["tools"]
			if tools != "Read" || !strings.Contains(installed.messages(), c.messages) {
				t.Errorf("tools %v; told:\n%s", tools, installed.messages())
			}
			if codex := installed.tree()["codex/agents/a.toml"]; strings.Count(codex, "\n") < 4+strings.Count(c.body, "\n") {
				t.Errorf("the Codex file has no real line breaks:\n%s", codex)
			}
		})
	}
}

func TestTemplatesAsPeopleSaveThem(t *testing.T) {
	const clean = "---\nname: Рецензент 审查\ndescription: Note: use for audits\n" +
		"tools: Read\neffort: max\n---\n\nПроверь.\n"
	utf16 := func(order unicode.Endianness, text string) string {
		return must(unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text))
	}
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	want := must(install(t, tree{"t.md": clean}, "", hosts.All())).tree()
	if !strings.HasPrefix(want["claude/agents/рецензент-审查.md"], "---\neffort: max\n") {
		t.Fatalf("the clean file gives %v", want)
	}
	for name, saved := range map[string]string{
		"CRLF":        crlf,
		"BOM":         "\ufeff" + clean,
		"UTF-16 LE":   utf16(unicode.LittleEndian, crlf),
		"UTF-16 BE":   utf16(unicode.BigEndian, clean),
		"blank lines": "\n \n" + clean, "spaces after fences": strings.ReplaceAll(clean, "---\n", "--- \t\n"),
		"letter case": strings.NewReplacer("tools", "Tools", "effort: max", "Effort:  MAX ").Replace(clean),
	} {
		if diff := cmp.Diff(want, must(install(t, tree{"t.md": saved}, "", hosts.All())).tree()); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestToolLimitsReachTheHostsThatHaveThem(t *testing.T) {
	for line, want := range map[string]string{
		"tools: Read, Grep":          "Read Grep",
		"tools: [Read, Grep]":        "Read Grep",
		"tools:\n  - Read\n  - Grep": "Read Grep",
		"tools: *":                   "all",
		"tools: []":                  "",
	} {
		installed := must(install(t, oneTemplate("name: a\ndescription: d\n"+line, "x"), "", hosts.All()))
		got := "all"
		if tools, limited := installed.agents(t, hosts.ForRuntime("copilot"))["a"].keys["tools"].([]any); limited {
			got = strings.Trim(strings.ReplaceAll(string(must(yaml.Marshal(tools))), "\n- ", " "), "-[] \n")
		}
		denied, _ := installed.agents(t, hosts.ForRuntime("opencode"))["a"].keys["permission"].(map[string]any)
		if got != want || len(denied) != map[string]int{"Read Grep": 8, "all": 0, "": 10}[want] {
			t.Errorf("%q: Copilot gets %q, and OpenCode is denied %v", line, got, denied)
		}
	}
}

func TestClaudesOwnKeysReachNoOtherHost(t *testing.T) {
	installed := must(
		install(
			t,
			oneTemplate("name: ../../x\ndescription: d\nmodel: sonnet\ncolor: red\nrouting_tier: light", "x"),
			"",
			hosts.All(),
		),
	)
	for i, want := range []string{"color description effort model name", "description developer_instructions " +
		"model_reasoning_effort name",
		"description name reasoning-effort", "description mode name"} {
		if got := strings.Join(slices.Sorted(maps.Keys(installed.agents(t, hosts.All()[i])["x"].keys)), " "); got != want {
			t.Errorf("%s has the keys %q, want %q", hosts.All()[i].ID, got, want)
		}
	}
}

func TestANameThatClaudeCodeDropsIsNoted(t *testing.T) {
	for name, dropped := range map[string]bool{"-a": true, "a：b": true, "a-": false} {
		messages := must(install(t, oneTemplate("name: "+name+"\ndescription: d", "x"), "", hosts.All())).messages()
		if strings.Contains(messages, "claude: Claude Code will not load") != dropped {
			t.Errorf("%q: told:\n%s", name, messages)
		}
	}
}

func TestARefusedTemplateWritesNothing(t *testing.T) {
	templates := oneTemplate("name: a\ndescription: |\n  x\n  ---\ntools: Read", "x")
	templates["good.md"] = oneTemplate("name: b\ndescription: d", "x")["t.md"]
	installed, err := install(t, templates, "", hosts.All())
	if err == nil || !strings.HasPrefix(err.Error(), "templates/t.md:5: ") || len(installed.tree()) > 0 {
		t.Errorf("error %v, tree %v", err, installed.tree())
	}
}
