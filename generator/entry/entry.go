// Package entry has one type for each kind of thing that we own in a host's folder: an AgentFile, the keys of an
// Adoption, the Items of a list in the host's settings, and an ExtensionFile. Each can plan itself, tell whether it
// landed, and take itself back. A Manifest records them. Nothing here does I/O.
package entry

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"

	"gsd-install/generator/store"
	"gsd-install/templates"
)

// A File is what lies at a path now.
type File struct {
	Path    string // slash-separated, within the host's folder
	State   store.FileState
	Content []byte
}

func (f File) exists() bool { return f.State.Info != nil }

// An Action is what a plan does about one file.
type Action string

// The actions. Conflict and Keep leave the file alone: the first a wanted one, the second one no longer wanted.
const (
	Create    Action = "create"
	Update    Action = "update"
	Delete    Action = "delete"
	Unchanged Action = "unchanged"
	Conflict  Action = "conflict"
	Keep      Action = "keep"
	Forget    Action = "forget"
)

// An Edit is what an entry needs done to its file.
type Edit struct {
	Action Action
	// Reason says why the file is left alone, and the way out. Line is the one at fault, if one is.
	Reason string
	Line   int
	// Change is what is done, or in a Conflict what force would do. It is nil where no byte is to change.
	Change *store.Change
}

// A Force says what becomes of a file that holds someone's own text.
type Force bool

// The two ways.
const (
	LeaveTheirs  Force = false
	BackUpTheirs Force = true
)

func unchanged() Edit { return Edit{Action: Unchanged} }

// Leave gives the edit that leaves a file alone, as a Conflict or a Keep.
func Leave(action Action, reason string) Edit { return Edit{Action: action, Reason: reason} }

// Refuse gives the Conflict of a file that cannot be read or edited.
func Refuse(err error) Edit {
	problem, isLocated := errors.AsType[templates.Problem](err)
	if !isLocated {
		problem.Message = err.Error()
	}
	return Edit{Action: Conflict, Reason: problem.Message, Line: problem.Line}
}

// write puts content, which may hold the user's text, in the file's place.
func (f File) write(content string) Edit {
	change := &store.Change{Path: f.Path, Current: f.State, MustSync: true, Content: func(into *bytes.Buffer) error {
		_, err := into.WriteString(content)
		return err
	}}
	if !f.exists() {
		return Edit{Action: Create, Change: change}
	}
	return Edit{Action: Update, Change: change}
}

// rewrite is write for an agent's file whose keys were edited, with the error of that edit.
func (f File) rewrite(edited string, err error) Edit {
	switch {
	case err == nil && edited == string(f.Content):
		return unchanged()
	case f.State.BlockedBy != "":
		return Leave(Conflict,
			string(f.State.BlockedBy)+", which is never replaced; set the effort in the file that it points to")
	case err != nil:
		return Refuse(err)
	}
	return f.write(edited)
}

func (f File) remove() Edit {
	return Edit{Action: Delete, Change: &store.Change{Path: f.Path, Current: f.State}}
}

// backingUp makes an edit that changes its file save this content first.
func (e Edit) backingUp(content string) Edit {
	e.Change.BacksUp = true
	e.Change.Backup = content
	return e
}

// Hash gives a whole file's SHA256, which a change of line ends leaves as it is.
func Hash(content []byte) string {
	if crlf := []byte("\r\n"); bytes.Contains(content, crlf) {
		content = bytes.ReplaceAll(content, crlf, []byte("\n"))
	}
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}
