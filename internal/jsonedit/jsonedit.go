// Package jsonedit changes one place in a JSON file, which may have comments, and keeps every other byte.
// Taking out what it put in gives the original back.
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

const mostBytes = 8 << 20

// A Document is a JSON object, open for editing.
type Document struct {
	mark    string
	root    hujson.Value
	lineEnd string
	indent  string // one level of it
	// IsSpelled says whether a key in the file, at a depth, is a path's name. By default it must be equal.
	IsSpelled func(depth int, written string) bool
}

// Parse opens a file's text. A blank file is an empty object.
func Parse(content string) (*Document, error) {
	if len(content) > mostBytes {
		return nil, errors.New("is larger than the limit of 8 MiB for a file that is edited")
	}
	mark, unmarked := text.CutBOM(content)
	d := &Document{mark: mark, lineEnd: "\n", indent: "  "}
	if strings.Contains(content, "\r\n") {
		d.lineEnd = "\r\n"
	}
	if strings.TrimSpace(unmarked) == "" {
		unmarked = "{}" + d.lineEnd
	}
	if err := text.AnyJSON().Check(unmarked); err != nil {
		return nil, err
	}
	// The library wants a last comment to end in a line break.
	root, err := hujson.Parse([]byte(unmarked + "\n"))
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

func (d *Document) String() string { return d.mark + strings.TrimSuffix(string(d.root.Pack()), "\n") }

func (d *Document) isNamed(member hujson.ObjectMember, path []string, depth int) bool {
	written := member.Name.Value.(hujson.Literal).String()
	if d.IsSpelled != nil {
		return d.IsSpelled(depth, written)
	}
	return written == path[depth]
}

// descend follows the path as far as it exists. Of a repeated key it takes the last, as every reader does.
func (d *Document) descend(path []string) (value *hujson.Value, depth int) {
	value = &d.root
	for ; depth < len(path); depth++ {
		if list, at, isItem := d.itemOf(value, path[depth]); isItem {
			value = &list.Elements[at]
			continue
		}
		object, isObject := value.Value.(*hujson.Object)
		if !isObject {
			return value, depth
		}
		found := -1
		for i, member := range object.Members {
			if d.isNamed(member, path, depth) {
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

// itemOf reads a path's name as a place in a list, from 0. A caller that spells its own names has only keys.
func (d *Document) itemOf(value *hujson.Value, name string) (list *hujson.Array, at int, isItem bool) {
	list, isList := value.Value.(*hujson.Array)
	at, err := strconv.Atoi(name)
	return list, at, isList && d.IsSpelled == nil && err == nil && at >= 0 && at < len(list.Elements)
}

// Set gives the key a value, and makes the objects that lead to it.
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
		if literal, isLiteral := at.Value.(hujson.Literal); isLiteral && literal.Kind() == 'n' {
			at.Value = &hujson.Object{}
		}
		object, isObject := at.Value.(*hujson.Object)
		if !isObject {
			return fmt.Errorf("%s is not an object", strings.Join(path[:depth], "."))
		}
		d.appendMember(object, depth, path[depth])
	}
}

// Unset removes the key wherever it stands, and says whether it stood anywhere.
func (d *Document) Unset(path []string) (removed bool) {
	last := len(path) - 1
	parent, depth := d.descend(path[:last])
	if list, at, isItem := d.itemOf(parent, path[last]); isItem && depth == last {
		removeElement(list, at)
		return true
	}
	object, isObject := parent.Value.(*hujson.Object)
	if depth < last || !isObject {
		return false
	}
	for i, member := range slices.Backward(slices.Clone(object.Members)) {
		if d.isNamed(member, path, last) {
			removeMember(object, i)
			removed = true
		}
	}
	return removed
}

// Items gives the items of the list at the path, each as compact standard JSON.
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

// Identity is equal for two items that mean the same, however a formatter has spaced, ordered or escaped them.
func Identity(item json.RawMessage) string {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(item))
	decoder.UseNumber()
	if decoder.Decode(&value) != nil {
		return string(item)
	}
	canonical, _ := json.Marshal(value) // it was decoded from JSON
	return string(canonical)
}
