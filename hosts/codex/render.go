package codex

import (
	"cmp"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// render writes no key of another host's: one that Codex does not know drops the agent.
func render(t templates.Template, s host.Setup) (host.Text, []string) {
	head := encodeTOML(struct {
		Name        string `toml:"name"`
		Description string `toml:"description"`
		Model       string `toml:"model,omitempty"`
	}{t.Name, t.Description, string(modelOf(s))})
	if s.Effort.Written != "" {
		head += tomlWordLine(effortKey, string(s.Effort.Written))
	}
	file := append(host.Text{head}, tomlMultiline(promptKey, t.Body)...)
	switch {
	case t.Format == templates.CodexFormat:
		return append(file, t.Header("")), nil
	case t.Tools.Limited():
		return file, []string{"the tool limit is lost, because Codex has none per agent"}
	}
	return file, nil
}

// modelOf leaves out the chosen model, which is set afterwards.
func modelOf(s host.Setup) resolver.Model {
	if s.Chosen == "" {
		return s.Model
	}
	return cmp.Or(s.Pin, s.Own)
}
