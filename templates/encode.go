package templates

import (
	"strings"

	"gopkg.in/yaml.v3"
)

// HeaderLine encodes one `key: value` line for a frontmatter header. value must be valid UTF-8. A YAML parser reads it
// back unchanged, whatever it contains.
func HeaderLine(key, value string) string {
	return encodeField(key, textNode(value))
}

// HeaderList encodes one `key: [a, b]` line for a frontmatter header.
func HeaderList(key string, values []string) string {
	list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, value := range values {
		list.Content = append(list.Content, textNode(value))
	}
	return encodeField(key, list)
}

func textNode(value string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
	if !isPlainText(value) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

// isPlainText reports whether value can be left unquoted here. It excludes what older versions of YAML read as a
// boolean, a number or a time; the encoder quotes the remaining special cases itself.
func isPlainText(value string) bool {
	switch strings.ToLower(value) {
	case "", "y", "n", "yes", "no", "on", "off":
		return false
	}
	return value[0] >= 'A' && !strings.ContainsFunc(value, func(r rune) bool {
		return r < ' ' || r > '~' || r == ':' || r == '#'
	})
}

// encodeField encodes a key and its value with no --- anywhere in the text, because Claude Code ends a header at the
// first one that it finds.
func encodeField(key string, value *yaml.Node) string {
	pair := &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{textNode(key), value}}
	quoteFences(pair)
	encoded, err := yaml.Marshal(pair)
	if err != nil {
		panic("templates: encoding a parsed or textual YAML node: " + err.Error())
	}
	text := string(encoded)
	for strings.Contains(text, fence) {
		text = strings.ReplaceAll(text, fence, `\u002d--`)
	}
	return text
}

// quoteFences double-quotes each scalar that contains ---, so that the dashes can be escaped. It also drops all
// comments, in which they cannot be.
func quoteFences(node *yaml.Node) {
	node.HeadComment = ""
	node.LineComment = ""
	node.FootComment = ""
	if node.Kind == yaml.ScalarNode && strings.Contains(node.Value, fence) {
		node.Style = yaml.DoubleQuotedStyle
	}
	for _, child := range node.Content {
		quoteFences(child)
	}
}

// withoutFences returns the field's text, rewritten to have the same value and no ---.
func (f field) withoutFences() string {
	if f.key == "" {
		return spreadDashes(f.text)
	}
	own, trailer := f.cutTrailer()
	if strings.Contains(own, fence) {
		own = encodeField(f.key, f.value)
	}
	return own + spreadDashes(trailer)
}

func spreadDashes(comment string) string {
	for strings.Contains(comment, fence) {
		comment = strings.ReplaceAll(comment, fence, "- - -")
	}
	return comment
}

// encodeScalar encodes a value as it is written after a key. It returns "" for an empty value.
func encodeScalar(value string) string {
	if value == "" {
		return ""
	}
	return strings.TrimSuffix(strings.TrimPrefix(HeaderLine("k", value), "k: "), "\n")
}
