package templates

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// overlay applies an extension to its base, whose file has the given content. It returns the resulting template, and
// the merged text that the template was decoded from.
func overlay(
	base Template,
	content string,
	extension markdown,
) (t Template, warnings []Problem, merged string, err error) {
	extension.header = slices.DeleteFunc(slices.Clone(extension.header), func(f field) bool { return f.key == keyExtends })
	if extension.header.index(keyName) < 0 {
		name := field{key: keyName, text: HeaderLine(keyName, base.Name), value: textNode(base.Name)}
		extension.header = append(extension.header, name)
	}
	warnings = slices.Clone(extension.warnings)

	format := base.Format
	listsTools := extension.header.index(keyTools) >= 0 && !extension.header.isMap(keyTools)
	deniesTools := extension.header.index(keyDisallowed) >= 0
	if format != ClaudeFormat && (listsTools || deniesTools) {
		// The base's own host would not understand a limit in Claude Code's format, so the base is converted to that.
		base.Body = bodyOf(base, content)
		content = toClaudeFormat(base)
		format = ClaudeFormat
		warnings = append(warnings,
			problemAt(0, "limits the tools of another host's agent, so that one's own keys and model are left out"))
	}

	if format == CodexFormat {
		t, merged, err = overlayTOML(content, extension)
		return t, warnings, merged, err
	}
	merged, err = overlayMarkdown(content, extension)
	if err != nil {
		return Template{}, nil, "", err
	}
	document, err := readMarkdown(merged)
	if err != nil {
		return Template{}, nil, "", err
	}
	t, decodeWarnings, err := decodeMarkdown(format, base.FileName, document)
	return t, append(warnings, decodeWarnings...), merged, err
}

// bodyOf returns the prompt in content, which is the file of base. base.Body may have been left on disk.
func bodyOf(base Template, content string) string {
	if base.Format == CodexFormat {
		whole, _, _ := decodeCodex(base.FileName, content) // this has succeeded once already
		return whole.Body
	}
	parts, _ := splitSections(content)
	return parts.body
}

// toClaudeFormat returns the template as the text of a Claude Code agent, without its model and its own host's keys.
func toClaudeFormat(t Template) string {
	header := HeaderLine(keyName, t.Name) + HeaderLine(keyDescription, t.Description)
	if t.Effort.Text != "" {
		header += HeaderLine(keyEffort, t.Effort.Text)
	}
	if t.RoutingTier.Text != "" {
		header += HeaderLine(keyRoutingTier, t.RoutingTier.Text)
	}
	if t.Tools.Listed {
		header += HeaderList(keyTools, t.Tools.Allowed)
	}
	if len(t.Tools.Disallowed) > 0 {
		header += HeaderList(keyDisallowed, t.Tools.Disallowed)
	}
	return fence + "\n" + header + fence + "\n" + t.Body
}

// isRemoval reports whether the field is `KEY: null` or has no value, which removes the key from the base. The
// exception is an empty `tools:`, which means no tools, and so must not remove the limit.
func (f field) isRemoval() bool {
	if f.value == nil || f.value.Tag != "!!null" {
		return false
	}
	isEmptyTools := f.key == keyTools && f.value.Value == ""
	return !isEmptyTools
}

func appendPrompt(base, more string) string {
	if strings.TrimSpace(more) == "" {
		return base
	}
	return strings.TrimRight(base, "\n") + "\n\n" + strings.TrimLeft(more, "\n")
}

// overlayMarkdown returns the text of a markdown base with the extension's keys applied and its prompt appended.
func overlayMarkdown(content string, extension markdown) (string, error) {
	base, err := readMarkdown(content)
	if err != nil {
		return "", err
	}
	header := slices.Clone(base.header)
	for _, f := range extension.header {
		if f.key == "" {
			continue
		}
		at := header.index(f.key)
		switch {
		case f.isRemoval():
			if at >= 0 {
				header = slices.Delete(header, at, at+1)
			}
		case at < 0:
			header = append(header, f)
		default:
			header[at] = f
		}
	}
	// An OpenCode base's variant would win over the extension's effort.
	if extension.header.index(keyEffort) >= 0 {
		header = slices.DeleteFunc(header, func(f field) bool { return f.key == keyVariant })
	}
	return fence + "\n" + header.String() + fence + "\n" + appendPrompt(base.parts.body, extension.parts.body), nil
}

// overlayTOML is like overlayMarkdown for a Codex base. It also returns the decoded template.
func overlayTOML(content string, extension markdown) (Template, string, error) {
	var values map[string]any
	if err := toml.Unmarshal([]byte(content), &values); err != nil {
		return Template{}, "", err
	}
	for _, f := range extension.header {
		key := f.key
		if key == keyEffort {
			key = codexEffortKey
		}
		if key == "" || key == keyRoutingTier {
			continue
		}
		var value any
		err := f.value.Decode(&value)
		if err != nil || f.isRemoval() {
			delete(values, key)
		} else {
			values[key] = value
		}
	}
	prompt, _ := values[codexPromptKey].(string)
	values[codexPromptKey] = appendPrompt(prompt, extension.parts.body)
	merged, err := toml.Marshal(values)
	if err != nil {
		return Template{}, "", problemAt(0, "its keys cannot be written as TOML: %v", err)
	}
	t, _, err := decodeCodex("", string(merged))
	t.RoutingTier = valueOf(extension.header, keyRoutingTier)
	return t, string(merged), err
}
