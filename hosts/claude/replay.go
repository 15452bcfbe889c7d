package claude

import (
	"bytes"
	"cmp"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/host"
	"gsd-install/hosts/logs"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

func replay() *host.Replay {
	return &host.Replay{
		OpenSpawn:      openSpawn,
		OpenEdits:      func(add func(host.LoggedEdit)) logs.LineReader { return editReader(add) },
		StartJudge:     startJudge,
		ReadJudge:      readJudge,
		StrongestModel: "best",
	}
}

// openSpawn opens a log at SESSION/subagents/agent-ID.jsonl. The file beside it names the agent.
func openSpawn(path, agent string, readFile func(string) []byte, spawn *host.LoggedSpawn) logs.LineReader {
	stem := strings.TrimSuffix(path, ".jsonl")
	id, isSpawn := strings.CutPrefix(filepath.Base(stem), "agent-")
	if !isSpawn || filepath.Base(filepath.Dir(path)) != "subagents" {
		return nil
	}
	meta := parseMeta(readFile(stem + ".meta.json"))
	if meta.agent != agent {
		return nil
	}
	*spawn = host.LoggedSpawn{ID: id, SessionLog: filepath.Dir(filepath.Dir(path)) + ".jsonl"}
	spawn.NamedModel, spawn.NamedEffort = meta.namedModel, meta.namedEffort
	if meta.isFork {
		spawn.Obstacle = host.Forked
	} else if !meta.isFinished {
		spawn.Obstacle = host.CutShort
	}
	return &spawnReader{spawn: spawn, reads: map[string][]string{}}
}

// A spawnReader implements logs.LineReader. It keeps no part of a line, which can be very long.
type spawnReader struct {
	spawn *host.LoggedSpawn
	// reads has the files that each call is to read, by the ID of the call.
	reads map[string][]string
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
		if r.spawn.RanOn == "" {
			r.spawn.RanOn = resolver.Model(strings.Clone(line.Get("message.model").Str))
		}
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
		r.spawn.Worktree = regexp.MustCompile(`^.*[/\\]\.claude[/\\]worktrees[/\\][^/\\]+`).FindString(r.spawn.Dir)
		r.spawn.Branch = strings.Clone(line.Get("gitBranch").Str)
		r.spawn.Time = line.Get("timestamp").Time()
	}
	switch {
	case line.Get("brief").Str == "asked" && r.spawn.Task == "":
		r.spawn.Task = strings.Clone(cmp.Or(content.Str, content.Get(`#(type=="text").text`).Str))
	case line.Get("origin.kind").Str == "coordinator":
		r.meet(host.Resumed)
	}
	for _, result := range content.Array() {
		if !result.Get("is_error").Bool() {
			r.spawn.Read = append(r.spawn.Read, r.reads[result.Get("tool_use_id").Str]...)
		}
	}
}

// readStatus reads the text that Claude Code gives an agent about the repository.
func (r *spawnReader) readStatus(status string) {
	changes, commits, _ := strings.Cut(status, "\nRecent commits:\n")
	r.spawn.Commit = regexp.MustCompile(`^[0-9a-f]{4,64}\b`).FindString(commits)
	if branch := regexp.MustCompile(`(?m)^Current branch: (.+)$`).FindStringSubmatch(changes); branch != nil {
		r.spawn.Branch = branch[1] // a row's own field says HEAD for an unusual name
	}
	_, changes, _ = strings.Cut(changes, "\nStatus:\n")
	for _, change := range regexp.MustCompile(`(?m)^([ MADRCTU?]{1,2}) (.*)$`).FindAllStringSubmatch(changes, -1) {
		state, path := change[1], change[2]
		if unquoted, err := strconv.Unquote(path); err == nil {
			path = unquoted
		}
		if state == "??" {
			r.spawn.Untracked = append(r.spawn.Untracked, path)
			continue
		}
		r.spawn.Changed = append(r.spawn.Changed, path)
		if len(state) == 2 && state[1] == ' ' {
			r.spawn.Staged = append(r.spawn.Staged, path)
		} else if len(state) == 2 && state[0] != ' ' {
			r.spawn.HasPartlyStaged = true
		}
	}
}

func (r *spawnReader) readCall(call gjson.Result) {
	id := strings.Clone(call.Get("id").Str)
	switch name := call.Get("name").Str; name {
	case "Read":
		r.reads[id] = []string{strings.Clone(call.Get("input.file_path").Str)}
	case "Bash":
		// A file counts as read only once the call has succeeded.
		read := r.spawn.Read
		r.spawn.Read = nil
		r.meet(readCommandLine(strings.Clone(call.Get("input.command").Str), &r.spawn.Needs))
		r.reads[id], r.spawn.Read = r.spawn.Read, read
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
	if path == "" || !old.Exists() && written.Type != gjson.String {
		return true
	}
	apply := func(before string) string {
		if !old.Exists() {
			return strings.Clone(written.Str)
		}
		times := 1
		if result.Get("replaceAll").Bool() {
			times = -1
		}
		// The log has the file with LF for its line ends, and only if it is small.
		original := cmp.Or(result.Get("originalFile").Str, text.WithLF(before))
		replaced, replacement := old.Str, result.Get("newString").Str
		if replacement == "" && !strings.HasSuffix(replaced, "\n") && strings.Contains(original, replaced+"\n") {
			replaced += "\n" // the host deletes the line end too
		}
		after := strings.Replace(original, replaced, replacement, times)
		if strings.Contains(before, "\r\n") {
			after = strings.ReplaceAll(text.WithLF(after), "\n", "\r\n")
		}
		return strings.Clone(after)
	}
	add(host.LoggedEdit{Path: strings.Clone(path), Time: line.Get("timestamp").Time(), Apply: apply})
	return true
}
