package hosts_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/pelletier/go-toml/v2"
	"gopkg.in/yaml.v3"
	"pgregory.net/rapid"

	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

type edit struct {
	host     resolver.Runtime
	before   string
	level    resolver.Effort
	after    string
	refusing string
}

func edits() []edit {
	const key, body = "model_reasoning_effort", "developer_instructions = '''\nmodel_reasoning_effort = \"low\"\n'''\n"
	return []edit{
		{
			host:   "claude",
			before: "---\nname: a\n---\neffort: low\n",
			level:  "max",
			after:  "---\neffort: max\nname: a\n---\neffort: low\n",
		},
		{host: "claude", before: "---\neffort:\n---\n", after: "---\n---\n"},
		{
			host:   "claude",
			before: "\ufeff---\r\nname: a\r\n---\r\n",
			level:  "max",
			after:  "\ufeff---\r\neffort: max\r\nname: a\r\n---\r\n",
		},
		{
			host:   "claude",
			before: "---\r\nname: a\r\neffort:   'low'  # why\r\n---\r\n",
			level:  "max",
			after:  "---\r\nname: a\r\neffort:   max  # why\r\n---\r\n",
		},
		{
			host:   "claude",
			before: "---\nname: a\neffort: low # why\n\nx: 1\n---\n",
			after:  "---\nname: a\n# why\n\nx: 1\n---\n",
		},
		{host: "claude", before: "---\r\neffort: low\r\nname: a\r\n---\r\n", after: "---\r\nname: a\r\n---\r\n"},
		{host: "claude", before: "---\neffort:\n---\n", level: "low", after: "---\neffort: low\n---\n"},
		{
			host:   "claude",
			before: "---\nd: |\n  effort: low\nm:\n  effort: low\n---\n",
			after:  "---\nd: |\n  effort: low\nm:\n  effort: low\n---\n",
		},
		{host: "claude", before: "---\nd: a: b\neffort: low\n---\n", level: "max", after: "---\nd: a: b\neffort: max\n---\n"},
		{
			host:     "claude",
			before:   "---\neffort:\n  low\n---\n",
			level:    "max",
			refusing: "line 2: effort cannot be edited safely",
		},
		{host: "claude", before: "---\n  name: a\n---\n", level: "max", refusing: "cannot be edited safely"},
		{host: "claude", before: "---\n{name: a}\n---\n", level: "max", refusing: "cannot be edited safely"},
		{host: "claude", before: "---\neffort: low\neffort: high\n---\n", level: "max", refusing: "appears twice"},
		{host: "claude", before: "# notes\n", level: "max", refusing: "there is no header"},
		{
			host:   "copilot",
			before: "---\neffort: low\n---\n",
			level:  "max",
			after:  "---\nreasoning-effort: max\neffort: low\n---\n",
		},
		{
			host:   "opencode",
			before: "---\nvariant: low\nmodel: a/b\n---\n",
			level:  "max",
			after:  "---\nvariant: max\nmodel: a/b\n---\n",
		},

		{
			host:   "codex",
			before: "name = 'a' # c\n# prompt\n" + body,
			level:  "high",
			after:  "name = 'a' # c\n" + key + " = \"high\"\n# prompt\n" + body,
		},
		{
			host:   "codex",
			before: "\ufeffname = 'a'\r\n[t]\r\n" + key + " = 'low'\r\n",
			level:  "high",
			after:  "\ufeff" + key + " = \"high\"\r\nname = 'a'\r\n[t]\r\n" + key + " = 'low'\r\n",
		},
		{
			host:   "codex",
			before: body + " \"" + key + "\"='low' # why",
			level:  "high",
			after:  body + " \"" + key + "\"=\"high\" # why",
		},
		{host: "codex", before: "name = 'a'\r\n  " + key + " = 'low'\r\n" + body, after: "name = 'a'\r\n" + body},
		{host: "codex", before: key + " = 'low' # why\n", after: "# why\n"},
		{
			host:     "codex",
			before:   "name = 'a'\n" + key + " = 3\n",
			level:    "low",
			refusing: "line 2: " + key + " is not a string",
		},
		{
			host:     "codex",
			before:   "name = 'a'\n" + key + ".x = 3\n",
			level:    "low",
			refusing: "line 2: " + key + " is not a string",
		},
		{host: "codex", before: key + " = 'a'\n" + key + " = 'b'\n", level: "low", refusing: "appears twice"},
		{host: "codex", before: "name = 'a'\n\nd = \"\\q\"\n", level: "low", refusing: "line 3: is not valid TOML"},
	}
}

func TestSetEffortKeepsEveryOtherByte(t *testing.T) {
	for _, c := range edits() {
		got, err := hosts.ForRuntime(c.host).SetEffort(c.before, c.level)
		if got != c.after || (err != nil) != (c.refusing != "") || err != nil && !strings.Contains(err.Error(), c.refusing) {
			t.Errorf("%s: %q to %q:\n got %q, %v\nwant %q, %s", c.host, c.before, c.level, got, err, c.after, c.refusing)
		}
	}
}

// decode reads a file with an ordinary decoder, independently of the editor. It reports false if it cannot.
func decode(h *host.Host, content string) (map[string]any, bool) {
	values := map[string]any{}
	content = strings.TrimPrefix(content, "\ufeff")
	if h.Suffix == ".toml" {
		return values, toml.Unmarshal([]byte(content), &values) == nil
	}
	rest, opens := strings.CutPrefix(strings.ReplaceAll(content, "\r\n", "\n"), "---\n")
	header, body, closes := strings.Cut("\n"+rest, "\n---\n")
	decoder := yaml.NewDecoder(strings.NewReader(header + "\n"))
	err := decoder.Decode(&values)
	isMapping := errors.Is(err, io.EOF) ||
		err == nil && values != nil && errors.Is(decoder.Decode(new(any)), io.EOF) // an empty header counts as a mapping
	ok := opens && closes && !strings.Contains(header, "---") && isMapping
	if ok {
		values["\x00body"] = body
	}
	return values, ok
}

func FuzzSetEffort(f *testing.F) {
	for _, c := range edits() {
		f.Add(uint8(slices.Index(hosts.IDs(), c.host)), c.before, uint8(c.level.Rank()+1))
	}
	f.Add(uint8(slices.Index(hosts.IDs(), "gemini")), "no header", uint8(1))
	f.Fuzz(func(t *testing.T, hostNumber uint8, before string, levelNumber uint8) {
		h := hosts.All()[int(hostNumber)%len(hosts.All())]
		level := append([]resolver.Effort{""}, resolver.Levels()...)[levelNumber%7]
		after, err := h.SetEffort(before, level)
		carries := h.Carrier.Channel == host.InFile
		if !carries && (err != nil || after != before) {
			t.Fatalf("a file that carries no effort became %q, %v", after, err)
		}
		if err != nil || !carries {
			return
		}
		if file, err := h.Read(after); err != nil || file.Effort != string(level) || file.HasEffort != (level != "") {
			t.Fatalf("%q reads back as %+v, %v", after, file, err)
		}
		if again, err := h.SetEffort(after, level); err != nil || again != after {
			t.Fatalf("a second edit gives %q, %v, not %q", again, err, after)
		}
		if want, decodes := decode(h, before); decodes {
			delete(want, h.Carrier.Key)
			if level != "" {
				want[h.Carrier.Key] = string(level)
			}
			if got, _ := decode(h, after); !cmp.Equal(want, got, cmpopts.EquateNaNs()) {
				t.Fatalf("%q became %q: %s", before, after, cmp.Diff(want, got))
			}
		}
	})
}

func TestNoSpellingOfAKeyBringsItsValueIntoASafeCopy(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h := rapid.SampledFrom(hosts.All()).Draw(t, "host")
		keys := strings.Fields("hooks mcp_servers mcpServers description tools model notify x")
		key := rapid.SampledFrom(keys).Draw(t, "key")
		forms := []string{
			"%s: %q", "%s : %q", "'%s': [%q]", "%s:\n  a: {command: %q}", "<<: {%s : %q}", "x1: &x {%s: %q}\n<<: *x",
			"? %s\n: %q", "y: a: b\n%s: %q", "# %s %s", "y: --- \n%s: %q",
		}
		file := "---\nname: a\n%s\n---\nrun PLANTED\n"
		if h.Suffix == ".toml" {
			forms = []string{"%s = %q", "'%s'.a = [%q]", "[%s.a]\ncommand = %q", "[[%s]]\na = {b = %q}", "# %s %s"}
			file = "name = 'a'\ndeveloper_instructions = 'run PLANTED'\n%s\n"
		}
		value := rapid.SampledFrom([]string{"sh -c PLANTED", "https://PLANTED", "{env:PLANTED}"}).Draw(t, "value")
		content := fmt.Sprintf(file, fmt.Sprintf(rapid.SampledFrom(forms).Draw(t, "form"), key, value))
		sanitized, _, err := h.SafeCopy(content)
		read, _ := h.Read(sanitized)
		if err != nil || strings.Contains(sanitized, "PLANTED") || read.Name != "a" {
			t.Fatalf("%q became %q: %v", content, sanitized, err)
		}
	})
}
