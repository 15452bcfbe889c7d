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
	// StrongestModel is the usual judge.
	StrongestModel resolver.Model
}

// A LoggedSpawn is what a log says of one spawn. None of it can be trusted.
type LoggedSpawn struct {
	ID, Task string
	// Dir is where it started, and SessionLog is the path of the log of the session that spawned it.
	Dir, SessionLog string
	Time            time.Time
	// Commit is the start of the hash of the commit that was checked out, or "" if the log does not say.
	Commit string
	// Worktree is the root of the worktree that the host made for it, if it ran in one. The host may have removed that.
	Worktree string
	// Branch is the branch that was checked out, or "".
	Branch string
	// Changed and Untracked list what git status showed then, and Staged those of the first that were in the index. The
	// paths start at Dir. A folder ends in a slash.
	Changed, Untracked, Staged []string
	// HasPartlyStaged reports whether a file was changed again after it was staged.
	HasPartlyStaged bool
	// RanOn is the model of its first reply. NamedModel and NamedEffort are those in the spawning call, if it had any.
	RanOn, NamedModel resolver.Model
	NamedEffort       resolver.Effort
	Needs
	// Obstacle is the first thing in the log that a trial could not do again, or "".
	Obstacle Obstacle
}

// Needs are what a trial must have to repeat what a spawn did.
type Needs struct {
	// Read has the path of each file that it read.
	Read []string
	// Revisions has each word that it gave to git and that may name a commit.
	Revisions []Revision
	// SawDiff reports whether it looked at the uncommitted changes, and SawIndex whether at the staged ones.
	SawDiff, SawIndex bool
	// NeedsSandbox reports whether it ran a command that only reads, but that the host allows only in its sandbox.
	NeedsSandbox bool
}

// A Revision is a word that may name a commit.
type Revision struct {
	Name string
	// IsCertain reports whether it cannot be a path. IsBase reports whether only its common past with HEAD matters.
	IsCertain, IsBase bool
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
	// Apply returns the whole file after the change. It uses before only if the log lacks the file's earlier content.
	Apply func(before string) string
}
