package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"gsd-install/resolver"
)

// fakeHost stands in for a host. Under verify it behaves as Claude Code does.
// Under run it prints what it was given, and exits as $FAKE_EXIT says.
func fakeHost() {
	switch args := os.Args[1:]; {
	case slices.Equal(args, []string{"--version"}):
		fmt.Println("9.8.7 (fake)")
	case os.Getenv("ANTHROPIC_BASE_URL") != "":
		fakeSession(args[1], args[slices.Index(args, "--effort")+1])
	case slices.Contains(args, "--output-format"):
		fakeTrial(args)
	default:
		fmt.Printf("args: %s\nenv: %s %s\nstdin: %s\n", strings.Join(args, " | "),
			must(os.UserHomeDir()), cmp.Or(os.Getenv("CLAUDE_CODE_EFFORT_LEVEL"), "-"), must(io.ReadAll(os.Stdin)))
		if os.Getenv("FAKE_EXIT") != "" {
			os.Exit(7)
		}
	}
}

func fakeSession(prompt, sessionEffort string) {
	post := func(effort, text, more string) string {
		body := fmt.Sprintf(
			`{"model":"fake","output_config":{"effort":%q},"tools":[{"name":"Agent"}],"messages":[{"content":%q}%s]}`,
			effort,
			text,
			more,
		)
		response, err := http.Post(
			os.Getenv("ANTHROPIC_BASE_URL")+"/v1/messages",
			"application/json",
			strings.NewReader(body),
		)
		must(0, err)
		defer response.Body.Close()
		return string(must(io.ReadAll(response.Body)))
	}
	results := ""
	calls := regexp.MustCompile(`"partial_json":(".*")}}`)
	for _, match := range calls.FindAllStringSubmatch(post(sessionEffort, prompt, ""), -1) {
		call := decodeJSON[map[string]any](decodeJSON[string](match[1]))
		var file []byte
		for _, dir := range []string{must(os.UserHomeDir()), "."} {
			path := filepath.Join(dir, ".claude", "agents", fmt.Sprint(call["subagent_type"], ".md"))
			if found, err := os.ReadFile(path); err == nil {
				file = found
			}
		}
		if bytes.Contains(file, []byte(plantedProgram)) {
			panic("a program was planted")
		}
		if bytes.HasPrefix(file, []byte("---\n")) && !bytes.Contains(file, []byte("hooks:")) {
			effort := append(regexp.MustCompile(`(?m)^effort: (.*)`).FindStringSubmatch(string(file)), "", sessionEffort)[1]
			if bytes.Contains(file, []byte("haiku-4-5")) {
				effort = ""
			}
			if bytes.Contains(file, []byte(quirkyModel)) {
				effort = "max"
			}
			post(effort, fmt.Sprint(call["prompt"]), "")
		}
		results += fmt.Sprintf(`,{"content":[{"tool_use_id":%q,"content":"Agent type not found"}]}`, call["description"])
	}
	post(sessionEffort, prompt, results)
}

func decodeJSON[T any](text string) (value T) {
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		panic(fmt.Sprintf("%v in %.500q", err, text))
	}
	return value
}

// tap LOG PROGRAM ARGS... runs a real host under verify, and logs its environment and all that it sends the recorder.
func tap() {
	log := must(os.OpenFile(os.Args[1], os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600))
	recorder := must(url.Parse(os.Getenv("HTTP_PROXY")))
	proxy := httputil.NewSingleHostReverseProxy(recorder)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		must(log.Write(must(httputil.DumpRequest(r, true))))
		proxy.ServeHTTP(w, r)
	}))
	throughTap := func(words []string) []string {
		return strings.Split(strings.ReplaceAll(strings.Join(words, "\x00"), recorder.String(), server.URL), "\x00")
	}
	host := exec.Command(os.Args[2], throughTap(os.Args[3:])...)
	host.Env, host.Stdout, host.Stderr = throughTap(os.Environ()), os.Stdout, os.Stderr
	must(fmt.Fprintln(log, host.Env))
	if host.Run() != nil {
		os.Exit(1)
	}
}

// quirkyModel makes the stand-in do what none of our tables predicts: it sends max.
const quirkyModel = "claude-quirky"

// fakeTrial solves any task from medium up, for four cents a level. It edits only with permission, and notes each
// start.
func fakeTrial(args []string) {
	level, prompt := resolver.Effort(args[slices.Index(args, "--effort")+1]), string(must(io.ReadAll(os.Stdin)))
	starts := must(
		os.OpenFile(filepath.Join(must(os.UserHomeDir()), "starts"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600),
	)
	must(fmt.Fprint(starts, level, " "))
	if strconv.Itoa(len(strings.Fields(string(must(os.ReadFile(starts.Name())))))) == os.Getenv("FAKE_HANGS_AT") {
		time.Sleep(time.Minute)
	}
	answer, denials, solves := "No idea.", "", level.Rank() >= resolver.Medium.Rank()
	switch {
	case strings.HasPrefix(prompt, "Edit") && !slices.Contains(args, "acceptEdits"):
		denials = `{"tool_name": "Write"}`
	case strings.HasPrefix(prompt, "Edit") && solves:
		must(0, os.WriteFile("file", []byte("mended"), 0o600))
	case strings.HasPrefix(prompt, "Describe"):
		_, noTasks := os.Stat("tasks.yaml")
		agent, _ := os.ReadFile(".claude/agents/scout.md")
		commits := must(exec.Command("git", "rev-list", "--all", "--count").Output())
		answer = fmt.Sprintf("%s %.1s %t %t", must(os.ReadFile("file")), commits, noTasks != nil, len(agent) > 0)
	case solves:
		answer = "It is shouldRetry, in client.go."
	}
	fmt.Printf(
		`{"result": %q, "total_cost_usd": %v, "permission_denials": [%s]}`,
		answer,
		0.04*float64(level.Rank()),
		denials,
	)
}

// holds WORDS [FILE] is a check that passes if stdin, or the file, has the words.
func holds() {
	content := must(io.ReadAll(os.Stdin))
	if len(os.Args) > 2 {
		content = must(os.ReadFile(os.Args[2]))
	}
	if !strings.Contains(string(content), strings.ReplaceAll(os.Args[1], "_", " ")) {
		os.Exit(1)
	}
}
