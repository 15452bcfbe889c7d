package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"maps"

	"gsd-install/resolver"
)

const (
	// ManifestName is the manifest's file in the folder.
	ManifestName = "gsd-install.lock.json"
	// PendingName is the next manifest, written before the files that it lists.
	// After a kill, it tells the next run which of those files are ours.
	PendingName = ".gsd-install.pending"

	currentFormat = 2
)

// A Manifest is what we last wrote into one folder.
type Manifest struct {
	Format int              `json:"format"`
	Host   resolver.Runtime `json:"host"`
	Selection
	// Folders are those that were made for an entry, and that go with it if they are empty.
	Folders []string `json:"folders,omitempty"`
	// Files has an entry for each slash-separated path within the folder.
	Files map[string]Entry `json:"files"`
}

// A Selection is the remembered choice of templates. A folder with no install has none.
type Selection struct {
	Templates   []string          `json:"templates,omitempty"` // relative to the project in a local install
	Commits     map[string]string `json:"commits,omitempty"`   // for each git URL among them
	Exclude     []string          `json:"exclude,omitempty"`
	Only        []string          `json:"only,omitempty"`
	SkipInvalid bool              `json:"skip_invalid,omitempty"`
}

// A Kind is how much of a file is ours.
type Kind string

// The kinds.
const (
	WholeFile Kind = "file"      // an agent that we wrote
	OneKey    Kind = "key"       // a key in someone else's file
	Extension Kind = "extension" // a file of the spawn-time extension
)

// An Entry is what we did to one file, and enough to do it again, or undo it, without the templates.
type Entry struct {
	Kind   Kind   `json:"kind"`
	SHA256 string `json:"sha256,omitempty"` // of a whole file, with LF line ends
	Agent  string `json:"agent,omitempty"`
	// Name is the agent's name on the host, where that is another.
	Name string `json:"name,omitempty"`

	Effort         resolver.Effort  `json:"effort,omitempty"`
	Pin            resolver.Model   `json:"pinned_model,omitempty"`
	Fast           bool             `json:"fast_mode,omitempty"`
	Template       string           `json:"template,omitempty"`
	TemplateFormat resolver.Runtime `json:"template_format,omitempty"`
	TemplateEffort resolver.Effort  `json:"template_effort,omitempty"`
	TemplateTier   resolver.Tier    `json:"template_tier,omitempty"`
	TemplateModel  resolver.Model   `json:"template_model,omitempty"`

	// Key is the one that is ours, for OneKey.
	Key *Key `json:"key,omitempty"`
	// Program is the one that the extension asks. Every entry that belongs to the extension has it.
	Program string `json:"program,omitempty"`
}

// A Key holds one word of ours, or is a list that holds some items of ours.
type Key struct {
	Name    string   `json:"name"`
	Value   string   `json:"value,omitempty"`
	Items   []string `json:"items,omitempty"` // each as JSON
	Earlier Earlier  `json:"earlier"`
}

// An Earlier is what stood in a key's place before we set it.
type Earlier struct {
	// Of a word: its value, its line as the author wrote it, and that line's number. Line is 0 if there was none.
	Value string `json:"value,omitempty"`
	Text  string `json:"text,omitempty"`
	Line  int    `json:"line,omitempty"`

	// Of a list: how many keys of its path were there, and the text of the innermost if that held nothing.
	Depth int    `json:"depth,omitempty"`
	Empty string `json:"empty,omitempty"`
	// Of the list's file: that there was none, or what a blank one held.
	NoFile    bool    `json:"no_file,omitempty"`
	BlankFile *string `json:"blank_file,omitempty"`
}

// Hash gives a whole file's SHA256, which a change of line ends leaves as it is.
func Hash(content []byte) string {
	if crlf := []byte("\r\n"); bytes.Contains(content, crlf) {
		content = bytes.ReplaceAll(content, crlf, []byte("\n"))
	}
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// Clone gives a copy whose Files can be changed.
func (m Manifest) Clone() Manifest {
	files := make(map[string]Entry, len(m.Files))
	maps.Copy(files, m.Files)
	m.Files = files
	return m
}
