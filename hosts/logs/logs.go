// Package logs defines what a host provides so that `usage` can read its logs: a [Format], whose reader turns each
// request in a log into a [Record].
package logs

import (
	"github.com/spf13/afero"
	"github.com/tidwall/gjson"

	"gsd-install/resolver"
)

// Main is the agent name under which the session's own requests are counted.
const Main = "(main)"

// A Context has the facts about a request that it shares with many others.
type Context struct {
	Host  resolver.Runtime
	Agent string
	Model resolver.Model
	// Effort is empty if none was sent.
	Effort resolver.Effort
	// Dir is the session's working directory.
	Dir string
	// Spawn identifies the spawn that made the request, or the session if the session itself made it.
	Spawn string
	// Skill names the skill in whose turn the request was made, if there is one.
	Skill string
	// Provider is set by a host that names its models as provider/model.
	Provider string
	// IsModelNamed and IsEffortNamed report whether the log says that the spawning call named them, which then beats any
	// setting of the agent's. A model that our own extension has supplied counts too.
	IsModelNamed, IsEffortNamed bool
}

// SkillAgentName returns the agent name under which the requests of a forked skill are counted.
func SkillAgentName(skill string) string { return "/" + skill }

// A Format describes one host's logs. The zero value is for a host whose logs are not read.
type Format struct {
	// Folders lists the subfolders of the host's global folder that contain logs.
	Folders []string
	// EarlierFolder is where earlier versions of the host kept their logs, relative to the user's config folder.
	EarlierFolder string
	// IsLog reports whether a file with this name is a log.
	IsLog func(name string) bool
	// Open returns a reader for a log that has one JSON object on each line.
	Open func(file File) LineReader
	// Database is set, in place of Open, for a host that logs to SQLite.
	Database *Database
	// HasAskedLevel reports whether a record has the level that was asked for, which the host does not send to a model
	// that lacks it.
	HasAskedLevel bool
}

// A Database describes a SQLite file that a host logs to.
type Database struct {
	// Folder is searched in place of the host's global folder. It is relative to the user's data folder, and its
	// subfolders are not searched.
	Folder string
	// Variable names the environment variable with which the user can choose another file.
	Variable string
	// EarlierStore is the subfolder of Folder in which earlier versions kept their requests, which are not read.
	EarlierStore string
	// Query selects the requests. Each row must be one JSON object. Its parameter is the size in bytes above which it
	// must not load a record.
	Query string
	// Read adds a row's record to file. It reports false if the row lacks a required field.
	Read func(file File, row gjson.Result) bool
}

// A LineReader reads the lines of one file, in order.
type LineReader interface {
	// Wants reports whether a line needs to be parsed, given the value of its "type" key and its first bytes.
	Wants(kind string, head []byte) bool
	// Read processes a line, and adds any records in it to the File. It reports false if the line lacks a required field.
	Read(kind string, line gjson.Result) bool
	// SawReply reports whether the file had a reply from a model, even one whose tokens could not be read.
	SawReply() bool
}

// A File is the log that a reader is working on.
type File struct {
	Disk afero.Fs
	Path string
	// Add stores a record. It reports false if the record lacks an ID or a time.
	Add func(Record) bool
}

// A Record is one request to a model, as a log describes it. Records with the same ID are counted once.
type Record struct {
	ID, Timestamp string
	Context       Context
	Tokens        Tokens
	Billing       Billing
	// IsCopy reports whether the record may be a repeat from another log, as when a session is forked.
	IsCopy bool
	// Fingerprint, if it is set, is equal in a request and in a copy of it that has a different ID. Such a copy is
	// dropped.
	Fingerprint string
	// HasAmbiguousID reports whether the reply is complete, but its ID may not be unique. Two such records with different
	// output counts are counted as two requests.
	HasAmbiguousID bool
}

// ReadSmallFile returns the content of a small file, such as the metadata beside a log. It returns nil if the file is
// missing, is not a regular file, or is larger than 1 MiB.
func ReadSmallFile(disk afero.Fs, path string) []byte {
	const maxBytes = 1 << 20
	if info, err := disk.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxBytes {
		return nil
	}
	content, _ := afero.ReadFile(disk, path)
	return content
}
