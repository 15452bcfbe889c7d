package templates

import (
	"errors"
	"fmt"
	"strings"

	"gopkg.in/yaml.v3"
)

// maxHeaderValues limits the number of values in a header once its aliases are expanded, as a host would expand them.
const maxHeaderValues = 200_000

var errNotOneKeyPerLine = errors.New("write the header as unindented `key: value` lines")

// yamlFields parses a header as YAML. It returns an error unless each top-level key starts its own unindented line,
// because that is the only form in which a line can be added or replaced safely.
func yamlFields(header string, firstLine int) (fields, error) {
	// The YAML library counts these as line ends; hosts and editors do not.
	if strings.ContainsAny(strings.ReplaceAll(header, "\r\n", "\n"), "\r\u0085\u2028\u2029") {
		return nil, errors.New("it holds a line separator other than LF or CRLF")
	}
	if strings.Contains("\n"+header, "\n...") || strings.Contains("\n"+header, "\n"+fence) {
		return nil, errors.New("a line starts with a YAML document marker")
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(header), &document); err != nil {
		return nil, err
	}
	if len(document.Content) == 0 {
		return fields{{text: header, line: firstLine}}, nil
	}
	root := document.Content[0]
	if root.Kind != yaml.MappingNode || root.Style&yaml.FlowStyle != 0 {
		return nil, errNotOneKeyPerLine
	}
	next := 0 // the index in root.Content of the next key to find
	result := cutFields(header, firstLine, func(number int, _ string) (string, bool) {
		if next == len(root.Content) {
			return "", false
		}
		key := root.Content[next]
		startsThisLine := key.Line+firstLine-1 == number && key.Column == 1
		if !startsThisLine || key.Kind != yaml.ScalarNode || key.Value == "" {
			return "", false
		}
		next += 2
		return key.Value, true
	})
	if next < len(root.Content) {
		return nil, errNotOneKeyPerLine
	}
	for i := range result[1:] {
		result[i+1].value = root.Content[2*i+1]
	}
	_, err := expansion{firstLine, map[*yaml.Node]int{}}.size(root)
	return result, err
}

// An expansion counts the values that a header would have with its aliases expanded, without expanding them. It also
// rejects repeated keys, which decoding into a yaml.Node does not.
type expansion struct {
	firstLine int
	anchored  map[*yaml.Node]int // the size of each anchored node that has been counted
}

func (e expansion) size(node *yaml.Node) (int, error) {
	total := 1
	if node.Kind == yaml.AliasNode {
		size, isCounted := e.anchored[node.Alias]
		if !isCounted {
			return 0, e.problem(node, "the alias *%s is part of its own value; write the value out", node.Value)
		}
		total = size
	}
	keys := map[string]bool{}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 {
			if keys[child.Value] {
				return 0, e.problem(child, "the key %q appears twice; keep one", child.Value)
			}
			keys[child.Value] = true
		}
		size, err := e.size(child)
		if err != nil {
			return 0, err
		}
		total += size
		if total > maxHeaderValues {
			return 0, e.problem(child, "aliases expand the header past the limit of %d values; write the values out",
				maxHeaderValues)
		}
	}
	if node.Anchor != "" {
		e.anchored[node] = total
	}
	return total, nil
}

func (e expansion) problem(node *yaml.Node, format string, args ...any) Problem {
	return Problem{Line: node.Line + e.firstLine - 1, Message: fmt.Sprintf(format, args...)}
}
