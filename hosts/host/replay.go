package host

import (
	"time"

	"gsd-install/hosts/logs"
	"gsd-install/resolver"
)

// Replay describes how `tune` takes tasks from a host's logs, and has a model compare the answers.
type Replay struct {
	// OpenSpawn returns a reader that fills in spawn from the log at path. It returns nil unless that is the log of a
	// spawn of the named agent.
	OpenSpawn func(path, agent string, readFile func(string) []byte, spawn *LoggedSpawn) logs.LineReader
	// OpenEdits returns a reader that calls add for each edit of a file in a session's log.
	OpenEdits func(add func(LoggedEdit)) logs.LineReader
	// StartJudge returns how to start the host as a model with no tools, on Trial.Model and in the empty Trial.Copy. Its
	// answer must fit the JSON schema.
	StartJudge func(s Surroundings, trial Trial, instructions, schema string) Start
	// ReadJudge returns the report on that run. Its Answer is the JSON.
	ReadJudge func(stdout string) Report
	// StrongestModel is the usual judge, and CheapestModel is worth trying for an agent that only reads.
	StrongestModel, CheapestModel resolver.Model
}

// A LoggedSpawn is what a log says of one spawn. None of it can be trusted.
type LoggedSpawn struct {
	ID, Task string
	// Dir is where it started, and SessionLog is the path of the log of the session that spawned it.
	Dir, SessionLog string
	Time            time.Time
	// Commit is the start of the hash of the commit that was checked out, or "" if the log does not say.
	Commit string
	// Changed and Untracked list what git status showed then, as slash-separated paths. A folder ends in a slash.
	Changed, Untracked []string
	// Read has the path of each file that it read.
	Read []string
	// SawDiff reports whether it looked at the uncommitted changes.
	SawDiff bool
	// Obstacle is the first thing in the log that a trial could not do again, or "".
	Obstacle Obstacle
}

// An Obstacle is a reason why a logged spawn cannot be run again.
type Obstacle string

// The obstacles.
const (
	Edited       Obstacle = "edited"
	Forked       Obstacle = "forked"
	CutShort     Obstacle = "cut_short"
	Resumed      Obstacle = "resumed"
	UsedWebOrMCP Obstacle = "web_or_mcp"
	RanProgram   Obstacle = "program"
	MissingFile  Obstacle = "missing_file"
	LostDiff     Obstacle = "diff"
	LostCommit   Obstacle = "commit"
)

// A LoggedEdit is one change that a session made to a file.
type LoggedEdit struct {
	Path string
	Time time.Time
	// Content returns the whole file after the change.
	Content func() string
}
