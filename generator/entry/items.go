package entry

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"gsd-install/hosts/host"
	"gsd-install/internal/jsonedit"
	"gsd-install/internal/text"
)

// Items is the entry for the items that we added to one list in a JSON file that belongs to the host.
type Items struct {
	// Key is the list's dotted path.
	Key string `json:"key"`
	// Items is the JSON text of each item.
	Items    []string     `json:"items"`
	Original OriginalList `json:"earlier"`
	// Program is the path of the gsd-install executable that the extension calls. It is empty unless the items are part
	// of the extension.
	Program string `json:"program,omitempty"`
}

// An OriginalList records the state of a file before we added our first item, so that it can be restored exactly.
type OriginalList struct {
	// Depth is how many keys of the list's path existed.
	Depth int `json:"depth,omitempty"`
	// Empty is the text of the value of the innermost of those keys, if that value was empty.
	Empty string `json:"empty,omitempty"`
	// NoFile reports whether the file did not exist.
	NoFile bool `json:"no_file,omitempty"`
	// BlankFile is the content of the file if it had nothing but white space, and otherwise nil.
	BlankFile *string `json:"blank_file,omitempty"`
}

// NewItems returns an entry for these items in the list at key.
func NewItems(key string, items []json.RawMessage) Items {
	wanted := Items{Key: key}
	for _, item := range items {
		wanted.Items = append(wanted.Items, string(item))
	}
	return wanted
}

// JSON returns the items as raw JSON values.
func (i Items) JSON() []json.RawMessage {
	items := make([]json.RawMessage, len(i.Items))
	for n, item := range i.Items {
		items[n] = json.RawMessage(item)
	}
	return items
}

func (i Items) path() []string { return strings.Split(i.Key, ".") }

// UnknownOriginal returns the OriginalList to assume for items of ours that the manifest does not record. Any key or
// file that is empty once they are removed is assumed to have been created for them.
func UnknownOriginal() OriginalList { return OriginalList{NoFile: true} }

// A List is the input to Items.Plan.
type List struct {
	// Last is the manifest's current entry for the file, or the zero value.
	Last    Items
	Dialect text.Dialect
	// Exchange, if it is not nil, is called to edit the document. By default the items of Last are replaced with the new
	// ones.
	Exchange func(*jsonedit.Document) error
}

func (l List) edit(document *jsonedit.Document, wanted Items) error {
	if l.Exchange != nil {
		return l.Exchange(document)
	}
	return document.ReplaceItems(wanted.path(), l.Last.JSON(), wanted.JSON())
}

// Plan returns the edit that replaces the items of list.Last with these items, and the entry to record for it. If
// there are no items, the edit restores the file to its original state, apart from what others have added since.
func (i Items) Plan(file File, list List) (Edit, Items, error) {
	if file.exists() && !file.State.Readable {
		return Edit{}, i, fmt.Errorf("%s, and cannot be read; move it out of the way", file.State.BlockedBy)
	}
	before := string(file.Content)
	document, err := jsonedit.Parse(before)
	if err != nil {
		return Edit{}, i, errNotEditable(err)
	}
	i.Original = i.originalState(file, document, list.Last)
	if err := list.edit(document, i); err != nil {
		return Edit{}, i, errNotEditable(err)
	}

	isEmpty := false
	if len(i.Items) == 0 {
		isEmpty = document.Restore(i.path(), jsonedit.PathState{Depth: i.Original.Depth, Empty: i.Original.Empty})
	} else if err := list.checkSyntax(before, document); err != nil {
		return Edit{}, i, errNotEditable(err)
	}
	after := document.String()
	if isEmpty && i.Original.BlankFile != nil {
		after = *i.Original.BlankFile
	}

	isOnlyOurs := isEmpty && i.Original.NoFile && file.State.LinkTarget == ""
	isFirstEditOfSettings := i.Program == "" && list.Last.Key == "" && file.exists()
	switch {
	case !file.exists() && len(i.Items) == 0:
		return Edit{Action: Forget}, i, nil
	case isOnlyOurs:
		return file.remove(), i, nil
	case after == before:
		return unchanged(), i, nil
	case isFirstEditOfSettings:
		return file.write(after).withBackup(before), i, nil
	}
	return file.write(after), i, nil
}

// checkSyntax returns an error if the host could not parse the file before the edit, or we cannot parse it afterwards.
func (l List) checkSyntax(before string, edited *jsonedit.Document) error {
	if err := l.Dialect.Check(before); err != nil {
		return err
	}
	_, err := jsonedit.Parse(edited.String())
	return err
}

func errNotEditable(cause error) error {
	return fmt.Errorf("%w; fix it, since only a file that parses is edited", cause)
}

// originalState returns the state of the file before our first item was added. That is what last recorded, or the
// current state if there is no entry yet or the file has been deleted.
func (i Items) originalState(file File, document *jsonedit.Document, last Items) OriginalList {
	if last.Key != "" && file.exists() {
		return last.Original
	}
	now := document.StateOf(i.path())
	original := OriginalList{Depth: now.Depth, Empty: now.Empty, NoFile: !file.exists()}
	if content := string(file.Content); file.exists() && strings.TrimSpace(text.TrimBOM(content)) == "" {
		original.BlankFile = &content
	}
	return original
}

// IsApplied reports whether content has all of these items, and none that only last has.
func (i Items) IsApplied(last Items, content string) bool {
	document, err := jsonedit.Parse(content)
	if err != nil {
		return false
	}
	// The items are applied if putting them in place of both the old and the new ones changes nothing.
	oldAndNew := append(last.JSON(), i.JSON()...)
	if err := document.ReplaceItems(i.path(), oldAndNew, i.JSON()); err != nil {
		return false
	}
	return document.String() == content
}

// check returns an error unless the entry is for the host's list of efforts, or for one of the lists of its extension.
func (i Items) check(h *host.Host, file string) error {
	isHere := func(list host.List) bool { return list.File == file && list.Key == i.Key }
	isEffortList := i.Program == "" && file != "" && file == h.Carrier.SettingsFile && i.Key == h.Carrier.Key
	isExtensionList := i.Program != "" && slices.ContainsFunc(extensionOf(h).Lists, isHere)
	if !isEffortList && !isExtensionList {
		return errMisplaced(file)
	}
	return nil
}
