// Package entry defines the things that gsd-install owns in a host's folder, and the Manifest that records them.
//
// There is one type for each kind of entry: an AgentFile, the keys of an Adoption, the Items of a list in the host's
// settings, and an ExtensionFile. Each can plan the Edit that applies it, report whether it has been applied, and plan
// the Edit that reverts it. The package does no I/O: the caller reads the files and carries out the edits.
package entry

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"

	"gsd-install/generator/store"
	"gsd-install/templates"
)

// A File is the current state and content of a path, which need not exist.
type File struct {
	Path    string // slash-separated, relative to the host's folder
	State   store.FileState
	Content []byte
}

func (f File) exists() bool { return f.State.Info != nil }

// An Action is what a plan does with one file.
type Action string

// The actions.
const (
	Create    Action = "create"
	Update    Action = "update"
	Delete    Action = "delete"
	Unchanged Action = "unchanged"
	Conflict  Action = "conflict" // the file should be changed, but it is not safe to do so
	Keep      Action = "keep"     // the entry is no longer wanted, but it is not safe to remove
	Forget    Action = "forget"   // the file is already gone, so only its entry is dropped
)

// An Edit is what must be done to a file to apply or revert an entry.
type Edit struct {
	Action Action
	// Reason explains why the file is left alone, and what the user can do about it.
	Reason string
	// Line is the line of the file that Reason is about, or 0.
	Line int
	// Change is the write or removal. For a Conflict it is what --force would do. It is nil if the file stays the same.
	Change *store.Change
}

// A Force says what happens to a file that the user wrote or edited, when it is to be replaced or removed.
type Force bool

// The values of Force.
const (
	NoForce         Force = false // leave the file as it is
	ForceWithBackup Force = true  // back the file up, then replace or remove it
)

func unchanged() Edit { return Edit{Action: Unchanged} }

// Leave returns an edit that does not touch the file. The action should be Conflict or Keep.
func Leave(action Action, reason string) Edit { return Edit{Action: action, Reason: reason} }

// Refuse returns a Conflict for a file that cannot be read or edited, with err as the reason.
func Refuse(err error) Edit {
	problem, isProblem := errors.AsType[templates.Problem](err)
	if !isProblem {
		problem.Message = err.Error()
	}
	return Edit{Action: Conflict, Reason: problem.Message, Line: problem.Line}
}

// write returns an edit that creates or replaces the file. The content may include the user's own text, which could not
// be generated again, so it is flushed to the disk.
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

// rewrite returns the edit that saves an agent file after its keys were changed. edited and err are the results of
// changing them.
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

// withBackup returns the edit, set to save content as a backup first. The edit must have a Change.
func (e Edit) withBackup(content string) Edit {
	e.Change.NeedsBackup = true
	e.Change.Backup = content
	return e
}

// Hash returns the SHA-256 of content in hexadecimal. CRLF counts as LF, so a change of line ends keeps the hash.
func Hash(content []byte) string {
	if crlf := []byte("\r\n"); bytes.Contains(content, crlf) {
		content = bytes.ReplaceAll(content, crlf, []byte("\n"))
	}
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}
