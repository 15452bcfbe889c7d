package cli

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gsd-install/generator/store"
	"gsd-install/internal/testkit"
)

// The rule of this file: nothing private is copied to where git would take it.

const secret = "sk-planted-secret"

// stagesNoSecret fails if `git add -A` in the project stages the secret.
func (s *scratch) stagesNoSecret() {
	s.t.Helper()
	s.git("work", "add", "--all")
	if staged := s.git("work", "diff", "--cached"); strings.Contains(staged, secret) {
		s.t.Fatalf("git would commit the secret:\n%.3000s", staged)
	}
	s.git("work", "reset", "--quiet")
}

// withSecrets makes the project a repository, and plants the secret in files that git ignores, and in the home folder.
func (s *scratch) withSecrets() {
	s.remove("work/.git")
	s.write("work/.gitignore", "/.gemini/settings.json\nprivate/\n**/agents/mine.md\n**/agents/gsd-planner.md\n")
	s.write("work/.gemini/settings.json", `{"apiKey": "`+secret+`"}`)
	s.write("work/.gemini/agents/scout.md", agentTemplate("scout", "model: gemini-3-pro-preview\n"))
	s.write("work/.claude/agents/mine.md", agentTemplate("mine", "effort: high # "+secret+"\n"))
	s.write("work/.claude/agents/gsd-planner.md", agentTemplate("gsd-planner", "")+secret)
	s.write("work/private/notes.md", agentTemplate("notes", "")+secret)
	s.write("home/prompts/diary.md", agentTemplate("diary", "")+secret)
	s.template("theirs", "")
	s.commit("work")
}

// cloneNames commits a manifest with this source, as a clone would have it.
func (s *scratch) cloneNames(source string) {
	s.write(
		"work/.codex/gsd-install.lock.json",
		fmt.Sprintf(`{"format": 3, "host": "codex", "sources": [{"source": %q}]}`, source),
	)
	s.commit("work")
}

func TestNothingPrivateIsCopiedToWhereGitTakesIt(t *testing.T) {
	t.Parallel()
	testkit.NeedGit(t)
	const backups = "work/.gemini/gsd-install-backups"
	refused := func(s *scratch) { s.says(1, "install", "--follow-links") }
	cases := map[string]func(*scratch){
		"a backup of ignored settings": func(s *scratch) {
			s.run("set scout low --local")
			s.has(backups+"/settings.json", secret)
		},
		"a backup that an earlier release made": func(s *scratch) {
			s.write(backups+"/settings.json.1", secret)
			s.run("config set effort.ceiling high --global")
		},
		"a clone that un-ignores the backups": func(s *scratch) {
			s.write(backups+"/.gitignore", "*\n!*")
			s.commit("work")
			s.run("set scout low --local")
		},
		"a clone that links the backups": func(s *scratch) {
			s.link(backups, "work/t")
			s.write("work/t/.gitignore", "!settings.json\n")
			s.commit("work")
			s.says(1, "set scout low --local", "remove the link")
		},
		"a comment beside an author's effort": func(s *scratch) {
			original := s.read("work/.claude/agents/mine.md")
			s.run("set mine inherit --local")
			s.stagesNoSecret()
			s.run("unset mine --local")
			s.is("work/.claude/agents/mine.md", original)
		},
		"a history in the project": func(s *scratch) { s.run("set scout low --local --home demo") },
		"a link to an agent in the home": func(s *scratch) {
			s.link("work/t/diary.md", "home/prompts/diary.md")
			s.cloneNames("t")
			refused(s)
			s.says(1, "install --templates t", "--follow-links")
			s.says(1, "install --templates t --claude --config-dir .claude", "--follow-links")
		},
		"a link to an ignored file": func(s *scratch) {
			s.link("work/t/notes.md", "work/private/notes.md")
			s.cloneNames("t")
			refused(s)
		},
		"a source that is a link": func(s *scratch) {
			s.link("work/linked", "home/prompts")
			s.cloneNames("linked")
			refused(s)
		},
		"a manifest that names the home":          func(s *scratch) { s.cloneNames("../home/prompts"); refused(s) },
		"a manifest that names a full path":       func(s *scratch) { s.cloneNames(s.path("home/prompts")); refused(s) },
		"a manifest that names an ignored folder": func(s *scratch) { s.cloneNames("private"); refused(s) },
		"a manifest that names a private repository": func(s *scratch) {
			s.commit("home/prompts")
			s.cloneNames(s.url("home/prompts"))
			refused(s)
		},
		"a pending manifest that names the home": func(s *scratch) {
			const manifest = "work/.codex/" + store.ManifestName
			s.run("install --local --codex --templates t")
			s.write("work/.codex/"+store.PendingName, strings.ReplaceAll(s.read(manifest), `"t"`, `"../home/prompts"`))
			s.remove(manifest)
			s.commit("work")
			s.says(1, "install --local --codex", "--follow-links")
		},
		"a link in a clone beside the project": func(s *scratch) {
			s.link("other/diary.md", "home/prompts/diary.md")
			s.commit("other")
			s.says(1, "add ../other --local", "--follow-links")
		},
		"a backup in a folder that may become a repository": func(s *scratch) {
			s.write("home/.gemini/settings.json", `{"apiKey": "`+secret+`"}`)
			s.handWritten("gemini", "other", "", "gemini-3-pro-preview")
			s.run("set other low")
			s.is("home/.gemini/gsd-install-backups/.gitignore", "*\n")
		},
		"a manifest that another host would copy": func(s *scratch) {
			s.cloneNames("../home/prompts")
			s.says(1, "install --copilot", "--follow-links")
		},
		"an ignored file in a folder that you name": func(s *scratch) {
			s.write("work/t/.gitignore", "notes.md\n")
			s.write("work/t/notes.md", s.read("work/private/notes.md"))
			s.says(1, "add t --local", "--follow-links")
			s.run("add t theirs --local")
		},
		"a link in an archive, after git init": func(s *scratch) {
			s.remove("work/.git")
			s.git("work", "init", "--quiet")
			s.link("work/t/diary.md", "home/prompts/diary.md")
			s.says(1, "add t --local", "--follow-links")
		},
		"status, before a command has hidden an earlier release's backup": func(s *scratch) {
			s.run("set scout low --local")
			s.remove(backups + "/.gitignore")
			s.says(2, "status --gemini", "git would take the backups")
			s.followAdvice()
		},
		"a backup in a repository of dotfiles": func(s *scratch) {
			s.link("home/.gemini", "work/.gemini")
			s.saysIn("home", 0, "set scout low", "backup")
			s.stagesNoSecret()
			s.remove(backups + "/.gitignore")
			s.saysIn("home", 2, "status", "git would take the backups")
			s.saysIn("tmp", 0, "set scout high", "high")
		},
		"a source that you have allowed once": func(s *scratch) {
			s.write("shared/a.md", agentTemplate("a", ""))
			s.cloneNames("../shared")
			s.run("install --follow-links", "install")
		},
		"a personal config that the clone un-ignores": func(s *scratch) {
			s.write("work/.planning/.gitignore", "!config.local.json\n")
			s.says(1, "set "+secret+" low --force --personal", "would be committed")
		},
	}
	for name, run := range cases {
		cases[name] = func(s *scratch) {
			s.withSecrets()
			run(s)
			s.stagesNoSecret()
		}
	}
	rows(t, cases)
}

func TestAProjectWithoutGitCannotLeadIntoTheHome(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.cloned()
	s.link("work/.claude", "home/.claude")
	s.keepsHome(func() { s.says(1, "install --local --claude --templates t", "--follow-links") })
	s.run("install --local --claude --templates t --follow-links")
}

func TestNoCommandLetsGitStageASecret(t *testing.T) {
	t.Parallel()
	testkit.NeedGit(t)
	commands := append(writingCommands(), "install --local --force --claude", "set * low --local", "undo", "undo --force",
		"uninstall --local --force", "effort-sync --local --include *", "set * --model opus --local")
	checkSome(t, 3, func(drawn *rapid.T) {
		s := newScratch(t)
		s.withSecrets()
		if source := rapid.SampledFrom(
			[]string{"", "", "t", "private", "../home/prompts"},
		).Draw(
			drawn,
			"source",
		); source != "" {
			s.cloneNames(source)
		}
		for _, line := range rapid.SliceOfN(rapid.SampledFrom(commands), 5, 5).Draw(drawn, "commands") {
			s.call(strings.Fields(line)...)
			s.stagesNoSecret()
		}
	})
}

func TestAnArchiveInAnotherRepositoryCannotLeadIntoTheHome(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.cloned()
	s.commit("work")
	s.write("work/zip/.planning/config.json", "{}")
	s.link("work/zip/.claude", "home/.claude")
	s.keepsHome(func() { s.saysIn("work/zip", 1, "install --local --claude --force", "--follow-links") })
}
