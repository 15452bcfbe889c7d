package codex

import (
	"cmp"

	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// render writes no key of another host's: one that Codex does not know drops the agent.
func render(t templates.Template, s hostdef.Setup) (hostdef.Text, []string) {
	head := encodeTOML(struct {
		Name        string `toml:"name"`
		Description string `toml:"description"`
		Model       string `toml:"model,omitempty"`
	}{t.Name, t.Description, string(modelOf(s))})
	if s.Effort.Written != "" {
		head += tomlWordLine(effortKey, string(s.Effort.Written))
	}
	file := append(hostdef.Text{head}, tomlMultiline(promptKey, t.Body)...)
	switch {
	case t.Format == templates.CodexFormat:
		return append(file, t.Header("")), nil
	case t.Tools.Limited():
		return file, []string{"the tool limit is lost, because Codex has none per agent"}
	}
	return file, nil
}

// modelOf leaves out the chosen model, which is set afterwards.
func modelOf(s hostdef.Setup) resolver.Model {
	if s.Chosen == "" {
		return s.Model
	}
	return cmp.Or(s.Pin, s.Own)
}
