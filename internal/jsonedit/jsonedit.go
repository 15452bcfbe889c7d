// Package jsonedit changes one place in a JSON file, which may have comments, and keeps every other byte. Removing what
// it added restores the original.
//
// A path is a list of object keys, starting at the root. An element of a path may also be the index of an existing list
// item, counted from 0.
package jsonedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"gsd-install/internal/text"
)

const maxBytes = 8 << 20

// A Document is a JSON object, open for editing.
type Document struct {
	// MatchKey, if it is not nil, reports whether a key as it is written in the file matches the path's element at this
	// depth. Paths then cannot index lists. If it is nil, the key must equal the element.
	MatchKey func(depth int, written string) bool

	bom     string // the byte-order mark, if the file has one
	root    hujson.Value
	lineEnd string
	indent  string // one level of indentation
}

// Parse parses a file's text, which must be a JSON object. It treats a blank file as an empty object. An error's text
// is meant to follow the file's name.
func Parse(content string) (*Document, error) {
	if len(content) > maxBytes {
		return nil, errors.New("is larger than the limit of 8 MiB for a file that is edited")
	}
	bom, body := text.CutBOM(content)
	d := &Document{bom: bom, lineEnd: "\n", indent: "  "}
	if strings.Contains(content, "\r\n") {
		d.lineEnd = "\r\n"
	}
	if strings.TrimSpace(body) == "" {
		body = "{}" + d.lineEnd
	}
	if err := text.AnyJSON().Check(body); err != nil {
		return nil, err
	}
	// hujson needs a line break after a final comment. String removes it again.
	root, err := hujson.Parse([]byte(body + "\n"))
	if err != nil {
		return nil, fmt.Errorf("is not valid JSON (%s)", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	d.root = root
	object, isObject := root.Value.(*hujson.Object)
	if !isObject {
		return nil, errors.New("is not a JSON object")
	}
	if len(object.Members) > 0 {
		if indent, isOnItsOwnLine := lastIndent(object.Members[0].Name.BeforeExtra); isOnItsOwnLine {
			d.indent = indent
		}
	}
	return d, nil
}

// String returns the file's text, with the edits.
func (d *Document) String() string { return d.bom + strings.TrimSuffix(string(d.root.Pack()), "\n") }

// keyMatches reports whether the member's key matches path[depth].
func (d *Document) keyMatches(member hujson.ObjectMember, path []string, depth int) bool {
	written := member.Name.Value.(hujson.Literal).String()
	if d.MatchKey != nil {
		return d.MatchKey(depth, written)
	}
	return written == path[depth]
}

// descend follows the path as far as it exists. It returns the last value that it reached, and the number of elements
// that it followed. If a key is repeated, it follows the last one, as JSON decoders do.
func (d *Document) descend(path []string) (value *hujson.Value, depth int) {
	value = &d.root
	for ; depth < len(path); depth++ {
		if list, at, isItem := d.listIndex(value, path[depth]); isItem {
			value = &list.Elements[at]
			continue
		}
		object, isObject := value.Value.(*hujson.Object)
		if !isObject {
			return value, depth
		}
		found := -1
		for i, member := range object.Members {
			if d.keyMatches(member, path, depth) {
				found = i
			}
		}
		if found < 0 {
			return value, depth
		}
		value = &object.Members[found].Value
	}
	return value, depth
}

// listIndex reports whether value is a list and name is the index of one of its items. If so, it returns both.
func (d *Document) listIndex(value *hujson.Value, name string) (list *hujson.Array, at int, isItem bool) {
	list, isList := value.Value.(*hujson.Array)
	if !isList || d.MatchKey != nil {
		return nil, 0, false
	}
	at, err := strconv.Atoi(name)
	if err != nil || at < 0 || at >= len(list.Elements) {
		return nil, 0, false
	}
	return list, at, true
}

func isNull(value *hujson.Value) bool {
	literal, isLiteral := value.Value.(hujson.Literal)
	return isLiteral && literal.Kind() == 'n'
}

// Set sets the value at path. It creates an object wherever one on the way is missing or null, and returns an error if
// any other value is in the way.
func (d *Document) Set(path []string, value json.RawMessage) error {
	parsed, err := hujson.Parse(value)
	if err != nil {
		return err
	}
	for {
		at, depth := d.descend(path)
		if depth == len(path) {
			at.Value = parsed.Value
			return nil
		}
		if isNull(at) {
			at.Value = &hujson.Object{}
		}
		object, isObject := at.Value.(*hujson.Object)
		if !isObject {
			return fmt.Errorf("%s is not an object", strings.Join(path[:depth], "."))
		}
		d.appendMember(object, depth, path[depth])
	}
}

// Unset removes the key or list item at path, and reports whether there was one. If the key is repeated, it removes
// every occurrence. The path must not be empty.
func (d *Document) Unset(path []string) (removed bool) {
	last := len(path) - 1
	parent, depth := d.descend(path[:last])
	if list, at, isItem := d.listIndex(parent, path[last]); isItem && depth == last {
		removeElement(list, at)
		return true
	}
	object, isObject := parent.Value.(*hujson.Object)
	if depth < last || !isObject {
		return false
	}
	for i, member := range slices.Backward(slices.Clone(object.Members)) {
		if d.keyMatches(member, path, last) {
			removeMember(object, i)
			removed = true
		}
	}
	return removed
}

// Items returns the items of the list at path, each as compact standard JSON. It returns nil if there is no list there.
func (d *Document) Items(path []string) []json.RawMessage {
	at, depth := d.descend(path)
	list, isList := at.Value.(*hujson.Array)
	if depth < len(path) || !isList {
		return nil
	}
	items := make([]json.RawMessage, len(list.Elements))
	for i, element := range list.Elements {
		element = element.Clone()
		element.Minimize()
		items[i] = element.Pack()
	}
	return items
}

// Identity returns a canonical form of item. Two items have the same identity if they differ only in spacing, escaping
// or the order of keys, as they may after a formatter has run.
func Identity(item json.RawMessage) string {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(item))
	decoder.UseNumber()
	if decoder.Decode(&value) != nil {
		return string(item)
	}
	canonical, _ := json.Marshal(value) // cannot fail, because value was decoded from JSON
	return string(canonical)
}
