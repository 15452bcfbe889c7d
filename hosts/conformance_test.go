package hosts_test

import (
	"io"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/spf13/afero"
	"gopkg.in/yaml.v3"

	"gsd-install/generator"
	"gsd-install/generator/decide"
	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/internal/testkit"
	"gsd-install/resolver"
	"gsd-install/templates"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestEveryHostConforms(t *testing.T) {
	pinned := func(level string) *resolver.Config {
		const pin = `{"opus": "anthropic/claude-opus-4-8", "sonnet": "anthropic/claude-opus-4-8", "haiku": "openai/gpt-5.5"}`
		return configOf(
			t,
			`{"effort": {"default": "`+level+`"}, "model_profile_overrides": {"opencode": `+pin+`, "kilo": `+pin+`}}`,
		)
	}
	for _, h := range append(hosts.All(), madeUp()) {
		t.Run(string(h.ID), func(t *testing.T) {
			disk := store.Disk{Fs: afero.NewMemMapFs()}
			none := func(string) string { return "" }
			targets := []inventory.Target{{Host: h, Dir: h.GlobalDir("/home", none)}}
			must(must(generator.Install(disk, pinned("high"), targets, generator.Selection{}, false)).Apply())
			must(must(generator.Sync(disk, pinned("low"), targets, generator.SyncOptions{})).Apply())
			if must(must(generator.Install(disk, pinned("low"), targets, generator.Selection{}, false)).Plan()).HasDrift() {
				t.Error("a sync differs from an install")
			}
			carries := h.Carrier.Channel != host.NoChannel
			snapshot := inventory.NewSnapshot(disk, h, host.Surroundings{
				Open:         func(string) (io.ReadSeekCloser, error) { return nil, fs.ErrNotExist },
				GlobalDir:    targets[0].Dir,
				Getenv:       none,
				ReadFile:     func(path string) []byte { return store.ReadOrNil(disk, path) },
				ReadDirNames: func(string) []string { return nil },
			}).With(targets[0])
			installed := slices.DeleteFunc(snapshot.All(), func(agent inventory.HostAgent) bool { return !agent.IsManaged() })
			if len(installed) != 9 {
				t.Errorf("the host has %d of the 9 built-in templates", len(installed))
			}
			for _, agent := range installed {
				effort := snapshot.Decider(pinned("low")).Decide(agent.Facts(), decide.Spawn{}).Effort
				if (effort.Sent == resolver.Low) != carries || (effort.Wanted.Loss == "") != carries {
					t.Errorf("%s would run at %q, and we say %+v", agent.Name, effort.Sent, effort.Wanted)
				}
			}
			must(generator.Uninstall(disk, targets, false).Apply())
			if left := must(afero.ReadDir(disk.Fs, targets[0].Dir)); len(left) > 0 {
				t.Errorf("uninstall left %s", left[0].Name())
			}
		})
	}
}

// A header has the keys that limit a rendered agent's tools, on any host.
type header struct {
	Tools           *[]string
	DisallowedTools []string `yaml:"disallowedTools"`
	Permission      map[string]string
}

func (h header) lists(names ...string) bool {
	return h.Tools == nil || slices.ContainsFunc(*h.Tools, func(tool string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, tool) })
	})
}

// grants reports whether the host would let an agent with this header use the tool.
func (h header) grants(id resolver.Runtime, tool templates.Tool) bool {
	switch id {
	case "copilot":
		return h.lists(slices.Concat(tool.Claude, tool.Copilot)...)
	case "gemini":
		return len(tool.Gemini) > 0 && h.lists(tool.Gemini...)
	case "kilo":
		return slices.ContainsFunc(
			slices.Concat(tool.OpenCode[:1], tool.Kilo),
			func(key string) bool { return h.Permission[key] != "deny" },
		)
	case "opencode":
		return h.Permission[tool.OpenCode[0]] != "deny"
	}
	isNamed := func(entry string) bool { return slices.Contains(tool.Claude, strings.Split(entry, "(")[0]) }
	isAllowed := h.Tools == nil || slices.Contains(*h.Tools, "*") || slices.ContainsFunc(*h.Tools, isNamed)
	return isAllowed && !slices.ContainsFunc(h.DisallowedTools, isNamed)
}

func TestNoHostGrantsACapabilityThatClaudeCodeWouldNot(t *testing.T) {
	table := templates.ToolTable()
	words := strings.Fields("NotebookEdit MultiEdit notebookedit mcp__db__query mcp__db Bash(git:*) powershell Unknown")
	for _, tool := range table {
		words = slices.Concat(words, tool.Claude, tool.Claude, tool.Claude, tool.OpenCode, tool.Copilot, tool.Gemini)
	}
	random := rand.New(rand.NewPCG(4, 43))
	for range 1000 {
		text := randomToolHeader(random, words)
		source := templates.Source{Name: "t", FS: fstest.MapFS{"a.md": {Data: []byte(text + "---\nx")}}}
		template := must(testkit.LoadTemplates([]templates.Source{source}, templates.Options{})).Templates[0]
		claudeCan := map[templates.Capability]bool{}
		for _, h := range hosts.All() {
			content, notes := h.Render(template, host.Setup{})
			if slices.ContainsFunc(notes, func(note string) bool { return strings.Contains(note, "has none per agent") }) {
				continue
			}
			var parsed header
			if h.Suffix != ".toml" {
				must(0, yaml.Unmarshal([]byte(strings.Split(content.String(), "---\n")[1]), &parsed))
			}
			for _, tool := range table {
				if h.ID == resolver.Claude {
					claudeCan[tool.Can] = claudeCan[tool.Can] || parsed.grants(h.ID, tool)
				} else if parsed.grants(h.ID, tool) && !claudeCan[tool.Can] {
					t.Fatalf("%s can %s, from:\n%s\nas:\n%s", h.ID, tool.Can, text, content)
				}
			}
		}
	}
}

func randomToolHeader(random *rand.Rand, words []string) string {
	text := "---\nname: a\ndescription: d\n"
	for _, key := range []string{"tools", "disallowedTools"} {
		var names []string
		for range random.IntN(5) {
			names = append(names, words[random.IntN(len(words))])
		}
		if random.IntN(3) > 0 {
			text += templates.HeaderList(key, names)
		}
	}
	return text
}

// madeUp returns a host that has nothing optional.
func madeUp() *host.Host {
	return host.Define(host.Host{
		ID:       "made-up",
		Title:    "Made Up",
		LocalDir: ".made-up",
		Suffix:   ".md",
		Home:     host.HomeFolder{Path: ".made-up"},
		Format:   host.Markdown{},
	})
}
