package templates

import (
	"errors"
	"fmt"
	"iter"
	"strings"

	"gopkg.in/yaml.v3"
)

// maxHeaderValues bounds a header with its aliases expanded, as a host would expand them.
const maxHeaderValues = 200_000

// A field is one top-level key of a header, with its text exactly as written:
// from its own line to the next key. What precedes the first key has no key.
type field struct {
	key   string
	text  string
	line  int        // in the file
	value *yaml.Node // nil when the header is not YAML
}

type fields []field

func (fs fields) index(key string) int {
	for i, f := range fs {
		if f.key == key {
			return i
		}
	}
	return -1
}

func (fs fields) get(key string) (field, bool) {
	if i := fs.index(key); i >= 0 {
		return fs[i], true
	}
	return field{}, false
}

func (fs fields) isMap(key string) bool {
	f, ok := fs.get(key)
	return ok && followAlias(f.value).Kind == yaml.MappingNode
}

// pairs gives the keys and values of a map, and nothing of any other node.
func pairs(node *yaml.Node) iter.Seq2[string, *yaml.Node] {
	return func(yield func(string, *yaml.Node) bool) {
		node := followAlias(node)
		for i := 0; node.Kind == yaml.MappingNode && i+1 < len(node.Content); i += 2 {
			if !yield(node.Content[i].Value, node.Content[i+1]) {
				return
			}
		}
	}
}

func (fs fields) String() string {
	var b strings.Builder
	for _, f := range fs {
		b.WriteString(f.text)
	}
	return b.String()
}

// cutTrailer splits off the blank and comment lines that follow the value.
func (f field) cutTrailer() (own, trailer string) {
	end, offset := 0, 0
	for line := range strings.Lines(f.text) {
		offset += len(line)
		if end == 0 || (strings.TrimSpace(line) != "" && line[0] != '#') {
			end = offset
		}
	}
	return f.text[:end], f.text[end:]
}

// scalar is the field's value as text: empty for null, a list or a map.
func (f field) scalar() string {
	if f.value == nil {
		_, rest, _ := cutKey(f.text)
		rest, _, _ = strings.Cut(rest, "\n")
		rest, _, _ = strings.Cut(rest, " #")
		return unquote(strings.TrimSpace(rest))
	}
	if node := followAlias(f.value); node.Kind == yaml.ScalarNode && node.Tag != "!!null" {
		return node.Value
	}
	return ""
}

func followAlias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func unquote(s string) string {
	for _, mark := range []string{`"`, `'`} {
		if len(s) >= 2 && strings.HasPrefix(s, mark) && strings.HasSuffix(s, mark) && strings.Count(s, mark) == 2 {
			return s[1 : len(s)-1]
		}
	}
	return s
}

// cutKey reads "key:" at the very start of a line, as loosely as people type it.
func cutKey(line string) (key, rest string, ok bool) {
	rest = strings.TrimLeft(line, `"'`)
	end := strings.IndexFunc(rest, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '_' && r != '-'
	})
	if end <= 0 || rest[0] == '-' {
		return "", "", false
	}
	key, rest = rest[:end], strings.TrimLeft(rest[end:], "\"' \t")
	for _, colon := range []string{":", "："} {
		if after, found := strings.CutPrefix(rest, colon); found {
			return key, after, true
		}
	}
	return "", "", false
}

// cutFields starts a field at each line for which keyAt names a key. Lines are
// numbered from firstLine.
func cutFields(header string, firstLine int, keyAt func(number int, line string) (string, bool)) fields {
	result := fields{{line: firstLine}}
	start, offset, number := 0, 0, firstLine
	for line := range strings.Lines(header) {
		if key, ok := keyAt(number, line); ok {
			result[len(result)-1].text = header[start:offset]
			result = append(result, field{key: key, line: number})
			start = offset
		}
		offset += len(line)
		number++
	}
	result[len(result)-1].text = header[start:]
	return result
}

// cutAtKeyLines takes every line that looks like a key for one.
func cutAtKeyLines(header string, firstLine int) fields {
	return cutFields(header, firstLine, func(_ int, line string) (string, bool) {
		key, _, ok := cutKey(line)
		return key, ok
	})
}

var errNotOneKeyPerLine = errors.New("write the header as unindented `key: value` lines")

// yamlFields reads a header that is valid YAML with one unindented key per line,
// the only form that a line can be spliced into.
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
	next := 0
	result := cutFields(header, firstLine, func(number int, _ string) (string, bool) {
		if next == len(root.Content) {
			return "", false
		}
		key := root.Content[next]
		if key.Line+firstLine-1 != number || key.Column != 1 || key.Kind != yaml.ScalarNode || key.Value == "" {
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

// An expansion measures a header as if its aliases were expanded, without
// expanding them, and finds the repeated keys that a yaml.Node lets through.
type expansion struct {
	firstLine int
	anchored  map[*yaml.Node]int
}

func (e expansion) size(node *yaml.Node) (int, error) {
	total := 1
	if node.Kind == yaml.AliasNode {
		var measured bool
		if total, measured = e.anchored[node.Alias]; !measured {
			return 0, e.problem(node, "the alias *%s is part of its own value; write the value out", node.Value)
		}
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
