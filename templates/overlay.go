package templates

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// overlay gives the template that an extension makes of its base, whose file has the content, and that result's text.
func overlay(base Template, content string, over markdown) (t Template, warnings []Problem, merged string, err error) {
	format := base.Format
	over.header = slices.DeleteFunc(slices.Clone(over.header), func(f field) bool { return f.key == keyExtends })
	if over.header.index(keyName) < 0 {
		over.header = append(
			over.header,
			field{key: keyName, text: HeaderLine(keyName, base.Name), value: textNode(base.Name)},
		)
	}
	limitsTools := over.header.index(keyTools) >= 0 && !over.header.isMap(keyTools) ||
		over.header.index(keyDisallowed) >= 0
	if format != ClaudeFormat && limitsTools {
		// The base's own host would not read a limit in Claude Code's words.
		base.Body = bodyOf(base, content)
		content, format = inClaudesFormat(base), ClaudeFormat
		warnings = append(
			warnings,
			problemAt(0, "limits the tools of another host's agent, so that one's own keys and model are left out"),
		)
	}
	var more []Problem
	if format == CodexFormat {
		t, merged, err = overlayTOML(content, over)
	} else if merged, err = overlayMarkdown(content, over); err == nil {
		var document markdown
		if document, err = readMarkdown(merged); err == nil {
			t, more, err = decodeMarkdown(format, base.FileName, document)
		}
	}
	return t, slices.Concat(over.warnings, warnings, more), merged, err
}

func bodyOf(base Template, content string) string {
	if base.Format == CodexFormat {
		whole, _, _ := decodeCodex(base.FileName, content) // it has been decoded before
		return whole.Body
	}
	parts, _ := splitSections(content)
	return parts.body
}

func inClaudesFormat(t Template) string {
	header := HeaderLine(keyName, t.Name) + HeaderLine(keyDescription, t.Description)
	for _, own := range [][2]string{{keyEffort, t.Effort.Text}, {keyRoutingTier, t.RoutingTier.Text}} {
		if own[1] != "" {
			header += HeaderLine(own[0], own[1])
		}
	}
	if t.Tools.Listed {
		header += HeaderList(keyTools, t.Tools.Allowed)
	}
	if len(t.Tools.Disallowed) > 0 {
		header += HeaderList(keyDisallowed, t.Tools.Disallowed)
	}
	return fence + "\n" + header + fence + "\n" + t.Body
}

// isRemoval holds for `KEY: null`. An empty `tools:` means no tools, and must not take the limit away.
func (f field) isRemoval() bool {
	return f.value != nil && f.value.Tag == "!!null" && (f.value.Value != "" || f.key != keyTools)
}

func appendPrompt(base, more string) string {
	if strings.TrimSpace(more) == "" {
		return base
	}
	return strings.TrimRight(base, "\n") + "\n\n" + strings.TrimLeft(more, "\n")
}

func overlayMarkdown(content string, over markdown) (string, error) {
	base, err := readMarkdown(content)
	if err != nil {
		return "", err
	}
	header := slices.Clone(base.header)
	for _, f := range over.header {
		at := header.index(f.key)
		switch {
		case f.key == "" || f.isRemoval() && at < 0:
		case f.isRemoval():
			header = slices.Delete(header, at, at+1)
		case at < 0:
			header = append(header, f)
		default:
			header[at] = f
		}
	}
	if over.header.index(keyEffort) >= 0 {
		header = slices.DeleteFunc(header, func(f field) bool { return f.key == keyVariant })
	}
	return fence + "\n" + header.String() + fence + "\n" + appendPrompt(base.parts.body, over.parts.body), nil
}

func overlayTOML(content string, over markdown) (Template, string, error) {
	var values map[string]any
	if err := toml.Unmarshal([]byte(content), &values); err != nil {
		return Template{}, "", err
	}
	for _, f := range over.header {
		key := f.key
		if key == keyEffort {
			key = codexEffortKey
		}
		var value any
		switch {
		case key == "" || key == keyRoutingTier:
		case f.isRemoval() || f.value.Decode(&value) != nil:
			delete(values, key)
		default:
			values[key] = value
		}
	}
	prompt, _ := values[codexPromptKey].(string)
	values[codexPromptKey] = appendPrompt(prompt, over.parts.body)
	merged, err := toml.Marshal(values)
	if err != nil {
		return Template{}, "", problemAt(0, "its keys cannot be written as TOML: %v", err)
	}
	t, _, err := decodeCodex("", string(merged))
	t.RoutingTier = valueOf(over.header, keyRoutingTier)
	return t, string(merged), err
}
