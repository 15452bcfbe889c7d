// Package logs is what a host's log reader is written against.
package logs

import (
	"github.com/spf13/afero"
	"github.com/tidwall/gjson"

	"gsd-install/resolver"
)

// Main stands for the session's own requests.
const Main = "(main)"

// A Context is what many requests have in common.
type Context struct {
	Host   resolver.Runtime
	Agent  string
	Model  resolver.Model
	Effort resolver.Effort // empty if none was sent
	Dir    string
	// Spawn is the same for the requests of one spawn, or of one session.
	Spawn string
	// Skill is the one in whose turn the request was made, if any.
	Skill string
	// Provider is given by a host that names its models as provider/model.
	Provider string
}

// OfSkill gives the agent's name under which a forked skill's requests are booked.
func OfSkill(skill string) string { return "/" + skill }

// A Format is how one host logs. The zero value is for a host whose logs are not read.
type Format struct {
	// Folders lie in the host's folder.
	Folders []string
	IsLog   func(name string) bool
	// Open reads a file of JSON lines. A host has that, or a Database.
	Open     func(file File) LineReader
	Database *Database
}

// A Database is a SQLite file that a host logs to.
type Database struct {
	// Folder takes the place of the host's own. It lies in the user's data folder, and is not searched in depth.
	Folder string
	// Query gives one JSON object in each row. Read says false for one that lacks what it must have.
	Query string
	Read  func(file File, row gjson.Result) bool
}

// A LineReader reads the lines of one file, in order.
type LineReader interface {
	// Wants says, from a line's type and start, that it must be parsed.
	Wants(kind string, head []byte) bool
	// Read says false for a line that lacks what it must have.
	Read(kind string, line gjson.Result) bool
	// SawReply says that the file shows a reply, whether or not its tokens could be read.
	SawReply() bool
}

// A File is one log as its reader sees it.
type File struct {
	Disk afero.Fs
	Path string
	// Add keeps a record. It says false for one that lacks its id or its time.
	Add func(Record) bool
}

// A Record is one call to a model, as a line gives it.
type Record struct {
	ID, Timestamp string
	Context       Context
	Tokens        Tokens
	Billing       Billing
	// IsCopy says that a fork may have replayed it from another log.
	IsCopy bool
	// Echo, if it is given, is the same in a request and in a copy of it that has another ID.
	Echo string
	// IsDoubtful says that the reply is complete, but that another request may have the same ID.
	IsDoubtful bool
}

// ReadSmallFile reads a file that lies beside a log. It gives nil for one that is missing, or is not small.
func ReadSmallFile(disk afero.Fs, path string) []byte {
	const mostBytes = 1 << 20
	if info, err := disk.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > mostBytes {
		return nil
	}
	content, _ := afero.ReadFile(disk, path)
	return content
}
