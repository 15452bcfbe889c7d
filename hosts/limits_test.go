package hosts_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/internal/testkit"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// basesWithoutAShell returns templates by file name. Each denies the shell in the way of its own format.
func basesWithoutAShell() map[string]string {
	return map[string]string{
		"claude.md": testkit.Agent(
			"a",
			"disallowedTools: Bash\n",
		),
		"pattern.md": testkit.Agent("a", "disallowedTools: Bash(rm *)\n"),
		"glob.md": testkit.Agent(
			"a",
			"disallowedTools: Ba*\n",
		),
		"a.agent.md": testkit.Agent("a", "tools: [read, search]\n"),
		"gemini.md":  testkit.Agent("a", "kind: local\ntools: [read_file]\n"),
		"star.md": testkit.Agent(
			"a",
			"permission: {\"ba*\": deny}\n",
		),
		"mark.md":  testkit.Agent("a", "permission: {\"b?sh\": ask}\n"),
		"tools.md": testkit.Agent("a", "tools: {\"*sh\": false}\n"),
		"a.toml":   "name = 'a'\ndescription = 'd'\nsandbox_mode = 'read-only'\ndeveloper_instructions = 'x'\n",
	}
}

func TestNoFormatAndNoExtensionGivesAShellThatItsBaseWithholds(t *testing.T) {
	shells := map[resolver.Runtime]func(string) bool{
		"copilot": func(file string) bool { return !strings.Contains(file, "tools:") || strings.Contains(file, "Bash") },
		"gemini": func(file string) bool {
			return !strings.Contains(file, "tools:") || strings.Contains(file, "run_shell")
		},
		"opencode": func(file string) bool {
			return !regexp.MustCompile(`(bash|ba\*"|sh"): (deny|ask|false)`).MatchString(file)
		},
	}
	shells["kilo"] = shells["opencode"]
	rapid.Check(t, func(t *rapid.T) {
		file := rapid.SampledFrom(slices.Sorted(maps.Keys(basesWithoutAShell()))).Draw(t, "base")
		tree := fstest.MapFS{file: {Data: []byte(basesWithoutAShell()[file])}}
		header := rapid.SampledFrom([]string{"", "effort: low\n", "tools: Read, Grep\n", "tools:\n", "tools: Bash(git *)\n"}).
			Draw(t, "header")
		if header != "" {
			tree["x.md"] = &fstest.MapFile{Data: []byte("---\nextends: a\n" + header + "---\n")}
		}
		agent := must(testkit.LoadTemplates([]templates.Source{{Name: "t", FS: tree}}, templates.Options{})).Templates[0]
		for id, hasShell := range shells {
			content, _ := hosts.ForRuntime(id).Render(agent, host.Setup{})
			if hasShell(content.String()) || agent.Tools.Grants("Bash") {
				t.Fatalf("%s has a shell:\n%s", id, content)
			}
		}
	})
}
