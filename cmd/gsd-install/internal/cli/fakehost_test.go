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

	"github.com/tidwall/gjson"

	"gsd-install/hosts/claude"
	"gsd-install/hosts/host"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

// fakeHost stands in for a host. Under verify it behaves as Claude Code does.
// Under run it prints what it was given, and exits as $FAKE_EXIT says.
func fakeHost() {
	switch args := os.Args[1:]; {
	case slices.Equal(args, []string{"--version"}):
		fmt.Println("9.8.7 (fake)")
	case slices.Contains(args, "--plugin-dir"):
		fakeTrial(host.FlagValue(args, "--plugin-dir"))
	case slices.Contains(args, "--json-schema"):
		fakeJudge()
	case os.Getenv("ANTHROPIC_BASE_URL") != "":
		fakeSession(args[1], args[slices.Index(args, "--effort")+1])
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

// fakeTrial solves any task from medium up, for four cents a level, and notes each start. In a rehearsal it only sends
// its level.
func fakeTrial(plugin string) {
	_, data, _ := strings.Cut(string(must(os.ReadFile(plugin+"/hooks/register.js"))), "const trial = ")
	trial := gjson.Parse(data)
	level, prompt := resolver.Effort(cmp.Or(trial.Get("call.effort").Str, "medium")), trial.Get("call.prompt").Str
	model := claude.Models().ID(resolver.Model(cmp.Or(trial.Get("model").Str, "opus")))
	if recorder := os.Getenv("ANTHROPIC_BASE_URL"); recorder != "" {
		body := fmt.Sprintf(`{"model":%q,"output_config":{"effort":%q},"messages":[{"content":%q}]}`, model, level, prompt)
		response, err := http.Post(recorder+"/v1/messages", "application/json", strings.NewReader(body))
		must(0, err)
		must(0, response.Body.Close())
		return
	}
	starts := filepath.Join(must(os.UserHomeDir()), "starts")
	must(fmt.Fprint(must(os.OpenFile(starts, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)), level, " "))
	account := map[string]any{"answer": "No idea.", "ending": "answer", "requests": []any{map[string]any{
		"model": cmp.Or(os.Getenv("FAKE_MODEL"), string(model)), "input_tokens": 0, "output_tokens": 2000 * level.Rank(),
	}}}
	save := func() { must(0, os.WriteFile(trial.Get("account").Str, text.JSON(account), 0o600)) }
	started := len(strings.Fields(string(must(os.ReadFile(starts)))))
	if os.Getenv("FAKE_HANGS_AT") == strconv.Itoa(started) {
		account["ending"] = ""
		save()
		time.Sleep(time.Minute)
	}
	switch verb, rest, _ := strings.Cut(prompt, " "); {
	case verb == "Fail":
		account["ending"] = "error"
	case verb == "Ramble":
		account["ending"], account["stop"] = "error", "max_tokens"
	case verb == "Look":
		account["answer"] = ""
		for _, line := range []string{"branch --show-current", "log --format=%s main..HEAD", "show :./dos"} {
			output, _ := exec.Command("git", strings.Fields(line)...).Output() // the answer shows a failure
			account["answer"] = fmt.Sprint(account["answer"], string(output))
		}
	case verb == "Loop":
		account["stop"], account["answer"] = "tool_use", "shouldRetry"
	case level.Rank() < resolver.Medium.Rank():
	case verb == "Edit":
		must(0, os.WriteFile(rest, []byte("mended"), 0o600))
	default:
		account["answer"] = "It is shouldRetry, in client.go."
	}
	save()
	cost := 0.04 * float64(level.Rank()) * float64(1+len(os.Getenv("FAKE_BASIS")))
	if trial.Get("model").Str == "haiku" {
		cost /= 8
	}
	fmt.Printf(`{"total_cost_usd": %v, "modelUsage": {"m": {"costBasis": %q}}}`, cost, os.Getenv("FAKE_BASIS"))
}

// fakeJudge blames the answer that lacks the function's name, for two cents. It fails if $FAKE_EXIT is set.
func fakeJudge() {
	if os.Getenv("FAKE_EXIT") != "" {
		os.Exit(7)
	}
	if !slices.Contains(os.Args, "--max-budget-usd") {
		panic("the judge has no budget")
	}
	shown := gjson.ParseBytes(must(io.ReadAll(os.Stdin)))
	if os.Getenv("FAKE_TOO_LONG") != "" && !strings.Contains(shown.Raw, "could not find") {
		fmt.Println(`{"result": "Prompt is too long"}`)
		return
	}
	isRight := func(side string) bool { return strings.Contains(shown.Get(side).Str, "shouldRetry") }
	worse := "neither"
	if isRight("first") != isRight("second") {
		worse = map[bool]string{true: "second", false: "first"}[isRight("first")]
	}
	fmt.Printf(`{"total_cost_usd": 0.02, "structured_output": {"reason": "It names no function.", "worse": %q}}`, worse)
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
