package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// upstream makes owner/agents, which git finds in the place of GitHub's.
func (s *scratch) upstream() {
	for _, name := range []string{"python-pro", "sql-pro", "sql-tuner", "writer"} {
		s.write("hub/owner/agents/all/"+name+".md", agentTemplate(name, "disallowedTools: Bash\n"))
	}
	s.commit("hub/owner/agents")
	s.write(
		"home/.gitconfig",
		fmt.Sprintf("[url %q]\ninsteadOf = https://github.com/\ninsteadOf = me@example.com:\n", s.url("hub")+"/"),
	)
}

func (s *scratch) installed(want string) {
	s.t.Helper()
	got := gjson.Get(s.expect(0, "sources", "--json").stdout, "sources.#.agents|@ugly").Raw
	if got = strings.ReplaceAll(got, `"`, ""); got != want {
		s.t.Fatalf("the sources give %s, want %s", got, want)
	}
}

func TestAddAndRemove(t *testing.T) {
	t.Parallel()
	withUpstream := func(then func(*scratch)) func(*scratch) {
		return func(s *scratch) {
			s.upstream()
			s.template("mine", "")
			s.expect(0, "add", "owner/agents", "python-pro", "sql-*")
			then(s)
		}
	}
	rows(t, map[string]func(*scratch){
		"each source has its own selection": withUpstream(func(s *scratch) {
			s.expect(0, "add", "t")
			s.expect(0, "add", "https://github.com/owner/agents.git", "writer", "--gemini")
			s.expect(0, "remove", "sql-pro")
			s.expect(0, "install")
			s.installed("[[python-pro,sql-tuner,writer],[mine]]")
			s.has("home/.gemini/agents/mine.md", "The prompt")
			s.expect(0, "add", "owner/agents", "sql-pro")
			s.expect(0, "remove", "owner/agents")
			s.installed("[[mine]]")
		}),
		"nothing else is changed": withUpstream(func(s *scratch) {
			s.write(homeConfig, `{"effort": {"default": "low"}}`)
			s.expect(0, "add", "t")
			s.expect(0, "remove", "sql-pro")
			s.has(claudeAgents+"python-pro.md", "effort: high")
		}),
		"a failed add changes nothing": withUpstream(func(s *scratch) {
			s.template("python-pro", "")
			s.keepsHome(func() {
				s.says(1, "add t", "agents/all/python-pro.md gives the agent")
				s.says(1, "add owner/agents writr", `did you mean "writer"`)
				s.says(1, "add owner/absent", "cannot be fetched")
				s.says(1, "remove sql-pr", `did you mean "sql-pro"`)
				s.says(0, "add owner/agents --list", "writer")
			})
		}),
		"an update is readable, and keeps what was chosen": withUpstream(func(s *scratch) {
			s.replace("hub/owner/agents/all/python-pro.md", "The prompt", "A newer prompt")
			s.remove("hub/owner/agents/all/sql-pro.md")
			s.write("hub/owner/agents/sql-new.md", agentTemplate("sql-new", ""))
			s.commit("hub/owner/agents")
			r := s.expect(0, "install", "--update", "--diff", "--claude")
			if strings.Count(r.stdout, "+A newer") != 1 ||
				!strings.Contains(r.stdout, "came: sql-new\n  went: sql-pro\n  changed: python-pro") {
				s.t.Error(r.stdout)
			}
			s.has("home/.codex/agents/python-pro.toml", "A newer")
			s.says(0, "check", "stays installed")
			s.says(0, "remove sql-pro", "1 deleted")
			s.says(0, "install --templates t", "`gsd-install undo` takes this back")
		}),
		"an older release's flags": func(s *scratch) {
			s.upstream()
			s.template("mine", "")
			s.says(0, "install --templates owner/agents --templates t --only writer", "gives no agent")
			s.expect(0, "add", "t", "mine")
			s.expect(0, "check")
			s.installed("[[writer],[mine]]")
		},
	})
}

func TestEveryAddressAndEveryGitGivesTheAgents(t *testing.T) {
	t.Parallel()
	adds := func(source string, env ...string) func(*scratch) {
		return func(s *scratch) {
			s.upstream()
			s.write("hub/owner/agents/large", "x")

			must(0, os.Symlink("../real.txt", s.path("hub/owner/agents/all/linked.md")))
			s.write("hub/owner/agents/real.txt", agentTemplate("linked", ""))
			s.git("hub/owner/agents", "checkout", "--quiet", "-b", "v1")
			s.commit("hub/owner/agents")
			s.env = append(s.env, env...)
			s.expect(0, "add", source, "linked", "writer")
			for name := range s.homeTree() {
				if filepath.Base(name) == "large" && strings.HasSuffix(source, "all") {
					s.t.Errorf("%s is cached", name)
				}
			}
		}
	}
	rows(t, map[string]func(*scratch){
		"a folder": adds("owner/agents/all"),
		"a page":   adds("https://github.com/owner/agents/tree/v1/all"),
		"any user": adds(
			"me@example.com:owner/agents",
		),
		"another default hash": adds("owner/agents", "GIT_DEFAULT_HASH=sha256"),
		"a hook's variables": adds(
			"owner/agents",
			"GIT_QUARANTINE_PATH=/nowhere",
			"GIT_ALTERNATE_OBJECT_DIRECTORIES=/nowhere",
		),
		"no links": adds(
			"owner/agents",
			"GIT_CONFIG_COUNT=1",
			"GIT_CONFIG_KEY_0=core.symlinks",
			"GIT_CONFIG_VALUE_0=false",
		),
		"SHA-256": func(s *scratch) {
			s.write("repo/a.md", agentTemplate("a", ""))
			s.git("repo", "init", "--quiet", "--object-format=sha256")
			s.commit("repo")
			s.expect(0, "add", s.url("repo"))
			s.remove("home/.cache")
			s.expect(0, "check")
		},
	})
}

func TestCheckCoversSourcesAndExtensionsInAFreshClone(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.upstream()
	s.remove("work/.git")
	s.write("work/.planning/config.json", "{}")
	s.write("work/base/b.md", agentTemplate("b", ""))
	s.write("work/t/python.md", "---\nextends: python-pro\ntools: Read, Bash\n---\nOur words.\n")
	s.write("work/t/c.md", "---\nextends: b\nname: c\n---\n")
	for _, line := range []string{"add owner/agents python-pro --local", "add base", "add t"} {
		s.expect(0, strings.Fields(line)...)
	}
	s.has(
		"work/.claude/agents/python-pro.md",
		"disallowedTools: Bash\ntools: Read, Bash\n---\nThe prompt of python-pro.\n\nOur words.\n",
	)
	s.commit("work")
	s.git(".", "clone", "--quiet", "work", "teammate")
	s.remove("home/.cache")
	s.expect(0, "check", "--cwd", s.path("teammate"))
	for _, file := range []string{"work/base/b.md", "work/t/python.md", "work/t/new.md"} {
		s.write(file, cmp.Or(s.read(file), agentTemplate("new", ""))+"More.\n")
		s.expect(2, "check")
		s.expect(0, "install")
	}
	s.has("work/.claude/agents/c.md", "More.")
	s.expect(0, "remove", "python-pro")
	s.expect(0, "install")
	s.is("work/.claude/agents/python-pro.md", "")
}
