package templates

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// markdown is a template with a YAML header, before its format has been judged.
type markdown struct {
	parts    sections
	header   fields
	warnings []Problem
}

func readMarkdown(text string) (markdown, error) {
	parts, err := splitSections(text)
	if err != nil {
		return markdown{}, err
	}
	if err := checkUTF8(text); err != nil {
		return markdown{}, err
	}
	// A copy, so that what is kept of the header does not keep the prompt in memory.
	header, warnings, err := readHeader(strings.Clone(parts.header), parts.headerLine())
	return markdown{parts, header, warnings}, err
}

func (m markdown) lineOf(key string) int {
	return max(valueOf(m.header, key).Line, m.parts.headerLine()-1)
}

// template gives what every markdown format has. An agent with no name takes the stem.
func (m markdown) template(format Format, stem string) Template {
	t := Template{
		Format:      format,
		Description: valueOf(m.header, keyDescription).Text,
		Model:       valueOf(m.header, keyModel).Text,
		Effort:      valueOf(m.header, keyEffort),
		RoutingTier: valueOf(m.header, keyRoutingTier),
		Body:        m.parts.body,
	}
	t.setName(valueOf(m.header, keyName).Text, stem)
	if models, _ := m.header.get(keyModel); t.Model == "" && models.value != nil && len(models.value.Content) > 0 {
		t.Model = field{value: models.value.Content[0]}.scalar()
		t.ListsModels = true
	}
	if skills, ok := m.header.get("skills"); ok {
		t.Skills, _ = nameList(skills) // a map of skills is no host's
	}
	return t
}

// finish checks the template, and gives it the header that its own host is to get.
func (m markdown) finish(t Template) (Template, error) {
	if err := t.validate(m.lineOf, m.parts.closingLine()); err != nil {
		return Template{}, err
	}
	if m.header.index("<<") >= 0 {
		return Template{}, problemAt(m.lineOf("<<"), "a YAML merge could hide tools or effort; write the keys out")
	}
	if err := m.checkEarlyFence(); err != nil {
		return Template{}, err
	}
	var err error
	t.header, err = installable(m.header, t.Name)
	return t, err
}

// warningsButEffort is for a format whose own spelling of the effort key is no mistake.
func (m markdown) warningsButEffort() []Problem {
	effortLine := valueOf(m.header, keyEffort).Line
	return slices.DeleteFunc(m.warnings, func(warning Problem) bool { return warning.Line == effortLine })
}

// checkEarlyFence refuses a header that a stray --- cuts off above its tool limit.
func (m markdown) checkEarlyFence() error {
	paragraph, _, _ := strings.Cut(m.parts.body[:min(len(m.parts.body), maxHeaderBytes)], "\n\n")
	paragraph, _, _ = strings.Cut(m.parts.closing+paragraph, "\n\n")
	cutOff, _, fenced := strings.Cut(paragraph, "\n"+fence)
	if !fenced || strings.Contains(cutOff, "```") {
		return nil
	}
	if key, _ := buriedKey(field{text: cutOff}, absentLimits(m.header)); key != "" {
		return problemAt(m.parts.closingLine(),
			"this --- ends the header above %s, so the agent would lose its limit; remove it", key)
	}
	return nil
}

func valueOf(header fields, key string) Value {
	f, ok := header.get(key)
	if !ok {
		return Value{}
	}
	return Value{Text: strings.TrimSpace(f.scalar()), Line: f.line}
}

// installable leaves out the keys that are ours, and mends what a host would misread.
func installable(header fields, name string) (fields, error) {
	kept := make(fields, 0, len(header)+1)
	edited := header.index(keyName) < 0
	if edited {
		kept = append(kept, field{key: keyName, text: HeaderLine(keyName, name)})
	}
	for _, f := range header {
		original := f.text
		isOurs := f.key == keyEffort || f.key == keyRoutingTier
		isModel := f.key == keyModel && f.value.Kind != yaml.SequenceNode
		switch _, trailer := f.cutTrailer(); {
		case (isOurs || isModel) && !isPlainScalar(f.value):
			return nil, problemAt(f.line, "%s must be one plain word, with no list, map or anchor", f.key)
		case isOurs:
			f = field{text: trailer}
		case f.key == keyName && f.scalar() != name:
			f = field{key: keyName, text: HeaderLine(keyName, name) + trailer, value: textNode(name)}
		}
		if strings.Contains(f.text, fence) {
			f.text = f.withoutFences()
		}
		edited = edited || f.text != original
		kept = append(kept, field{key: f.key, text: f.text})
	}
	if !edited {
		return kept, nil
	}
	if _, err := yamlFields(kept.String(), 1); err != nil {
		return nil, problemAt(header[0].line,
			"the header cannot be rewritten safely (%v); write it as plain `key: value` lines", err)
	}
	return kept, nil
}

func isPlainScalar(node *yaml.Node) bool {
	return node.Anchor == "" && followAlias(node).Kind == yaml.ScalarNode
}
