package jsonedit

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// This file formats added values like their neighbors, and keeps the comments around removed values. "Space" means a
// hujson.Extra: the white space and comments before or after a value.

func isBlank(extra hujson.Extra) bool { return len(bytes.TrimSpace(extra)) == 0 }

// isEmptyContainer reports whether the value is an object or a list with nothing in it, not even a comment.
func isEmptyContainer(value *hujson.Value) bool {
	switch container := value.Value.(type) {
	case *hujson.Object:
		return len(container.Members) == 0 && isBlank(container.AfterExtra)
	case *hujson.Array:
		return len(container.Elements) == 0 && isBlank(container.AfterExtra)
	}
	return false
}

// lastIndent returns the indentation of the space's last line, and reports whether the space has a line break.
func lastIndent(extra hujson.Extra) (indent string, found bool) {
	at := bytes.LastIndexByte(extra, '\n')
	last := string(extra[at+1:])
	return last[:len(last)-len(strings.TrimLeft(last, " \t"))], at >= 0
}

// spaceLike returns the space to put before a new item, given the space before the previous item.
func (d *Document) spaceLike(previous hujson.Extra) hujson.Extra {
	if indent, isOnItsOwnLine := lastIndent(previous); isOnItsOwnLine {
		return hujson.Extra(d.lineEnd + indent)
	}
	return hujson.Extra(" ")
}

// openContainer returns the space to put before the first item of an empty container. If there is no space before the
// closing bracket, it also moves that bracket to a line of its own.
func (d *Document) openContainer(closing *hujson.Extra, depth int) hujson.Extra {
	if len(*closing) == 0 {
		*closing = hujson.Extra(d.lineEnd + strings.Repeat(d.indent, depth))
	}
	return hujson.Extra(d.lineEnd + strings.Repeat(d.indent, depth+1))
}

// commaLike returns the space to put after a new last item, so that it has a trailing comma if the previous last item
// did. hujson writes a trailing comma if that space is not nil.
func commaLike(last hujson.Value) hujson.Extra {
	if last.AfterExtra != nil {
		return hujson.Extra{}
	}
	return nil
}

// appendMember adds a key to the object, with an empty object as its value.
func (d *Document) appendMember(object *hujson.Object, depth int, name string) {
	member := hujson.ObjectMember{
		Name:  hujson.Value{Value: hujson.String(name)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: &hujson.Object{}},
	}
	if count := len(object.Members); count == 0 {
		member.Name.BeforeExtra = d.openContainer(&object.AfterExtra, depth)
	} else {
		member.Name.BeforeExtra = d.spaceLike(object.Members[count-1].Name.BeforeExtra)
		member.Value.AfterExtra = commaLike(object.Members[count-1].Value)
	}
	object.Members = append(object.Members, member)
}

func (d *Document) appendElement(list *hujson.Array, depth int, value hujson.ValueTrimmed) {
	element := hujson.Value{Value: value}
	if count := len(list.Elements); count == 0 {
		element.BeforeExtra = d.openContainer(&list.AfterExtra, depth)
	} else {
		element.BeforeExtra = d.spaceLike(list.Elements[count-1].BeforeExtra)
		element.AfterExtra = commaLike(list.Elements[count-1])
	}
	list.Elements = append(list.Elements, element)
}

// passSpaceOn moves the space before a removed item to whatever follows the item. It does so if that space has a
// comment, or if the item was the first in its container.
func passSpaceOn(removed hujson.Extra, following *hujson.Extra, wasFirst bool) {
	switch {
	case !isBlank(removed):
		*following = slices.Concat(removed, bytes.TrimLeft(*following, " \t\r\n"))
	case wasFirst && isBlank(*following):
		*following = removed
	}
}

// makeLast adjusts an item that has become the last in its container, so that it has a trailing comma only if the
// removed item had one.
func makeLast(last *hujson.Value, removed hujson.Value, closing *hujson.Extra) {
	switch {
	case removed.AfterExtra == nil:
		*closing = slices.Concat(last.AfterExtra, *closing)
		last.AfterExtra = nil
	case last.AfterExtra == nil:
		last.AfterExtra = hujson.Extra{}
	}
}

func removeMember(object *hujson.Object, i int) {
	removed := object.Members[i]
	object.Members = slices.Delete(object.Members, i, i+1)
	if i < len(object.Members) {
		passSpaceOn(removed.Name.BeforeExtra, &object.Members[i].Name.BeforeExtra, i == 0)
		return
	}
	passSpaceOn(removed.Name.BeforeExtra, &object.AfterExtra, false)
	if i > 0 {
		makeLast(&object.Members[i-1].Value, removed.Value, &object.AfterExtra)
	}
}

func removeElement(list *hujson.Array, i int) {
	removed := list.Elements[i]
	list.Elements = slices.Delete(list.Elements, i, i+1)
	if i < len(list.Elements) {
		passSpaceOn(removed.BeforeExtra, &list.Elements[i].BeforeExtra, i == 0)
		return
	}
	passSpaceOn(removed.BeforeExtra, &list.AfterExtra, false)
	if i > 0 {
		makeLast(&list.Elements[i-1], removed, &list.AfterExtra)
	}
}
