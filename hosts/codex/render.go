package codex

import (
	"cmp"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// render returns the agent's file, and notes on what did not carry over. It writes no key that belongs to another host,
// because Codex drops an agent that has a key it does not know.
func render(t templates.Template, s host.Setup) (host.Text, []string) {
	head := encodeTOML(struct {
		Name        string `toml:"name"`
		Description string `toml:"description"`
		Model       string `toml:"model,omitempty"`
	}{t.Name, t.Description, string(modelToRender(s))})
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

// modelToRender returns the model that render writes. That is never the chosen model, which the caller sets in the file
// afterwards.
func modelToRender(s host.Setup) resolver.Model {
	if s.Chosen == "" {
		return s.Model
	}
	return cmp.Or(s.Pin, s.Own)
}
