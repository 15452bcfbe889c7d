package cli

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"gsd-install/internal/text"
)

// logSpawn writes the log of one spawn of Explore in a folder. meta and rows are JSON to add.
func (s *scratch) logSpawn(id, dir, meta string, rows ...string) {
	stem := claudeLogs + "s/subagents/agent-" + id
	s.write(stem+".meta.json", `{`+meta+`"agentType": "Explore", "finished": true}`)
	task := fmt.Sprintf(`{"type":"user","message":{"content":"Task %s"},"brief":"asked","cwd":%s,"timestamp":%s}`,
		id, text.JSON(s.path(dir)), text.JSON(time.Now().Add(time.Minute)))
	s.write(stem+".jsonl", strings.Join(append([]string{task}, rows...), "\n")+"\n")
}

// withFiveSpawns returns a repository whose logs have just enough spawns of Explore to tune it.
func withFiveSpawns(t *testing.T) *scratch {
	t.Helper()
	s := newScratch(t)
	s.toTune("")
	for i := range 5 {
		s.logSpawn(fmt.Sprint(i), "work", "")
	}
	return s
}

func loggedCall(tool, key, value string) string {
	const rows = `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"t","name":%q,"input":{%q:%s}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t"}]}}`
	return fmt.Sprintf(rows, tool, key, text.JSON(value))
}

func loggedStatus(changes, commit string) string {
	return `{"attachment":{"type":"session_context","context":{"gitStatus":` +
		string(text.JSON("\nStatus:\n"+changes+"\n\nRecent commits:\n"+commit+" first")) + `}},"type":"attachment"}`
}

func TestEachLoggedSpawnIsUsedOrCountedByItsReason(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.toTune("")
	s.write("work/sub/.keep", "")
	s.write("other/file", "")
	s.commit("other")
	s.git("work", "worktree", "add", s.path("tree"))
	shell := func(line string) string { return loggedCall("Bash", "command", line) }
	read := func(path string) string { return loggedCall("Read", "file_path", path) }
	s.logSpawn("root", "work", "", read(s.path("work/file")))
	s.logSpawn("sub", "work/sub", "", shell(`git log | grep "a > b; make" 2>/dev/null`))
	s.logSpawn("tree", "tree", "", read(s.path("tree/file")))
	s.logSpawn("broken", "work", "", `{"type":"user","mess`, "not JSON")
	s.logSpawn("elsewhere", "other", "")
	for _, suffix := range []string{".jsonl", ".meta.json"} {
		s.write(claudeLogs+"backup/subagents/agent-root"+suffix, s.read(claudeLogs+"s/subagents/agent-root"+suffix))
	}
	s.logSpawn("old", "work", "")
	s.replace(claudeLogs+"s/subagents/agent-old.jsonl", `"timestamp":`, `"timestamp":"2020-01-01T00:00:00Z","_":`)
	s.says(1, "tune Explore --dry-run", "the logs have 4 spawns of Explore", "--since", "--tasks FILE")

	s.write(claudeLogs+"s.jsonl", fmt.Sprintf(`{"type":"user","message":{"content":[{"tool_use_id":"e"}]},"timestamp":%s,`+
		`"toolUseResult":{"type":"create","filePath":%s,"content":"x"}}`+"\n",
		text.JSON(time.Now().Add(time.Second)), text.JSON(s.path("work/new"))))
	s.logSpawn("new", "work", "", read(s.path("work/new")))
	head := strings.TrimSpace(s.read("work/.git/" + strings.Fields(s.read("work/.git/HEAD"))[1]))[:7]
	s.logSpawn("removed", "work/.claude/worktrees/w", "", loggedStatus("(clean)", head), read("file"))
	leftOut := map[string][][]string{
		"edited":       {{"", loggedCall("Write", "file_path", "x")}, {"", shell("echo > x")}, {"", shell("sed -i p x")}},
		"forked":       {{`"isFork": true,`}},
		"cut_short":    {{`"finished": false,`}},
		"resumed":      {{"", `{"type":"user","origin":{"kind":"coordinator"}}`}},
		"web_or_mcp":   {{"", loggedCall("WebFetch", "url", "x")}, {"", loggedCall("mcp__a__b", "x", "x")}},
		"program":      {{"", shell("ls && go test")}, {"", shell("git push")}, {"", shell("cat $(make)")}},
		"missing_file": {{"", read("ignored")}, {"", read(s.path("home/x"))}, {"", shell("cat .env")}},
		"diff": {
			{"", shell("git diff gone...HEAD")}, {"", loggedStatus(" M file", head), shell("git diff")},
			{"", loggedStatus(" M file", head), read("file")}, {"", loggedStatus("AM new", head), shell("git diff --cached")},
		},
		"commit": {{"", loggedStatus("(clean)", "0123abc")}},
	}
	for reason, spawns := range leftOut {
		for i, spawn := range spawns {
			s.logSpawn(fmt.Sprint(reason, i), "work", spawn[0], spawn[1:]...)
		}
	}
	before := s.workTree()
	printed := gjson.Parse(s.expect(0, "tune", "Explore", "--dry-run", "--json").stdout)
	for reason, spawns := range leftOut {
		if got := printed.Get("replay.left_out." + reason).Int(); got != int64(len(spawns)) {
			t.Errorf("%d spawns are left out as %s, want %d", got, reason, len(spawns))
		}
	}
	if printed.Get("replay.usable").Int() != 6 || !strings.Contains(printed.Get("warnings").Raw, "passed over: 2") {
		t.Error(printed.Raw)
	}
	if s.is("home/starts", ""); len(must(filepath.Glob(s.path("home/.local")))) > 0 || !maps.Equal(before, s.workTree()) {
		t.Error("a dry run has written something")
	}
	s.handWritten("codex", "a", "high", "")
	s.says(1, "tune a --dry-run", "pass --tasks FILE")
	s.says(1, "tune Explore --dry-run --unconfined", "always confined")
}

func TestAJudgeThatFailsGivesNoRecommendation(t *testing.T) {
	t.Parallel()
	s := withFiveSpawns(t)
	s.env = append(s.env, "FAKE_EXIT=1")
	s.says(2, "tune Explore --max-cost 5 --yes --json", "3 trials in a row were invalid", `"recommended": null`)
	s.is("home/starts", "medium ")
}

// loggedEdit returns a session's row for an edit. As for a large file, it lacks the content before.
func (s *scratch) loggedEdit(path, old, replacement string) string {
	return fmt.Sprintf(`{"type":"user","message":{"content":[{"tool_use_id":"e"}]},"timestamp":%s,"toolUseResult":`+
		`{"filePath":%s,"originalFile":null,"oldString":%q,"newString":%q}}`+"\n",
		text.JSON(time.Now()), text.JSON(s.path(path)), old, replacement)
}

func TestACopyHasTheBranchesAndTheEditsThatItsSpawnSaw(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.toTune("")
	s.git("work", "branch", "--move", "main")
	s.git("work", "switch", "--create", "feature")
	s.write("work/sub/dos", "one\r\nnone\r\ntwo\r\nthree\r\n")
	s.git("work", "add", "sub")
	s.git("work", "commit", "--message", "THE FEATURE")
	head := strings.TrimSpace(s.git("work", "rev-parse", "--short", "HEAD"))
	s.write(
		claudeLogs+"s.jsonl",
		s.loggedEdit("work/sub/dos", "one", "1")+s.loggedEdit("work/sub/dos", "none", "")+
			s.loggedEdit("work/sub/dos", "two\nthree", "2\n3"),
	)
	for i := range 5 {
		s.logSpawn(fmt.Sprint(i), "work/sub", `"model": "sonnet",`, loggedStatus("M  dos", head),
			loggedCall("Bash", "command", "git diff main...HEAD; git diff --cached"))
		s.replace(claudeLogs+fmt.Sprintf("s/subagents/agent-%d.jsonl", i), `"Task `, `"Look `)
		s.replace(claudeLogs+fmt.Sprintf("s/subagents/agent-%d.jsonl", i), `"cwd"`, `"gitBranch":"feature","cwd"`)
	}
	s.says(2, "tune Explore --max-cost 0.01 --levels low --yes --json", `"today_model": "sonnet"`)
	answers := must(filepath.Glob(s.path("home/.local/state/gsd-install/trials/*/*inherit*")))
	const want = "feature\nTHE FEATURE\n1\r\n2\r\n3\r\n"
	if len(answers) != 1 || string(must(os.ReadFile(answers[0]))) != want {
		t.Errorf("the answers are %q: %q", answers, must(os.ReadFile(answers[0])))
	}
}

func TestUsageNamesTuneOnlyWhereItWouldRun(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.toTune("")
	s.logDay(1, "Explore", "opus-5-6 low", 9, 100_000, "")
	for i := range 5 {
		s.logSpawn(fmt.Sprint("edits", i), "work", "", loggedCall("Write", "file_path", "x"))
	}
	s.says(0, "usage", "A test with tune, on a --tasks file")
	for i := range 5 {
		s.logSpawn(fmt.Sprint("reads", i), "work", "")
	}
	s.says(0, "usage", "try it:  gsd-install tune Explore --models haiku --levels low --dry-run")
	s.run("tune Explore --models haiku --levels low --dry-run")
}
