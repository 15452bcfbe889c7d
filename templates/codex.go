package templates

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"gsd-install/internal/text"
)

const (
	codexPromptKey  = "developer_instructions"
	codexEffortKey  = "model_reasoning_effort"
	codexSandboxKey = "sandbox_mode"
)

// errNoAgent is returned for a TOML file that is not an agent, such as a project's own settings.
var errNoAgent = errors.New("no agent")

// decodeCodex reads a Codex role file.
func decodeCodex(stem, content string) (Template, []Problem, error) {
	if !strings.Contains(content, codexPromptKey) {
		return Template{}, nil, errNoAgent
	}
	if err := text.CheckTOML(content); err != nil {
		return Template{}, nil, problemAt(0, "%v", err)
	}
	var values map[string]any
	if err := toml.Unmarshal([]byte(content), &values); err != nil {
		line := 0
		if broken, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = broken.Position()
		}
		return Template{}, nil, problemAt(line, "is not valid TOML: %s", strings.TrimPrefix(err.Error(), "toml: "))
	}
	hasNameOrDescription := values[keyName] != nil || values[keyDescription] != nil
	if values[codexPromptKey] == nil || !hasNameOrDescription {
		return Template{}, nil, errNoAgent
	}
	lineOf := func(key string) int {
		at := max(strings.Index("\n"+content, "\n"+key), 0)
		return 1 + strings.Count(content[:at], "\n")
	}
	take := func(key string) string {
		value, _ := values[key].(string)
		delete(values, key)
		return value
	}
	t := Template{
		Format:      CodexFormat,
		Description: strings.TrimSpace(take(keyDescription)),
		Model:       strings.TrimSpace(take(keyModel)),
		Body:        take(codexPromptKey),
	}
	t.setName(strings.TrimSpace(take(keyName)), stem)
	if effort := take(codexEffortKey); effort != "" {
		t.Effort = Value{Text: effort, Line: lineOf(codexEffortKey)}
	}
	sandbox, _ := values[codexSandboxKey].(string)
	t.applySandbox(sandbox)
	// The header has a field without text for each remaining key, and then one field with the text of them all.
	for _, key := range slices.Sorted(maps.Keys(values)) {
		t.header = append(t.header, field{key: key})
	}
	others, err := toml.Marshal(values)
	if err != nil {
		return Template{}, nil, problemAt(0, "its keys cannot be written again: %v", err)
	}
	t.header = append(t.header, field{text: string(others)})
	return t, nil, t.validate(lineOf, lineOf(codexPromptKey))
}

// applySandbox translates Codex's sandbox mode for the other hosts. A read-only agent gets no shell, because no other
// host can keep a shell from writing.
func (t *Template) applySandbox(mode string) {
	switch mode {
	case "read-only":
		t.Tools = Tools{Listed: true, Allowed: []string{"Read", "Grep", "Glob"}}
		t.Losses = []string{"Codex's read-only sandbox became the tools Read, Grep and Glob"}
	case "workspace-write":
		t.Losses = []string{"Codex's workspace-write sandbox is lost, because this host has none per agent"}
	}
}

// MayBeUltra reports whether the template's format has the word ultra for an effort.
func (t Template) MayBeUltra() bool { return t.Format == CodexFormat }
