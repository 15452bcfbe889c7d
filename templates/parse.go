package templates

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// maxFileNameBytes leaves room, within a filesystem's 255, for a suffix and a backup's number.
const maxFileNameBytes = 200

// parse reads one file's text. It fails with errNoFrontmatter or a Problem.
func parse(text string) (Template, []Problem, error) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	parts, err := splitSections(text)
	if err != nil {
		return Template{}, nil, err
	}
	if !utf8.ValidString(text) {
		return Template{}, nil, problemAt(firstInvalidLine(text), "is not valid UTF-8; save it as UTF-8")
	}
	header, warnings, err := readHeader(parts.header, parts.headerLine())
	if err != nil {
		return Template{}, nil, err
	}
	t := Template{
		Name:        valueOf(header, keyName).Text,
		Description: valueOf(header, keyDescription).Text,
		Model:       valueOf(header, keyModel).Text,
		Effort:      valueOf(header, keyEffort),
		RoutingTier: valueOf(header, keyRoutingTier),
		Body:        parts.body,
	}
	t.FileName = FileName(t.Name)
	if t.Tools, err = readTools(header); err != nil {
		return Template{}, nil, err
	}
	if err := t.validate(header, parts); err != nil {
		return Template{}, nil, err
	}
	t.header, err = installable(header, t.Name)
	return t, append(warnings, surprises(header)...), err
}

func firstInvalidLine(text string) int {
	number := 1
	for line := range strings.Lines(text) {
		if !utf8.ValidString(line) {
			break
		}
		number++
	}
	return number
}

func valueOf(header fields, key string) Value {
	f, ok := header.get(key)
	if !ok {
		return Value{}
	}
	return Value{Text: strings.TrimSpace(f.scalar()), Line: f.line}
}

func (t Template) validate(header fields, parts sections) error {
	lineOf := func(key string) int { return max(valueOf(header, key).Line, parts.headerLine()-1) }
	switch {
	case t.Name == "":
		return problemAt(lineOf(keyName), "the agent has no name; add `name: my-agent` to the header")
	case strings.Contains(t.Name, ":"):
		return problemAt(lineOf(keyName), "the name %q holds a colon, which Claude Code rejects; use - instead", t.Name)
	case strings.ContainsFunc(t.Name, unicode.IsControl):
		return problemAt(lineOf(keyName), "the name %q holds a control character or a line break; remove it", t.Name)
	case t.FileName == "":
		return problemAt(lineOf(keyName), "the name %q gives no file name; put a letter or a digit in it", t.Name)
	case len(t.FileName) > maxFileNameBytes:
		return problemAt(lineOf(keyName), "the name gives a file name past the limit of %d bytes; shorten it", maxFileNameBytes)
	case t.Description == "":
		return problemAt(lineOf(keyDescription), "the description is missing or blank; say when the agent should be used")
	case strings.TrimSpace(t.Body) == "":
		return problemAt(parts.closingLine(), "the prompt is blank; write it below the header")
	case header.index("<<") >= 0:
		return problemAt(lineOf("<<"), "a YAML merge could hide tools or effort; write the keys out")
	}
	return checkEarlyFence(header, parts)
}

// checkEarlyFence refuses a header that a stray --- cuts off above its tool limit.
func checkEarlyFence(header fields, parts sections) error {
	paragraph, _, _ := strings.Cut(parts.closing+parts.body[:min(len(parts.body), maxHeaderBytes)], "\n\n")
	cutOff, _, fenced := strings.Cut(paragraph, "\n"+fence)
	if key, _ := buriedKey(field{text: cutOff}, absentLimits(header)); fenced && key != "" && !strings.Contains(cutOff, "```") {
		return problemAt(parts.closingLine(), "this --- ends the header above %s, so the agent would lose its limit; remove it", key)
	}
	return nil
}

// installable leaves out the keys that are ours, and mends what Claude Code would misread.
func installable(header fields, name string) (fields, error) {
	kept := make(fields, 0, len(header))
	edited := false
	for _, f := range header {
		original := f.text
		switch _, trailer := f.cutTrailer(); {
		case (f.key == keyEffort || f.key == keyRoutingTier || f.key == keyModel) && !isPlainScalar(f.value):
			return nil, problemAt(f.line, "%s must be one plain word, with no list, map or anchor", f.key)
		case f.key == keyEffort || f.key == keyRoutingTier:
			f = field{text: trailer}
		case f.key == keyName && f.scalar() != name:
			f.text, f.value = HeaderLine(keyName, name)+trailer, textNode(name)
		}
		if strings.Contains(f.text, fence) {
			f.text = f.withoutFences()
		}
		edited = edited || f.text != original
		kept = append(kept, field{key: f.key, text: f.text})
	}
	if edited {
		if _, err := yamlFields(kept.String(), 1); err != nil {
			return nil, problemAt(header[0].line, "the header cannot be rewritten safely (%v); write it as plain `key: value` lines", err)
		}
	}
	return kept, nil
}

func isPlainScalar(node *yaml.Node) bool {
	return node.Anchor == "" && followAlias(node).Kind == yaml.ScalarNode
}

// surprises finds valid YAML that probably does not say what its author meant.
func surprises(header fields) []Problem {
	var found []Problem
	for _, f := range header {
		switch {
		case f.key == keyDescription:
			if f.value.Style == 0 && f.value.LineComment != "" {
				found = append(found, problemAt(f.line, "YAML reads the description from # on as a comment; put it in quotes to keep all of it"))
			}
			if key, line := buriedKey(f, absentLimits(header)); key != "" {
				found = append(found, problemAt(line, "this %s line is part of the description, so it limits nothing; unindent it if it should", key))
			}
		case f.key == keyTools && f.value.Tag == "!!null":
			found = append(found, problemAt(f.line, "an empty tools key gives the agent no tools; remove it to give all, or write []"))
		case (f.key == "allowed-tools" || f.key == "allowedTools") && header.index(keyTools) < 0:
			found = append(found, problemAt(f.line, "%s does not limit an agent; rename it to tools", f.key))
		}
	}
	return found
}
