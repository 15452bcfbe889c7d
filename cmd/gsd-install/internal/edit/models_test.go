package edit_test

import (
	"strings"
	"testing"

	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/resolver"
)

func TestAModelIsSetOnTheHostsThatKnowIt(t *testing.T) {
	for _, c := range []struct {
		name              string
		options           options
		agent             string
		model             resolver.Model
		force             bool
		want, wantMessage string
	}{
		{"one host knows it", options{}, "a", "opus", false, "claude", `Codex is left out, because it has no model "opus"`},
		{"the other does", options{}, "a", "gpt-5.5", false, "codex", "Claude Code is left out"},
		{"only one host has the agent", options{}, "Plan", "opus", false, "claude", ""},
		{
			"and it lacks the model", options{}, "Plan", "gpt-5.5", false, "",
			"no model that we know of Claude Code; name one such as haiku, sonnet, opus",
		},
		{"a typing error", options{}, "a", "sonet", false, "", `did you mean "sonnet"?`},
		{"a new model", only("codex"), "a", "brand-new", false, "", "is unknown (if it does, pass --force)"},
		{"a new model by force", options{}, "a", "brand-new", true, "codex", "Claude Code is left out"},
		{
			"force adds no host while one knows the model", options{}, "a", "openai/gpt-5.5", true, "opencode",
			"Codex is left out",
		},
		{"unless the host was named", only("codex", "opencode"), "a", "openai/gpt-5.5", true, "codex opencode", ""},
		{"force cannot make a host accept a name", only("claude"), "a", "gpt-5.5", true, "", "no model that we know of"},
		{"an unknown agent", options{}, "nobody", "opus", false, "", `no host has an agent "nobody"`},
		{"an unknown agent by force", only("claude"), "nobody", "opus", true, "claude", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, installed(only("claude", "codex", "opencode")))
			ws := m.open(c.options)
			chosen, err := edit.HostsForModel(ws, c.agent, c.model, c.force)
			var ids []string
			for _, h := range chosen {
				ids = append(ids, string(h.ID))
			}
			m.equal("hosts", strings.Join(ids, " "), c.want)
			m.has("error or warning", message(err)+warnings(ws), c.wantMessage)
		})
	}
}
