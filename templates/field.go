package templates

import (
	"iter"
	"strings"

	"gopkg.in/yaml.v3"
)

// A field is one top-level key of a header. Its text is exactly as written, from its own line up to the next key. The
// text before the first key is a field with an empty key.
type field struct {
	key   string
	text  string
	line  int        // in the file
	value *yaml.Node // nil when the header is not YAML
}

// fields are a header, in the order of its keys.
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

// pairs returns an iterator over the keys and values of a map. It yields nothing for any other node.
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

// cutTrailer splits the field's text into the key with its value, and the blank and comment lines that follow.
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

// scalar returns the field's value as text. It returns "" for null, a list or a map.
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

// cutKey cuts "key:" from the very start of a line. It accepts what people type by mistake: quotes around the key,
// spaces before the colon, and a full-width colon.
func cutKey(line string) (key, rest string, ok bool) {
	rest = strings.TrimLeft(line, `"'`)
	end := strings.IndexFunc(rest, func(r rune) bool { return !isKeyRune(r) })
	if end <= 0 || rest[0] == '-' {
		return "", "", false
	}
	key = rest[:end]
	rest = strings.TrimLeft(rest[end:], "\"' \t")
	for _, colon := range []string{":", "："} {
		if after, found := strings.CutPrefix(rest, colon); found {
			return key, after, true
		}
	}
	return "", "", false
}

func isKeyRune(r rune) bool {
	isLetter := (r >= 'a' && r <= 'z') || (r >= 'A' && r <= 'Z')
	isDigit := r >= '0' && r <= '9'
	return isLetter || isDigit || r == '_' || r == '-'
}

// cutFields splits a header into fields, and starts one at each line for which keyAt returns a key. Lines are numbered
// from firstLine. The first field is always the text before the first key, and may be empty.
func cutFields(header string, firstLine int, keyAt func(number int, line string) (string, bool)) fields {
	result := fields{{line: firstLine}}
	start, offset := 0, 0
	number := firstLine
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

// cutAtKeyLines splits a header at every line that looks like a key, without parsing it as YAML.
func cutAtKeyLines(header string, firstLine int) fields {
	return cutFields(header, firstLine, func(_ int, line string) (string, bool) {
		key, _, ok := cutKey(line)
		return key, ok
	})
}
