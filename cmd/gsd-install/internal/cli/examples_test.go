package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const (
	checkout   = "../../../../"
	exampleURL = "https://example.com/agents.git"
)

// prepareExamples sets up what the manual's examples assume: an agent of the user's own, and the
// repository that exampleURL stands for.
func prepareExamples(s *scratch) {
	s.write("home/.claude/agents/test-runner.md", agentTemplate("test-runner", "effort: high\n"))
	for name, tier := range map[string]string{"reviewer": "heavy", "scout": "light", "writer": "standard"} {
		s.write("agents/"+name+".md", agentTemplate(name, "routing_tier: "+tier+"\n"))
	}
	s.commit("agents")
}

func logSpawns(s *scratch, agent, effort string, spawns, output int) {
	var log strings.Builder
	for i := range spawns {
		id, spawn := fmt.Sprint(agent, effort, i), ""
		if agent != "" {
			spawn = id
		}
		log.WriteString(claudeReply(id, agent, spawn, effort, output))
	}
	s.write("home/.claude/projects/p/"+agent+effort+".jsonl", log.String())
}

// checkExamples runs the commands of a page's console blocks in order, and compares their output with the page's.
// answer returns one command's output, or false to leave the page's output unchecked.
func checkExamples(t *testing.T, page string, answer func(args []string) (string, bool)) {
	const opening, closing, prompt = "```console\n", "```", "$ gsd-install "
	shown := strings.ReplaceAll(string(must(os.ReadFile(checkout+page))), "\r\n", "\n")
	parts := strings.Split(shown, opening)
	for i := 1; i < len(parts); i++ {
		block, rest, _ := strings.Cut(parts[i], closing)
		parts[i] = ""
		for _, example := range strings.Split(block, prompt)[1:] {
			line, output, _ := strings.Cut(example, "\n")
			if got, isJudged := answer(strings.Fields(line)); isJudged {
				output = got
			}
			parts[i] += prompt + line + "\n" + output
		}
		parts[i] += closing + rest
	}
	want := strings.Join(parts, opening)
	if len(parts) == 1 {
		t.Errorf("%s has no example", page)
	} else if *update {
		must(0, os.WriteFile(checkout+page, []byte(want), 0o644))
	} else if diff := cmp.Diff(want, shown); diff != "" {
		t.Errorf("%s is out of date; run this test with -update and read the result:\n%s", page, diff)
	}
}

// example runs a command of the manual's, and returns what a reader would see.
func (s *scratch) example(args []string) string {
	url := s.url("agents")
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], exampleURL, url)
	}
	r := s.call(args...)
	if r.code != 0 && args[0] != "status" {
		s.t.Fatalf("%q: %+v", args, r)
	}
	return filepath.ToSlash(
		strings.NewReplacer(url, exampleURL, s.path("home"), "~", s.path("work"), "~/app").Replace(r.stderr + r.stdout),
	)
}

func TestTheOutputOfStatusInTheManualIsReal(t *testing.T) {
	s := newScratch(t)
	prepareExamples(s)
	s.write(homeConfig, `{"effort": {"ceiling": "medium"}}`)
	checkExamples(t, "docs/set.md", func(args []string) (string, bool) { return s.example(args), true })
}

// firstBlock returns a page's first block of code in a language.
func firstBlock(page, language string) string {
	shown := strings.ReplaceAll(string(must(os.ReadFile(checkout+page))), "\r\n", "\n")
	_, rest, _ := strings.Cut(shown, "```"+language+"\n")
	block, _, _ := strings.Cut(rest, "```")
	return block
}

// The output of verify names the host's version and model, so a wire test judges it.
func TestTheReadmesOutputIsReal(t *testing.T) {
	s := newScratch(t)
	prepareExamples(s)
	checkExamples(t, "README.md", func(args []string) (string, bool) { return s.example(args), args[0] != "verify" })

	// Each row of the first table has a line of the template, and of each host's file.
	s.expect(0, "add", s.path("agents"))
	files := []string{"agents/reviewer.md", "home/.claude/agents/reviewer.md", "home/.codex/agents/reviewer.toml"}
	row := regexp.MustCompile("(?m)^\\| `(.*)` \\| `(.*)` \\| `(.*)` \\|")
	rows := row.FindAllStringSubmatch(string(must(os.ReadFile(checkout+"README.md"))), -1)
	if len(rows) == 0 {
		t.Error("the README shows no template")
	}
	for _, cells := range rows {
		for i, file := range files {
			s.has(file, cells[i+1]+"\n")
		}
	}
}

func TestTheTeamsWalkIsReal(t *testing.T) {
	s := newScratch(t)
	prepareExamples(s)
	s.write("work/agents/migrator.md", agentTemplate("migrator", ""))
	checkExamples(t, "docs/team.md", func(args []string) (string, bool) {
		switch strings.Join(args, " ") {
		case "install --quiet":
			s.write("work/agents/reviewer.md", firstBlock("docs/team.md", "markdown"))
		case "install --update":
			s.replace("agents/reviewer.md", "The prompt", "A newer prompt")
			s.commit("agents")
		}
		output := regexp.MustCompile(`(?m)^.*names templates outside.*\n`).ReplaceAllString(s.example(args), "")
		return regexp.MustCompile(`\b[0-9a-f]{12}\b`).ReplaceAllString(output, "COMMIT"), true
	})
	s.has("work/.claude/agents/reviewer.md", "A newer prompt of reviewer.\n\nOur code runs on Python 3.9.")
}
