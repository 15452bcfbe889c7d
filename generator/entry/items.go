package entry

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"gsd-install/hosts/host"
	"gsd-install/internal/jsonedit"
	"gsd-install/internal/text"
)

// Items are ours in one list of a JSON file of the host's own.
type Items struct {
	// Key is the list's dotted path.
	Key string `json:"key"`
	// Items has each as JSON.
	Items    []string     `json:"items"`
	Original OriginalList `json:"earlier"`
	// Program is the one that the extension asks, if the items are the extension's.
	Program string `json:"program,omitempty"`
}

// An OriginalList is how the file stood before our first item went in.
type OriginalList struct {
	// Depth is how many keys of the list's path were there, and Empty the text of the innermost if that held nothing.
	Depth int    `json:"depth,omitempty"`
	Empty string `json:"empty,omitempty"`
	// NoFile says that there was none, and BlankFile what a blank one held.
	NoFile    bool    `json:"no_file,omitempty"`
	BlankFile *string `json:"blank_file,omitempty"`
}

// NewItems gives the entry that wants these items in the list at key.
func NewItems(key string, items []json.RawMessage) Items {
	wanted := Items{Key: key}
	for _, item := range items {
		wanted.Items = append(wanted.Items, string(item))
	}
	return wanted
}

// JSON gives the items.
func (i Items) JSON() []json.RawMessage {
	items := make([]json.RawMessage, len(i.Items))
	for n, item := range i.Items {
		items[n] = json.RawMessage(item)
	}
	return items
}

func (i Items) path() []string { return strings.Split(i.Key, ".") }

// UnknownOriginal is for items of ours that no entry knew of. Whatever is empty without them was made for them.
func UnknownOriginal() OriginalList { return OriginalList{NoFile: true} }

// A List is what planning needs to know of one.
type List struct {
	// Last is the zero value if there is no entry.
	Last    Items
	Dialect text.Dialect
	// Exchange, if it is not nil, makes the edit in the place of an exchange of whole items.
	Exchange func(*jsonedit.Document) error
}

func (l List) edit(document *jsonedit.Document, wanted Items) error {
	if l.Exchange != nil {
		return l.Exchange(document)
	}
	return document.Exchange(wanted.path(), l.Last.JSON(), wanted.JSON())
}

// Plan puts these items, and none of the last entry's, into the list. With no items it takes the entry back, and gives
// the file as it was but for what others have put into it since. It also gives the entry to record.
func (i Items) Plan(file File, list List) (Edit, Items, error) {
	last := list.Last
	if file.exists() && !file.State.Readable {
		return Edit{}, i, fmt.Errorf("%s, and cannot be read; move it out of the way", file.State.BlockedBy)
	}
	before := string(file.Content)
	document, err := jsonedit.Parse(before)
	if err == nil {
		i.Original = i.earlier(file, document, last)
		err = list.edit(document, i)
	}
	if err == nil && len(i.Items) > 0 {
		err = cmp.Or(list.Dialect.Check(before), readsAgain(document))
	}
	if err != nil {
		return Edit{}, i, fmt.Errorf("%w; mend it, since only a file that parses is edited", err)
	}
	earlier := jsonedit.Earlier{Depth: i.Original.Depth, Empty: i.Original.Empty}
	isEmpty := len(i.Items) == 0 && document.Restore(i.path(), earlier)
	after := document.String()
	if isEmpty && i.Original.BlankFile != nil {
		after = *i.Original.BlankFile
	}
	removes := isEmpty && i.Original.NoFile && file.State.LinkTarget == ""
	switch {
	case !file.exists() && len(i.Items) == 0:
		return Edit{Action: Forget}, i, nil
	case after == before && !removes:
		return unchanged(), i, nil
	case removes:
		return file.remove(), i, nil
	case i.Program == "" && last.Key == "" && file.exists(): // the first edit of the host's settings
		return file.write(after).backingUp(before), i, nil
	}
	return file.write(after), i, nil
}

func (i Items) earlier(file File, document *jsonedit.Document, last Items) OriginalList {
	if last.Key != "" && file.exists() {
		return last.Original
	}
	now := document.Before(i.path())
	earlier := OriginalList{Depth: now.Depth, Empty: now.Empty, NoFile: !file.exists()}
	if content := string(file.Content); file.exists() && strings.TrimSpace(text.TrimBOM(content)) == "" {
		earlier.BlankFile = &content
	}
	return earlier
}

// IsApplied says that the file has these items, and none that only the last entry had.
func (i Items) IsApplied(last Items, content string) bool {
	document, err := jsonedit.Parse(content)
	return err == nil &&
		document.Exchange(i.path(), append(last.JSON(), i.JSON()...), i.JSON()) == nil &&
		document.String() == content
}

func (i Items) check(h *host.Host, file string) error {
	isHere := func(list host.List) bool { return list.File == file && list.Key == i.Key }
	isEffortList := i.Program == "" && file != "" && file == h.Carrier.SettingsFile && i.Key == h.Carrier.Key
	if !isEffortList && (i.Program == "" || !slices.ContainsFunc(extensionOf(h).Lists, isHere)) {
		return errMisplaced(file)
	}
	return nil
}

func readsAgain(document *jsonedit.Document) error {
	_, err := jsonedit.Parse(document.String())
	return err
}
