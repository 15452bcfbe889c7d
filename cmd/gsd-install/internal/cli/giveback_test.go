package cli

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"gsd-install/internal/jsonedit"
	"gsd-install/internal/testkit"
)

// The rule of this file: what we took, we can give back.

const (
	codexHooks     = "home/.codex/hooks.json"
	geminiSettings = "home/.gemini/settings.json"
	usersGroup     = `{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo mine"}]}`
)

func (s *scratch) replace(name, from, to string) {
	s.write(name, strings.Replace(s.read(name), from, to, 1))
}

func (s *scratch) move(from, to string) { must(0, os.Rename(s.path(from), s.path(to))) }

func (s *scratch) remove(name string) { must(0, os.RemoveAll(s.path(name))) }

func (s *scratch) addCodexGroup(group string) {
	document := must(jsonedit.Parse(s.read(codexHooks)))
	must(0, document.ReplaceItems([]string{"hooks", "PreToolUse"}, nil, []json.RawMessage{json.RawMessage(group)}))
	s.write(codexHooks, document.String())
}

func TestAnAuthorsLineComesBack(t *testing.T) {
	t.Parallel()
	const a, b = claudeAgents + "a.md", claudeAgents + "b.md"
	after := func(line string, steps func(*scratch) string) func(*scratch) {
		return func(s *scratch) {
			s.write(a, agentTemplate("a", line+"\nx: 1\n"))
			s.expect(0, "set", "a", "low")
			file := steps(s)
			s.expect(0, "uninstall")
			s.is(file, agentTemplate("a", line+"\nx: 1\n"))
		}
	}
	throughInherit := func(s *scratch) string {
		s.expect(0, "set", "a", "inherit")
		s.expect(0, "set", "a", "high")
		return a
	}
	rows(t, map[string]func(*scratch){
		"after a rename": after("effort: high", func(s *scratch) string {
			s.move(a, b)
			s.expect(0, "config", "unset", "effort.agent_overrides.a")
			return b
		}),
		"after a time on another branch": after("effort: high", func(s *scratch) string {
			s.move(a, "away")
			s.call("effort-sync")
			s.move("away", a)
			return a
		}),
		"with its quotes and comment": after(`effort: "high" # why`, throughInherit),
		"when it was empty": after("effort:", func(s *scratch) string {
			s.expect(0, "set", "a", "inherit")
			return a
		}),
		"of gsd-core's": func(s *scratch) {
			s.gsdCorePlanner()
			s.expect(0, "effort-sync")
			s.expect(0, "uninstall")
			s.is(claudeAgents+"gsd-planner.md", agentTemplate("gsd-planner", ""))
			s.write(claudeAgents+"gsd-planner.md", agentTemplate("gsd-planner", "effort: low\n"))
			s.says(0, "uninstall", "not restorable")
		},
	})
}

func TestOurEntriesInAHostsFileAreKnownAndTakenBack(t *testing.T) {
	t.Parallel()
	count := func(s *scratch, file, text string, want int) {
		if got := strings.Count(s.read(file), text); got != want {
			s.t.Fatalf("%s has %q %d times:\n%s", file, text, got, s.read(file))
		}
	}
	rows(t, map[string]func(*scratch){
		"a hook whose timeout was changed": func(s *scratch) {
			s.expect(0, "live", "on", "--codex")
			s.replace(codexHooks, `"timeout":5`, `"timeout":9`)
			s.expect(0, "live", "on", "--codex")
			count(s, codexHooks, "hook codex 2>", 1)
			s.expect(0, "live", "off")
			count(s, codexHooks, "hook codex", 0)
		},
		"a lost manifest": func(s *scratch) {
			s.expect(0, "install", "--gemini")
			s.expect(0, "live", "on", "--codex")
			for _, lost := range []string{".codex/gsd-install.lock.json", ".gemini/gsd-install.lock.json", ".local"} {
				s.remove("home/" + lost)
			}
			s.expect(0, "install", "--gemini")
			s.expect(0, "live", "on", "--codex")
			count(s, geminiSettings, "gsd-planner", 2)
			s.expect(0, "uninstall")
			count(s, codexHooks, "hook codex", 0)
			count(s, geminiSettings, "gsd-planner", 0)
		},
		"a link into dotfiles": func(s *scratch) {
			s.write("dotfiles/settings", "{}\n")
			s.link(geminiSettings, "dotfiles/settings")
			s.expect(0, "install", "--gemini")
			s.has("dotfiles/settings", "gsd-planner")
			s.expect(0, "uninstall")
			s.is(geminiSettings, "{}\n")
		},
		"what the host would reject": func(s *scratch) {
			s.write(geminiSettings, `{"a": 1,}`)
			s.says(1, "install --gemini", "trailing comma")
			s.write(codexHooks, "// mine\n{}")
			s.says(1, "live on --codex", "a comment")
		},
		"a rival hook": func(s *scratch) {
			s.addCodexGroup(strings.Replace(usersGroup, "Bash", ".*agent", 1))
			s.says(2, "live on --codex", "echo mine")
			count(s, codexHooks, "hook codex", 0)
			s.says(0, "live on --codex --force", "echo mine")
		},
		"trust in another hash": func(s *scratch) {
			s.expect(0, "live", "on", "--codex")
			s.write("home/.codex/config.toml",
				fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = 'sha256:0'\n", s.path(codexHooks)+":pre_tool_use:0:0"))
			s.says(0, "live status", "until you trust it")
		},
		"a later hook's place": func(s *scratch) {
			s.expect(0, "live", "on", "--codex")
			s.addCodexGroup(usersGroup)
			s.write("home/.codex/config.toml",
				fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = 'sha256:0'\n", s.path(codexHooks)+":pre_tool_use:1:0"))
			s.expect(0, "live", "off")
			if matcher := gjson.Get(s.read(codexHooks), "hooks.PreToolUse.1.matcher").Str; matcher != "Bash" {
				s.t.Errorf("the user's hook has moved: %s", s.read(codexHooks))
			}
		},
		"a damaged cache": func(s *scratch) {
			s.write("repo/a.md", agentTemplate("a", ""))
			s.write("repo/b.md", agentTemplate("b", ""))
			s.commit("repo")
			s.expect(0, "install", "--templates", s.url("repo"))
			s.damageCache("a.md")
			s.expect(0, "install")
			s.has(claudeAgents+"a.md", "The prompt of a.")
		},
	})
}

func (s *scratch) damageCache(file string) {
	for name := range s.homeTree() {
		if strings.Contains(name, ".cache") && filepath.Base(name) == file {
			s.remove(name)
		}
	}
}

// A usersHome is one in which a user works beside us. mine is where their agent lies, and authors what they wrote.
type usersHome struct {
	*scratch
	mine, authors string
	// settings and hooks are the user's own edits of those files.
	settings, hooks []string
}

func (h *usersHome) actions(drawn *rapid.T) map[string]func() {
	run := func(line string) func() { return func() { h.call(strings.Fields(line)...) } }
	return map[string]func(){
		"install": run(
			"install --host claude,gemini --templates " + h.url("repo"),
		),
		"sync": run("effort-sync --include mine"),
		"low": run(
			"set mine low",
		),
		"inherit": run("set mine inherit"),
		"unset":   run("config unset effort.agent_overrides.mine"),
		"all":     run("config set effort.default medium"),
		"on":      run("live on --codex"),
		"off":     run("live off"),
		"rename": func() {
			h.move(h.mine, h.mine+".md")
			h.mine += ".md"
		},
		"replace": func() {
			line := rapid.SampledFrom([]string{"effort: 'max' # why\n", "", "x: 1\neffort:\n"}).Draw(drawn, "line")
			if line == "" && !strings.Contains(h.read(h.mine), "effort") {
				return // that cannot be told from an edit of the prompt, after which the author's line should come back
			}
			h.authors = agentTemplate("mine", line) + fmt.Sprintln(len(h.authors))
			h.write(h.mine, h.authors)
		},
		"switch branches": func() {
			h.move(h.mine, "away")
			h.call("effort-sync")
			h.move("away", h.mine)
		},
		"lose manifests": func() {
			for _, host := range []string{"claude", "codex", "gemini"} {
				h.remove("home/." + host + "/gsd-install.lock.json")
			}
		},
		"damage the cache": func() { h.damageCache("a.md") },
		"edit settings": func() {
			h.settings = append(h.settings, fmt.Sprintf(`"mine%d": 1, /* why */`, len(h.settings)))
			h.replace(geminiSettings, "{", "{"+h.settings[len(h.settings)-1])
		},
		"add a hook": func() {
			h.hooks = append(h.hooks, strings.Replace(usersGroup, "mine", fmt.Sprint("mine", len(h.hooks)), 1))
			h.addCodexGroup(h.hooks[len(h.hooks)-1])
		},
		"edit our hook": func() { h.replace(codexHooks, `"timeout":5`, `"timeout":9`) },
	}
}

func TestUninstallGivesBackEveryByteThatWasTheUsers(t *testing.T) {
	t.Parallel()
	testkit.NeedGit(t)
	const settings, hooks = `"ui": {}}`, `{"hooks": {"PreToolUse": []}}`
	checkSome(t, 3, func(drawn *rapid.T) {
		h := &usersHome{
			scratch: newScratch(t),
			mine:    claudeAgents + "mine.md",
			authors: agentTemplate("mine", "effort: \"high\"\n"),
		}
		h.write("repo/a.md", agentTemplate("a", ""))
		h.commit("repo")
		h.write(h.mine, h.authors)
		h.write(codexHooks, hooks)
		if rapid.Bool().Draw(drawn, "linked") && runtime.GOOS != "windows" {
			h.write("dotfiles", "")
			h.link(geminiSettings, "dotfiles")
		}
		h.write(geminiSettings, "{"+settings)
		actions := h.actions(drawn)
		steps := rapid.SliceOfN(rapid.SampledFrom(slices.Sorted(maps.Keys(actions))), 14, 14).Draw(drawn, "steps")
		for _, step := range steps {
			actions[step]()
		}
		h.expect(0, "uninstall")
		slices.Reverse(h.settings)
		bare := func(content string) string { return strings.Join(strings.Fields(content), "") }
		want := []string{
			h.authors,
			"{" + strings.Join(h.settings, "") + settings,
			bare(strings.Replace(hooks, "[", "["+strings.Join(h.hooks, ","), 1)),
		}
		if diff := cmp.Diff(want, []string{h.read(h.mine), h.read(geminiSettings), bare(h.read(codexHooks))}); diff != "" {
			drawn.Fatalf("after %q:\n%s", steps, diff)
		}
	})
}
