package templates

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// markdown is a parsed file with a YAML header, whose format is not yet known.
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
	// The header is copied, so that keeping a part of it does not keep the whole file in memory.
	header, warnings, err := readHeader(strings.Clone(parts.header), parts.headerLine())
	return markdown{parts, header, warnings}, err
}

// lineOf returns the line of the key, or the line of the opening fence if the header does not have the key.
func (m markdown) lineOf(key string) int {
	return max(valueOf(m.header, key).Line, m.parts.headerLine()-1)
}

// template returns a Template with the fields that all markdown formats share. If the header has no name, the agent is
// named stem.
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
	models, _ := m.header.get(keyModel)
	if t.Model == "" && models.value != nil && len(models.value.Content) > 0 {
		t.Model = field{value: models.value.Content[0]}.scalar()
		t.ListsModels = true
	}
	if skills, ok := m.header.get("skills"); ok {
		t.Skills, _ = nameList(skills) // this fails only for a form that no host reads, such as a map
	}
	return t
}

// finish validates the template, and returns it with the header to install on its own host.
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
	t.header, err = headerToInstall(m.header, t.Name)
	return t, err
}

// warningsExceptEffort returns the warnings without any about the effort's line. It is for formats that have their own
// spelling of the effort key, which is then not a mistake.
func (m markdown) warningsExceptEffort() []Problem {
	effortLine := valueOf(m.header, keyEffort).Line
	return slices.DeleteFunc(m.warnings, func(warning Problem) bool { return warning.Line == effortLine })
}

// checkEarlyFence returns an error if a stray --- seems to have ended the header above a tool limit. The sign of that
// is a first paragraph of the body that has such a limit, and then another ---.
func (m markdown) checkEarlyFence() error {
	paragraph, _, _ := strings.Cut(m.parts.body[:min(len(m.parts.body), maxHeaderBytes)], "\n\n")
	paragraph, _, _ = strings.Cut(m.parts.closing+paragraph, "\n\n")
	cutOff, _, fenced := strings.Cut(paragraph, "\n"+fence)
	if !fenced || strings.Contains(cutOff, "```") {
		return nil
	}
	if key, _ := findKeyInValue(field{text: cutOff}, missingLimitKeys(m.header)); key != "" {
		return problemAt(m.parts.closingLine(),
			"this --- ends the header above %s, so the agent would lose its limit; remove it", key)
	}
	return nil
}

// valueOf returns the trimmed value of a key and its line, or the zero Value if the header does not have the key.
func valueOf(header fields, key string) Value {
	f, ok := header.get(key)
	if !ok {
		return Value{}
	}
	return Value{Text: strings.TrimSpace(f.scalar()), Line: f.line}
}

// headerToInstall returns the header without effort and routing_tier, with the name set, and with every --- escaped,
// since a host would end the header there.
func headerToInstall(header fields, name string) (fields, error) {
	kept := make(fields, 0, len(header)+1)
	edited := header.index(keyName) < 0
	if edited {
		kept = append(kept, field{key: keyName, text: HeaderLine(keyName, name)})
	}
	for _, f := range header {
		original := f.text
		isOurs := f.key == keyEffort || f.key == keyRoutingTier
		isModel := f.key == keyModel && f.value.Kind != yaml.SequenceNode
		_, trailer := f.cutTrailer()
		switch {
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
