package jsonedit

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// An Earlier is how a file stood before our first item went into one of its lists.
type Earlier struct {
	// Depth is how many keys of the list's path were there.
	Depth int `json:"depth"`
	// Empty is the text of the innermost of them, if it held nothing.
	Empty string `json:"empty,omitempty"`
}

// Before notes what Restore will need.
func (d *Document) Before(path []string) Earlier {
	at, depth := d.descend(path)
	earlier := Earlier{Depth: depth}
	if literal, isLiteral := at.Value.(hujson.Literal); isHollow(at) || isLiteral && literal.Kind() == 'n' {
		earlier.Empty = string(hujson.Value{Value: at.Value}.Pack())
	}
	return earlier
}

// Exchange takes our old items out of the list and puts our new ones at its end. An item that is both keeps its place,
// and someone else's equal item stays.
func (d *Document) Exchange(path []string, old, wanted []json.RawMessage) error {
	at, depth := d.descend(path)
	if literal, isLiteral := at.Value.(hujson.Literal); depth < len(path) || isLiteral && literal.Kind() == 'n' {
		if len(wanted) == 0 {
			return nil
		}
		if err := d.Set(path, json.RawMessage("[]")); err != nil {
			return err
		}
		at, _ = d.descend(path)
	}
	list, isList := at.Value.(*hujson.Array)
	if !isList {
		return fmt.Errorf("%s is not a list", strings.Join(path, "."))
	}
	ours, missing := identities(old), identities(wanted)
	for i, item := range slices.Backward(d.Items(path)) {
		switch id := Identity(item); {
		case !ours[id]:
		case missing[id]:
			delete(ours, id)
			delete(missing, id)
		default:
			delete(ours, id)
			removeElement(list, i)
		}
	}
	for _, item := range wanted {
		if !missing[Identity(item)] {
			continue
		}
		parsed, err := hujson.Parse(item)
		if err != nil {
			return err
		}
		d.appendElement(list, len(path), parsed.Value)
	}
	return nil
}

func identities(items []json.RawMessage) map[string]bool {
	set := make(map[string]bool, len(items))
	for _, item := range items {
		set[Identity(item)] = true
	}
	return set
}

// Restore removes the keys that were made for the list, as far as nobody has put anything into them.
// It says whether the document is then empty.
func (d *Document) Restore(path []string, earlier Earlier) (isEmpty bool) {
	kept := min(max(earlier.Depth, 0), len(path))
	for length := len(path); length > kept; length-- {
		if at, depth := d.descend(path[:length]); depth == length && isHollow(at) {
			d.Unset(path[:length])
		}
	}
	at, depth := d.descend(path[:kept])
	if original, err := hujson.Parse([]byte(earlier.Empty)); err == nil && depth == kept && isHollow(at) {
		at.Value = original.Value
	}
	return isHollow(&d.root) && isBlank(d.root.BeforeExtra) && isBlank(d.root.AfterExtra)
}
