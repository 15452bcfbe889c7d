package hosts_test

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

func configOf(t *testing.T, text string) *resolver.Config {
	t.Helper()
	config, err := resolver.Load(
		resolver.Inputs{Home: resolver.File{Path: "c.json", Data: []byte(text)}, Hosts: hosts.IDs()},
	)
	if err != nil || len(config.Warnings) > 0 {
		t.Fatal(err, config.Warnings)
	}
	return config
}

func TestEachHostIsListedUnderItsOwnID(t *testing.T) {
	for i, h := range hosts.All() {
		id := hosts.IDs()[i]
		if found := hosts.ForRuntime(id); id != h.ID || found.Title != h.Title {
			t.Errorf("%s is listed as %s, which finds %s", h.ID, id, found.Title)
		}
	}
}

func TestLadders(t *testing.T) {
	for _, c := range []struct{ host, model, want string }{
		{"claude", "", "low low medium high xhigh max"},
		{"codex", "", "low low medium high xhigh xhigh"},
		{"codex", "gpt-5.5", "low low medium high xhigh xhigh"},
		{"codex", "gpt-5.6-luna", "low low medium high xhigh max"},
		{"codex", "gpt-6.1-sol", "low low medium high xhigh max"},
		{"codex", "gpt-5-mini", "minimal low medium high high high"},
		{"copilot", "", "low low medium high xhigh max"},
		{"opencode", "", "     "},
		{"opencode", "anthropic/claude-opus-4-8", "low low medium high xhigh max"},
		{"opencode", "anthropic/claude-sonnet-5", "low low medium high xhigh max"},
		{"opencode", "anthropic/claude-sonnet-4-6", "low low medium high high max"},
		{"opencode", "anthropic/claude-haiku-4-5", "high high high high high max"},
		{"opencode", "openai/gpt-5.5", "low low medium high xhigh xhigh"},
		{"opencode", "vendor/unknown", "minimal low medium high xhigh max"},
		{"api", "", "low low medium high xhigh max"},
		{"cursor", "", "     "},
	} {
		var written []string
		for _, level := range resolver.Levels() {
			fit := hosts.ForRuntime(resolver.Runtime(c.host)).Fit(configOf(t, ""), level, resolver.Model(c.model))
			written = append(written, string(fit.Written))
			if (fit.Clamp != "") != (fit.Level != level) {
				t.Errorf("%s %s %s: every clamp, and only a clamp, is reported: %+v", c.host, c.model, level, fit)
			}
		}
		if got := strings.Join(written, " "); got != c.want {
			t.Errorf("%s with %q: got %q, want %q", c.host, c.model, got, c.want)
		}
	}
}

func TestClaudeModelsThatDoNotGetALevelAreNoted(t *testing.T) {
	for model, want := range map[resolver.Model]string{
		"sonnet":            "",
		"claude-opus-4-8":   "",
		"claude-sonnet-4-6": "sends it as high",
		"claude-opus-4-5":   "sends it as high",
		"claude-haiku-4-5":  "sends none",
	} {
		fit := hosts.ForRuntime("claude").Fit(configOf(t, ""), resolver.XHigh, model)
		if !strings.Contains(fit.Loss, want) || (want == "") != (fit.Loss == "") || fit.Written != resolver.XHigh {
			t.Errorf("%s: %+v", model, fit)
		}
	}
	got := fmt.Sprint(hosts.ForRuntime("claude").DistinctLevels(configOf(t, ""), "claude-sonnet-4-6"))
	if got != "[low medium high max]" {
		t.Errorf("escalation would climb %s", got)
	}
}

func TestAPinGoesOnlyWhereItSuits(t *testing.T) {
	for model, want := range map[string]string{
		"Opus": "Opus - - - - -", "inherit": "inherit - - - - -", "claude-opus-4-8": "claude-opus-4-8 - " +
			"claude-opus-4-8 - - -",
		"gpt-5.5": "- gpt-5.5 gpt-5.5 - - -", "openai/gpt-5.5": "- - - openai/gpt-5.5 - openai/gpt-5.5",
		"gemini-2.5-pro": "- gemini-2.5-pro gemini-2.5-pro - gemini-2.5-pro -",
	} {
		var pins []string
		for _, h := range hosts.All() {
			setup := host.NewSetup(h, configOf(t, `{"model_overrides":{"a":"`+model+`"}}`), resolver.Agent{Name: "a"})
			pins = append(pins, cmp.Or(string(setup.Pin), "-"))
			if (setup.Pin == "") != (len(setup.Notes) == 1) {
				t.Errorf("%s on %s: a dropped pin, and only that, gets a note: %+v", model, h.ID, setup)
			}
		}
		if got := strings.Join(pins, " "); got != want {
			t.Errorf("%s: got %q, want %q", model, got, want)
		}
	}
	config := configOf(
		t,
		`{"model_profile":"quality","model_overrides":{"a":"opus"},"model_profile_overrides":{"codex":{"haiku":"small",`+
			`"sonnet":{"model":"mid"},"opus":"big"}}}`,
	)
	for agent, want := range map[resolver.Agent]resolver.Model{
		{Name: "a"}: "mid", {Name: "b", Tier: resolver.Light}: "small", {Name: "gsd-executor"}: "big",
	} {
		if got := host.NewSetup(hosts.ForRuntime("codex"), config, agent).Pin; got != want {
			t.Errorf("%+v: pinned %q, want %q", agent, got, want)
		}
	}
}

func TestTheUsersOverridingSettingsAreFound(t *testing.T) {
	for _, c := range []struct {
		host, variable, path, content, want string
		local                               bool
	}{
		{host: "claude", want: ""},
		{host: "claude", variable: "low", want: `CLAUDE_CODE_EFFORT_LEVEL is "low"`},
		{
			host:    "claude",
			path:    "/g/settings.json",
			content: `{"env":{"CLAUDE_CODE_EFFORT_LEVEL":"low","N":1}}`,
			want:    "/g/settings.json: env.CLAUDE_CODE_EFFORT_LEVEL",
		},
		{
			host:    "claude",
			path:    "/r/p/.claude/settings.local.json",
			content: "\ufeff" + `{"maxEffortLevel":"medium"}`,
			want:    `caps every agent at "medium"`,
		},
		{host: "codex", want: ""},
		{host: "codex", local: true, want: "does not trust /r/p"},
		{host: "codex", local: true, path: "/g/config.toml", content: "[projects.\"/r/p\"]\ntrust_level " +
			"= \"trusted\"", want: ""},
		{host: "codex", local: true, path: "/g/config.toml", content: "[projects.\"/r/p\"]\ntrust_level = " +
			"\"untrusted\"", want: "does not trust"},
	} {
		got := strings.Join(hosts.ForRuntime(resolver.Runtime(c.host)).OverrideWarnings(host.Surroundings{
			GlobalDir:    "/g",
			Project:      "/r/p",
			Local:        c.local,
			Upward:       []string{"/r/p"},
			ReadDirNames: func(string) []string { return nil },
			Getenv:       func(string) string { return c.variable },
			ReadFile: func(path string) []byte {
				return map[string][]byte{c.path: []byte(c.content)}[filepath.ToSlash(path)]
			},
		}), "\n")
		if !strings.Contains(filepath.ToSlash(got), c.want) || (got == "") != (c.want == "") {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
