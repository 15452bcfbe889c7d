package jsonedit

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// This file lays out what is added, and keeps the comments around what is removed.

func isBlank(extra hujson.Extra) bool { return len(bytes.TrimSpace(extra)) == 0 }

// isHollow says that the value is an object or a list with nothing in it, not even a comment.
func isHollow(value *hujson.Value) bool {
	switch container := value.Value.(type) {
	case *hujson.Object:
		return len(container.Members) == 0 && isBlank(container.AfterExtra)
	case *hujson.Array:
		return len(container.Elements) == 0 && isBlank(container.AfterExtra)
	}
	return false
}

// lastIndent gives the indentation that the space ends with.
func lastIndent(extra hujson.Extra) (indent string, found bool) {
	at := bytes.LastIndexByte(extra, '\n')
	last := string(extra[at+1:])
	return last[:len(last)-len(strings.TrimLeft(last, " \t"))], at >= 0
}

// spaceLike gives the space for an item that follows one with this space.
func (d *Document) spaceLike(previous hujson.Extra) hujson.Extra {
	if indent, isOnItsOwnLine := lastIndent(previous); isOnItsOwnLine {
		return hujson.Extra(d.lineEnd + indent)
	}
	return hujson.Extra(" ")
}

// open gives the space before a container's first item, and puts its closing bracket on a line of its own.
func (d *Document) open(closing *hujson.Extra, depth int) hujson.Extra {
	if len(*closing) == 0 {
		*closing = hujson.Extra(d.lineEnd + strings.Repeat(d.indent, depth))
	}
	return hujson.Extra(d.lineEnd + strings.Repeat(d.indent, depth+1))
}

// commaLike keeps a trailing comma, which the library marks by a last value's space not being nil.
func commaLike(last hujson.Value) hujson.Extra {
	if last.AfterExtra != nil {
		return hujson.Extra{}
	}
	return nil
}

func (d *Document) appendMember(object *hujson.Object, depth int, name string) {
	member := hujson.ObjectMember{
		Name:  hujson.Value{Value: hujson.String(name)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: &hujson.Object{}},
	}
	if count := len(object.Members); count == 0 {
		member.Name.BeforeExtra = d.open(&object.AfterExtra, depth)
	} else {
		member.Name.BeforeExtra = d.spaceLike(object.Members[count-1].Name.BeforeExtra)
		member.Value.AfterExtra = commaLike(object.Members[count-1].Value)
	}
	object.Members = append(object.Members, member)
}

func (d *Document) appendElement(list *hujson.Array, depth int, value hujson.ValueTrimmed) {
	element := hujson.Value{Value: value}
	if count := len(list.Elements); count == 0 {
		element.BeforeExtra = d.open(&list.AfterExtra, depth)
	} else {
		element.BeforeExtra = d.spaceLike(list.Elements[count-1].BeforeExtra)
		element.AfterExtra = commaLike(list.Elements[count-1])
	}
	list.Elements = append(list.Elements, element)
}

// handOn gives the space of a removed item to what follows it, if it holds a comment or opened the container.
func handOn(removed hujson.Extra, following *hujson.Extra, wasFirst bool) {
	switch {
	case !isBlank(removed):
		*following = slices.Concat(removed, bytes.TrimLeft(*following, " \t\r\n"))
	case wasFirst && isBlank(*following):
		*following = removed
	}
}

// closeAfter makes a value the last of its container, with a trailing comma only if the removed one had one.
func closeAfter(last *hujson.Value, removed hujson.Value, closing *hujson.Extra) {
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
		handOn(removed.Name.BeforeExtra, &object.Members[i].Name.BeforeExtra, i == 0)
		return
	}
	handOn(removed.Name.BeforeExtra, &object.AfterExtra, false)
	if i > 0 {
		closeAfter(&object.Members[i-1].Value, removed.Value, &object.AfterExtra)
	}
}

func removeElement(list *hujson.Array, i int) {
	removed := list.Elements[i]
	list.Elements = slices.Delete(list.Elements, i, i+1)
	if i < len(list.Elements) {
		handOn(removed.BeforeExtra, &list.Elements[i].BeforeExtra, i == 0)
		return
	}
	handOn(removed.BeforeExtra, &list.AfterExtra, false)
	if i > 0 {
		closeAfter(&list.Elements[i-1], removed, &list.AfterExtra)
	}
}
