package templates

import (
	"path"
	"slices"
	"strings"

	"gsd-install/resolver"
)

// A Format is the kind of agent file that a template is, named after the host that reads it.
type Format string

// The formats. Each has one decoder, which decode chooses.
const (
	ClaudeFormat   Format = ""
	CodexFormat    Format = "codex"
	CopilotFormat  Format = "copilot"
	OpenCodeFormat Format = "opencode"
	GeminiFormat   Format = "gemini"
)

// isTemplateFile says that a file's name could be a template's.
func isTemplateFile(name string) bool {
	return isTOML(name) || strings.EqualFold(path.Ext(name), ".md")
}

func isTOML(name string) bool { return strings.EqualFold(path.Ext(name), ".toml") }

// stemOf gives a file's name without its folder and its suffix, and says whether that suffix is Copilot's.
func stemOf(file string) (stem string, isCopilots bool) {
	stem = strings.TrimSuffix(path.Base(file), path.Ext(file))
	if inner := strings.ToLower(path.Ext(stem)); inner == ".agent" || inner == ".chatmode" {
		return strings.TrimSuffix(stem, path.Ext(stem)), true
	}
	return stem, false
}

// decode reads one file's text. It fails with errNoFrontmatter, errNoAgent or a Problem.
func decode(file, text string) (Template, []Problem, error) {
	stem, _ := stemOf(file)
	if isTOML(file) {
		return decodeCodex(stem, text)
	}
	document, err := readMarkdown(text)
	if err != nil {
		return Template{}, nil, err
	}
	if base := valueOf(document.header, keyExtends); base.Line > 0 {
		t := Template{extension: &document}
		t.setName(valueOf(document.header, keyName).Text, base.Text)
		return t, nil, nil
	}
	return decodeMarkdown(formatOf(file, document.header), stem, document)
}

func formatOf(file string, header fields) Format {
	switch _, isCopilots := stemOf(file); {
	case isCopilots && (header.index(keyName) < 0 || !resolver.Model(valueOf(header, keyModel).Text).IsAlias()):
		return CopilotFormat
	case isGeminis(file, header):
		return GeminiFormat
	case isOpenCodes(file, header):
		return OpenCodeFormat
	}
	return ClaudeFormat
}

func decodeMarkdown(format Format, stem string, document markdown) (Template, []Problem, error) {
	switch format {
	case CopilotFormat:
		return decodeCopilot(stem, document)
	case GeminiFormat:
		return decodeGemini(document)
	case OpenCodeFormat:
		return decodeOpenCode(stem, document)
	default:
		return decodeClaude(document)
	}
}

// isOpenCodes tells OpenCode's markdown from Claude Code's, which has the same suffix.
func isOpenCodes(file string, header fields) bool {
	has := func(key string) bool { return header.index(key) >= 0 }
	if header.isMap(keyTools) || has(keyPermission) && (header.isMap(keyPermission) || !has(keyName)) {
		return true
	}
	hasMode := slices.Contains([]string{"subagent", "primary", "all"}, valueOf(header, "mode").Text)
	hasOptions := strings.Contains(valueOf(header, keyModel).Text, "/") ||
		slices.ContainsFunc([]string{"temperature", "top_p", "steps", keyVariant}, has)
	if has(keyName) {
		return hasMode && hasOptions && !has(keyTools) && !has(keyDisallowed)
	}
	return hasMode || hasOptions || strings.Contains(file, "opencode/")
}
