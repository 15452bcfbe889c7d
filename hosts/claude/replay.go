package claude

import (
	"bytes"
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/host"
	"gsd-install/hosts/logs"
)

func replay() *host.Replay {
	return &host.Replay{
		OpenSpawn:      openSpawn,
		OpenEdits:      func(add func(host.LoggedEdit)) logs.LineReader { return editReader(add) },
		StartJudge:     startJudge,
		ReadJudge:      readJudge,
		StrongestModel: "best",
		CheapestModel:  "haiku",
	}
}

// openSpawn opens a log at SESSION/subagents/agent-ID.jsonl. The file beside it names the agent.
func openSpawn(path, agent string, readFile func(string) []byte, spawn *host.LoggedSpawn) logs.LineReader {
	stem := strings.TrimSuffix(path, ".jsonl")
	id, isSpawn := strings.CutPrefix(filepath.Base(stem), "agent-")
	if !isSpawn || filepath.Base(filepath.Dir(path)) != "subagents" {
		return nil
	}
	meta := gjson.ParseBytes(readFile(stem + ".meta.json"))
	if meta.Get("agentType").Str != agent {
		return nil
	}
	*spawn = host.LoggedSpawn{ID: id, SessionLog: filepath.Dir(filepath.Dir(path)) + ".jsonl"}
	if meta.Get("isFork").Bool() {
		spawn.Obstacle = host.Forked
	} else if !meta.Get("finished").Bool() {
		spawn.Obstacle = host.CutShort
	}
	return &spawnReader{spawn: spawn, reads: map[string]string{}}
}

// A spawnReader implements logs.LineReader. It keeps no part of a line, which can be very long.
type spawnReader struct {
	spawn *host.LoggedSpawn
	// reads has the file of each call of Read that has no result yet, by the ID of the call.
	reads map[string]string
}

func (*spawnReader) SawReply() bool { return false }

func (*spawnReader) Wants(kind string, _ []byte) bool {
	return kind == "user" || kind == "assistant" || kind == "attachment"
}

func (r *spawnReader) Read(kind string, line gjson.Result) bool {
	switch kind {
	case "attachment":
		if status := line.Get("attachment.context.gitStatus").Str; status != "" && r.spawn.Commit == "" {
			r.readStatus(strings.Clone(status))
		}
	case "assistant":
		for _, call := range line.Get(`message.content.#(type=="tool_use")#`).Array() {
			r.readCall(call)
		}
	case "user":
		r.readUserRow(line)
	}
	return true
}

func (r *spawnReader) meet(obstacle host.Obstacle) {
	r.spawn.Obstacle = cmp.Or(r.spawn.Obstacle, obstacle)
}

func (r *spawnReader) readUserRow(line gjson.Result) {
	content := line.Get("message.content")
	if r.spawn.Dir == "" {
		r.spawn.Dir = strings.Clone(line.Get("cwd").Str)
		r.spawn.Time = line.Get("timestamp").Time()
	}
	switch {
	case line.Get("brief").Str == "asked" && r.spawn.Task == "":
		r.spawn.Task = strings.Clone(cmp.Or(content.Str, content.Get(`#(type=="text").text`).Str))
	case line.Get("origin.kind").Str == "coordinator":
		r.meet(host.Resumed)
	}
	for _, result := range content.Array() {
		if path, isRead := r.reads[result.Get("tool_use_id").Str]; isRead && !result.Get("is_error").Bool() {
			r.spawn.Read = append(r.spawn.Read, path)
		}
	}
}

// readStatus reads the text that Claude Code gives an agent about the repository.
func (r *spawnReader) readStatus(status string) {
	changes, commits, _ := strings.Cut(status, "\nRecent commits:\n")
	r.spawn.Commit = regexp.MustCompile(`^[0-9a-f]{4,64}\b`).FindString(commits)
	_, changes, _ = strings.Cut(changes, "\nStatus:\n")
	for _, change := range regexp.MustCompile(`(?m)^ ?([ MADRCTU?]{1,2}) "?(.*?)"?$`).FindAllStringSubmatch(changes, -1) {
		if change[1] == "??" {
			r.spawn.Untracked = append(r.spawn.Untracked, change[2])
		} else {
			r.spawn.Changed = append(r.spawn.Changed, change[2])
		}
	}
}

func (r *spawnReader) readCall(call gjson.Result) {
	switch name := call.Get("name").Str; name {
	case "Read":
		r.reads[strings.Clone(call.Get("id").Str)] = strings.Clone(call.Get("input.file_path").Str)
	case "Bash":
		obstacle, sawDiff := judgeCommand(call.Get("input.command").Str)
		r.meet(obstacle)
		r.spawn.SawDiff = r.spawn.SawDiff || sawDiff
	case "Grep", "Glob", "ToolSearch", "TodoWrite", "ReportFindings", "SubagentHandback":
	case "Edit", "Write", "MultiEdit", "NotebookEdit":
		r.meet(host.Edited)
	case "WebFetch", "WebSearch":
		r.meet(host.UsedWebOrMCP)
	default:
		if strings.HasPrefix(name, "mcp__") {
			r.meet(host.UsedWebOrMCP)
		}
		r.meet(host.RanProgram)
	}
}

// An editReader implements logs.LineReader. It calls itself for each result of Edit or Write.
type editReader func(host.LoggedEdit)

func (editReader) SawReply() bool { return false }

func (editReader) Wants(kind string, head []byte) bool {
	return kind == "user" && bytes.Contains(head, []byte(`"tool_`))
}

func (add editReader) Read(_ string, line gjson.Result) bool {
	result := line.Get("toolUseResult")
	path, old, written := result.Get("filePath").Str, result.Get("oldString"), result.Get("content")
	original := result.Get("originalFile")
	isEdit := old.Exists() && (original.Type == gjson.String || old.Str == "")
	if path == "" || !isEdit && written.Type != gjson.String {
		return true
	}
	add(host.LoggedEdit{Path: strings.Clone(path), Time: line.Get("timestamp").Time(), Content: func() string {
		if !isEdit {
			return strings.Clone(written.Str)
		}
		times := 1
		if result.Get("replaceAll").Bool() {
			times = -1
		}
		return strings.Clone(strings.Replace(original.Str, old.Str, result.Get("newString").Str, times))
	}})
	return true
}
