package templates

import (
	"path"
	"strings"
)

// A Format is the kind of agent file that a template is, named after the host that reads it.
type Format string

// The formats. Each has its own decoder.
const (
	ClaudeFormat   Format = ""
	CodexFormat    Format = "codex"
	CopilotFormat  Format = "copilot"
	OpenCodeFormat Format = "opencode"
	GeminiFormat   Format = "gemini"
)

// isTemplateFile reports whether the file's suffix is that of a template.
func isTemplateFile(name string) bool {
	return isTOML(name) || strings.EqualFold(path.Ext(name), ".md")
}

func isTOML(name string) bool { return strings.EqualFold(path.Ext(name), ".toml") }

// stemOf returns a file's name without its folder and its suffix, and reports whether that suffix is one that Copilot
// uses, such as .agent.md.
func stemOf(file string) (stem string, hasCopilotSuffix bool) {
	stem = strings.TrimSuffix(path.Base(file), path.Ext(file))
	if inner := strings.ToLower(path.Ext(stem)); inner == ".agent" || inner == ".chatmode" {
		return strings.TrimSuffix(stem, path.Ext(stem)), true
	}
	return stem, false
}

// decode decodes the text of one file, in whichever format it is. Its error is errNoFrontmatter, errNoAgent or a
// Problem. For an extension it returns a template that has only a name, and that extendAll completes.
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

// formatOf guesses the format of a markdown file from its path and its header.
func formatOf(file string, header fields) Format {
	switch {
	case isCopilotAgent(file, header):
		return CopilotFormat
	case isGeminiAgent(file, header):
		return GeminiFormat
	case isOpenCodeAgent(file, header):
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
