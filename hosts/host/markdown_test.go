package host

import (
	"fmt"
	"strings"
	"testing"
	"unsafe"

	"gsd-install/internal/sieve"
	"gsd-install/resolver"
	"gsd-install/templates"
)

func TestAMarkdownFilesKeysAreRead(t *testing.T) {
	inspecting := toy(func(h *Host) {
		h.Format = Markdown{Inspect: func(document templates.Document, file *File) { file.Option, _ = document.Get("o") }}
	})
	for name, c := range map[string]struct {
		host           *Host
		content, fault string
		want           File
	}{
		"every key": {
			host:    toy(),
			content: "---\nname: a\ndescription: d\nmodel: m\neffort: odd\nrouting_tier: heavy\n---\nprompt",
			want:    File{Name: "a", Described: true, Model: "m", Effort: "odd", HasEffort: true, Tier: "heavy"},
		},
		"no keys":               {host: toy(), content: "---\n---\neffort: low\n"},
		"empty values":          {host: toy(), content: "---\ndescription:\neffort:\n---\n", want: File{HasEffort: true}},
		"a byte-order mark":     {host: toy(), content: "\ufeff---\r\nname: a\r\n---\r\n", want: File{Name: "a"}},
		"an effort in settings": {host: toy(usesSettings), content: "---\neffort: low\n---\n"},
		"the host's own key":    {host: inspecting, content: "---\no: low\n---\n", want: File{Option: "low"}},
		"a late header": {
			host: toy(), content: "\n---\nname: a\n---\n", want: File{Name: "a"},
			fault: "the header does not start on the first line",
		},
		"invalid YAML": {
			host: toy(), content: "---\nname: a\nx: y: z\n---\n", want: File{Name: "a", Described: true},
			fault: "the header is not valid YAML",
		},
	} {
		got, err := c.host.Read(c.content)
		equal(t, name+": error", err, nil)
		equal(t, name+": has a fault", got.Fault != nil, c.fault != "")
		if !strings.Contains(fmt.Sprint(got.Fault), c.fault) {
			t.Errorf("%s: the fault is %v, want %q", name, got.Fault, c.fault)
		}
		got.Fault = nil
		equal(t, name, got, c.want)
	}
}

func TestAFileWithoutAHeaderIsAnError(t *testing.T) {
	_, readErr := toy().Read("# notes\n")
	_, setErr := toy().SetEffort("# notes\n", "low")
	_, _, copyErr := toy().SafeCopy("# notes\n")
	for name, err := range map[string]error{"Read": readErr, "SetEffort": setErr, "SafeCopy": copyErr} {
		if !strings.Contains(fmt.Sprint(err), "there is no header") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestSettingAnEffortChangesOnlyItsLine(t *testing.T) {
	for name, c := range map[string]struct {
		host   *Host
		before string
		level  resolver.Effort
		after  string
	}{
		"added first":       {toy(), "name: a\n", "low", "effort: low\nname: a\n"},
		"changed in place":  {toy(), "name: a\neffort:  max # why\n", "low", "name: a\neffort:  low # why\n"},
		"removed":           {toy(), "name: a\neffort: max\n", "", "name: a\n"},
		"nothing to remove": {toy(), "name: a\n", "", "name: a\n"},
		"another key": {
			toy(func(h *Host) { h.Carrier.Key = "k" }), "effort: max\n", "low", "k: low\neffort: max\n",
		},
		"an effort in settings": {toy(usesSettings), "effort: max\n", "low", "effort: max\n"},
		"no effort at all":      {toy(takesNoEffort), "name: a\n", "low", "name: a\n"},
	} {
		const prompt = "---\neffort: high\n"
		got, err := c.host.SetEffort("---\n"+c.before+prompt, c.level)
		equal(t, name+": error", err, nil)
		equal(t, name, got, "---\n"+c.after+prompt)
	}
}

func stagesEffort(h *Host) { h.StagedAgent = sieve.AgentRules{Keys: sieve.Allow("effort")} }

func TestASafeCopyKeepsOnlyAllowedKeysAndTheFilesFaults(t *testing.T) {
	prompt := "---\n" + sieve.Prompt("any")
	for name, c := range map[string]struct {
		content, want string
		leftOut       []string
	}{
		"a valid header": {
			"---\nname: a\nhooks: SECRET\neffort: low\n---\nSECRET", "---\neffort: low\nname: a\n" + prompt, []string{"hooks"},
		},
		"an empty prompt":   {"---\nname: a\n---\n", "---\nname: a\n---\n", nil},
		"a byte-order mark": {"\ufeff---\nname: a\n---\nSECRET", "\ufeff---\nname: a\n" + prompt, nil},
		"invalid YAML":      {"---\nname: a\nx: y: SECRET\n---\nSECRET", "---\nname: a\nw3: w4: w5\n" + prompt, nil},
		"--- in a value":    {"---\nname: a\nx: y --- SECRET\n---\nSECRET", "---\nname: a\nw3: w4 --- w5\n" + prompt, nil},
	} {
		got, leftOut, err := toy(stagesEffort).SafeCopy(c.content)
		equal(t, name+": error", err, nil)
		equal(t, name, got, c.want)
		equal(t, name+": left out", leftOut, c.leftOut)
	}
}

func TestADetachedFileLosesOnlyItsPrompt(t *testing.T) {
	want := File{Name: "a", Model: "m", Effort: "low", HasEffort: true, Option: "o", Tier: "t", Disabled: "true"}
	file := want
	file.Prompt = "prompt"
	equal(t, "file", file.Detached(), want)
}

func TestADetachedFileDoesNotKeepItsTextAlive(t *testing.T) {
	part := strings.Repeat("text ", 10)[:4]
	f := File{Name: part, Model: resolver.Model(part), Effort: part, Option: part, Tier: part, Disabled: part}.Detached()
	for i, field := range []string{f.Name, string(f.Model), f.Effort, f.Option, f.Tier, f.Disabled} {
		if unsafe.StringData(field) == unsafe.StringData(part) {
			t.Errorf("field %d shares memory with the text", i)
		}
	}
}
