//go:build linux

package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	logFileBytes = 3 << 20
	megabyte     = 1 << 20
)

// writeLogs makes a home whose Claude Code logs have this size, nearly all of it in tool results.
func (b bench) writeLogs(name string, size int) (home string, files []string, err error) {
	home = filepath.Join(b.root, name)
	for session := range size / logFileBytes {
		path := filepath.Join(home, ".claude", "projects", fmt.Sprint("project-", session%10), fmt.Sprint(session, ".jsonl"))
		if err := writeSession(path, session); err != nil {
			return "", nil, err
		}
		files = append(files, path)
	}
	return home, files, nil
}

// writeProjects makes a home with so many project folders, and one short log of a subagent in each.
func (b bench) writeProjects(name string, count int) (home string, err error) {
	home = filepath.Join(b.root, name)
	for i := range count {
		project, logs := filepath.Join(home, "work", fmt.Sprint(i)), filepath.Join(home, ".claude", "projects", fmt.Sprint(i))
		reply := fmt.Sprintf(`{"type":"assistant","timestamp":"2026-03-10T12:00:00Z","cwd":%q,"attributionAgent":"Explore",`+
			`"message":{"id":"m%d","model":"claude-opus-4-8","usage":{"input_tokens":3,"output_tokens":100}}}`+"\n", project, i)
		err := errors.Join(os.MkdirAll(project, 0o755), os.MkdirAll(logs, 0o755),
			os.WriteFile(filepath.Join(logs, "session.jsonl"), []byte(reply), 0o644))
		if err != nil {
			return "", err
		}
	}
	return home, nil
}

func writeSession(path string, session int) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	const sourceLine = `\tif err := load(\"config.json\"); err != nil {\n`
	output := bufio.NewWriter(file)
	common := fmt.Sprintf(`"timestamp":"2026-03-10T12:00:00.000Z","cwd":"/project","sessionId":"s%d","version":"2.1.358"`,
		session)
	for request, written := 0, 0; written < logFileBytes; request++ {
		// Most results are a few kilobytes, and one in a hundred is a megabyte.
		result := strings.Repeat(sourceLine, 40+request%7*100)
		if request%100 == 50 {
			result = strings.Repeat(sourceLine, megabyte/len(sourceLine))
		}
		reply := fmt.Sprintf(
			`{"parentUuid":"p","isSidechain":true,"agentId":"a%d","message":{"id":"msg_%d_%d","type":"message",`+
				`"role":"assistant","model":"claude-opus-4-8","content":[{"type":"text","text":"Reading the file."}],"usage":`+
				`{"input_tokens":3,"cache_creation_input_tokens":500,"cache_read_input_tokens":20000,"output_tokens":%d}},`+
				`"requestId":"req_%[2]d_%[3]d","attributionAgent":"agent-%[5]d","type":"assistant","effort":"high",%s}`+"\n",
			request/20,
			session,
			request,
			100+request,
			request/20%8,
			common,
		)
		count, _ := fmt.Fprintf(output, `%s%[1]s{"parentUuid":"p","isSidechain":true,"type":"user","message":{"role":"user",`+
			`"content":[{"type":"tool_result","content":"%s"}]},%s}`+"\n", reply, result, common) // Flush reports any error
		written += max(count, 1)
	}
	return errors.Join(output.Flush(), file.Close())
}

func (b bench) usage() error {
	home, files, err := b.writeLogs("logs", 300*megabyte)
	if err != nil {
		return err
	}
	ours := contender{dir: home, home: home, args: []string{b.program, "usage", "--json"}}
	peer := contender{
		name: "ccusage",
		dir:  home,
		home: home,
		args: []string{b.tool("ccusage"), "claude", "daily", "--offline", "--json"},
	}
	cat := contender{name: "`cat`", dir: home, args: append([]string{"/bin/cat"}, files...)}
	if err := b.checkEqualTotals(ours, peer); err != nil {
		return err
	}
	if err := b.race("`usage`, 300 MB", ours, b.asReleased(ours, home), peer, cat); err != nil {
		return err
	}
	scattered, err := b.writeProjects("projects", 16_000)
	if err != nil {
		return err
	}
	many := contender{dir: scattered, home: scattered, args: ours.args}
	if err := b.race("`usage`, 16000 projects", many, b.asReleased(many, scattered)); err != nil {
		return err
	}
	large, _, err := b.writeLogs("large-logs", 3000*megabyte)
	if err != nil {
		return err
	}
	ours.name = "itself, 300 MB"
	return errors.Join(
		b.race("`usage`, 3 GB", contender{dir: large, home: large, args: ours.args}, ours),
		os.RemoveAll(large),
	)
}

// checkEqualTotals keeps a reader from winning by reading less.
func (b bench) checkEqualTotals(ours, peer contender) error {
	ourJSON, ourErr := b.command(ours).Output()
	peerJSON, peerErr := b.command(peer).Output()
	if err := errors.Join(ourErr, peerErr); err != nil {
		return err
	}
	for field, theirs := range map[string]string{
		"input":       "inputTokens",
		"output":      "outputTokens",
		"cache_read":  "cacheReadTokens",
		"cache_write": "cacheCreationTokens",
	} {
		var total int64
		for _, count := range gjson.GetBytes(ourJSON, "rows.#."+field).Array() {
			total += count.Int()
		}
		if want := gjson.GetBytes(peerJSON, "totals."+theirs).Int(); total != want || total == 0 {
			return fmt.Errorf("%s: we count %d, and ccusage %d", field, total, want)
		}
	}
	return nil
}
