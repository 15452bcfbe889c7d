package host

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"gsd-install/internal/testkit"
	"gsd-install/resolver"
	"gsd-install/templates"
)

func TestATemplateIsRefusedForAReservedNameOrAFileThatWouldNotLoad(t *testing.T) {
	h := toy(func(h *Host) {
		h.Reserved = []string{"build", "plan"}
		h.Layout.SkipsPrefix = []string{"_"}
	})
	const (
		reserved = "left out, because Toy needs that name for an agent of its own; rename the template"
		skipped  = "left out, because Toy loads no file whose name starts so; rename the template"
	)
	for name, c := range map[string]struct {
		template templates.Template
		want     string
	}{
		"an ordinary name":              {templates.Template{Name: "planner", FileName: "planner"}, ""},
		"a reserved name, in any case":  {templates.Template{Name: "Plan", FileName: "a"}, reserved},
		"a reserved name in own format": {templates.Template{Name: "plan", FileName: "plan", Format: "toy"}, ""},
		"a skipped file":                {templates.Template{Name: "a", FileName: "_a"}, skipped},
		"a skipped file in own format":  {templates.Template{Name: "a", FileName: "_a", Format: "toy"}, skipped},
	} {
		equal(t, name, h.SkipReason(c.template), c.want)
	}
}

func TestTheDefaultFileHasTheEffortFirstAndThenTheIdentity(t *testing.T) {
	template := testkit.Template("a.md", testkit.Agent("a", "color: red\n"))
	low := Setup{Effort: Fit{Level: "high", Written: "low"}}
	renaming := toy(func(h *Host) { h.NameFor = func(t templates.Template) string { return t.Name + "-2" } })
	for name, c := range map[string]struct {
		host   *Host
		setup  Setup
		header string
	}{
		"an effort":             {toy(), low, "effort: low\nname: a\ndescription: d\n"},
		"nothing to write":      {toy(), Setup{Effort: Fit{Level: "low"}}, "name: a\ndescription: d\n"},
		"an effort in settings": {toy(usesSettings), low, "name: a\ndescription: d\n"},
		"a pin":                 {toy(), Setup{Pin: "p", Chosen: "c", Model: "c"}, "name: a\ndescription: d\nmodel: p\n"},
		"the host's own name":   {renaming, Setup{}, "name: a-2\ndescription: d\n"},
	} {
		want := "---\n" + c.header + "---\nThe prompt of a.\n"
		content, _ := c.host.Render(template, c.setup)
		equal(t, name+": Render", content.String(), want)
		equal(t, name+": Content", c.host.Content(template, c.setup).String(), want)
	}
}

func TestWhateverIsNotCarriedOverGetsANote(t *testing.T) {
	const modelLost = "the template's model is not carried over, because it is for another host"
	ownsTheFormat := func(h *Host) { h.OwnFormats = []resolver.Runtime{resolver.Runtime(templates.ClaudeFormat)} }
	noteOnPrompt := func(note string) func(*Host) {
		return func(h *Host) { h.PromptNote = func(string) string { return note } }
	}
	for name, c := range map[string]struct {
		host   *Host
		header string
		losses []string
		setup  Setup
		want   string
	}{
		"nothing": {host: toy(noteOnPrompt(""))},
		"the setup's notes": {
			host: toy(), setup: Setup{Effort: Fit{Clamp: "clamp"}, Notes: []string{"pin"}}, want: "clamp|pin",
		},
		"the prompt":            {host: toy(noteOnPrompt("prompt")), want: "prompt"},
		"the template's losses": {host: toy(), losses: []string{"limit"}, want: "limit"},
		"a tool limit": {
			host: toy(), header: "tools: Read\n", want: "the tool limit is lost, because this host has none per agent",
		},
		"a changed name": {
			host: toy(func(h *Host) { h.NameFor = func(templates.Template) string { return "b" } }),
			want: "Toy cannot take the name, so the agent goes by a plainer form of it",
		},
		"a model":                        {host: toy(), header: "model: opus\n", want: modelLost},
		"inherit":                        {host: toy(), header: "model: inherit\n"},
		"a model that a pin replaces":    {host: toy(), header: "model: opus\n", setup: Setup{Pin: "m"}},
		"a model that a choice replaces": {host: toy(), header: "model: opus\n", setup: Setup{Chosen: "m"}},
		"an extra key": {
			host:   toy(func(h *Host) { h.CarriedKeys = []string{"skills"} }),
			header: "skills: [s]\nmaxTurns: 3\n",
			want:   "maxTurns is not carried over, because it is a key of another host's",
		},
		"the host's own format": {
			host: toy(ownsTheFormat, noteOnPrompt("prompt")), header: "model: opus\nmaxTurns: 3\n", losses: []string{"limit"},
		},
	} {
		template := testkit.Template("a.md", testkit.Agent("a", c.header))
		template.Losses = c.losses
		_, notes := c.host.Render(template, c.setup)
		equal(t, name, strings.Join(notes, "|"), c.want)
		equal(t, name+": has an empty note", slices.Contains(notes, ""), false)
	}
}

func TestATextIsItsPiecesJoined(t *testing.T) {
	pieces := Text{"ab", "", "c"}
	for data, want := range map[string]bool{"abc": true, "ab": false, "abcd": false, "abd": false, "": false} {
		equal(t, data, pieces.Equal([]byte(data)), want)
	}
	equal(t, "Into", string(pieces.Into(bytes.NewBufferString("old"))), "abc")
}
