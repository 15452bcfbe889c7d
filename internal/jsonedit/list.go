package jsonedit

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// An PathState records the state of the path to a list before we first added an item, so that [Document.Restore] can
// return to it.
type PathState struct {
	// Depth is how many of the path's keys existed.
	Depth int `json:"depth"`
	// Empty is the text of the innermost value that existed, if that was null or an empty object or list.
	Empty string `json:"empty,omitempty"`
}

// StateOf returns the current state of path. Call it before the first Exchange, and keep the result for Restore.
func (d *Document) StateOf(path []string) PathState {
	at, depth := d.descend(path)
	earlier := PathState{Depth: depth}
	if isEmptyContainer(at) || isNull(at) {
		earlier.Empty = string(hujson.Value{Value: at.Value}.Pack())
	}
	return earlier
}

// ReplaceItems removes the old items from the list at path and appends the wanted ones, creating the list if necessary.
// An item that is both old and wanted keeps its place. If an old item occurs more than once, only the last occurrence
// counts as ours, and the others stay.
func (d *Document) ReplaceItems(path []string, old, wanted []json.RawMessage) error {
	at, depth := d.descend(path)
	if depth < len(path) || isNull(at) {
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
		id := Identity(item)
		if !ours[id] {
			continue
		}
		delete(ours, id)
		if missing[id] {
			delete(missing, id)
		} else {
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

// Restore removes the list at path and the objects that were created for it, as long as they are empty. It reports
// whether the document is then an empty object with no comments.
func (d *Document) Restore(path []string, earlier PathState) (isEmpty bool) {
	kept := min(max(earlier.Depth, 0), len(path))
	for length := len(path); length > kept; length-- {
		if at, depth := d.descend(path[:length]); depth == length && isEmptyContainer(at) {
			d.Unset(path[:length])
		}
	}
	at, depth := d.descend(path[:kept])
	if original, err := hujson.Parse([]byte(earlier.Empty)); err == nil && depth == kept && isEmptyContainer(at) {
		at.Value = original.Value
	}
	return isEmptyContainer(&d.root) && isBlank(d.root.BeforeExtra) && isBlank(d.root.AfterExtra)
}
