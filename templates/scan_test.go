package templates

import (
	"fmt"
	"math"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

func agent(name string) string { return file("name: " + name + "\ndescription: d") }

func load(files map[string]string, options Options) (Set, error) {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return loadSources([]Source{{Name: "src", FS: fsys}}, options)
}

func paths(set Set) []string {
	var found []string
	for _, template := range set.Templates {
		found = append(found, template.Path)
	}
	return found
}

func TestLoad(t *testing.T) {
	for name, c := range map[string]struct {
		files         map[string]string
		options       Options
		want          []string
		skipped, fail string
	}{
		"walks folders, and lists what is no agent": {
			files: map[string]string{
				"x/y/b.md":  agent("b"),
				"A.MD":      agent("a"),
				"README.md": "# caf\xe9",
				"c.txt":     agent("c"),
				".git/d.md": agent("d"),
				"._a.md":    "\x00",
			},
			want: []string{"src/A.MD", "src/x/y/b.md"}, skipped: "[src/README.md: no frontmatter]",
		},
		"a source with no agent": {files: map[string]string{"README.md": "hello"}, fail: "src: holds no agent"},
		"one file name": {
			files: map[string]string{"1.md": agent("A B"), "2.md": agent("a-b")},
			fail:  `src/2.md: the agent "a-b" would share the file name "a-b" with "A B" in src/1.md`,
		},
		"the file named after the agent wins": {
			files: map[string]string{"x.compact.md": agent("x"), "x.md": agent("x")},
			want:  []string{"src/x.md"}, skipped: "[src/x.compact.md: another template has the same agent name]",
		},
		"two files named after the agent": {
			files: map[string]string{"a/x.md": agent("x"), "b/x.md": agent("x")}, fail: "src/b/x.md: the agent",
		},
		"the first by path wins when skipping": {
			files: map[string]string{"b/x.md": agent("x"), "a/x.md": agent("x")}, options: Options{SkipInvalid: true},
			want: []string{"src/a/x.md"}, skipped: "[src/b/x.md: another template has the same agent name]",
		},
		"every problem is listed": {
			files: map[string]string{"a.md": agent("p:a"), "b.md": "---\n", "c.md": agent("c")},
			fail:  "Claude Code rejects; use - instead\nsrc/b.md:1: the header is never closed",
		},
		"skipping everything is no install": {
			files: map[string]string{"a.md": "---\n"}, options: Options{SkipInvalid: true}, fail: "src: holds no agent",
		},
		"exclusions": {
			files: map[string]string{
				"a.md":          agent("UI Designer"),
				"old/deep/b.md": "---\n",
				"c.md":          agent("c"),
				"x/d.md":        agent("d"),
				"e.md":          agent("e"),
			},
			options: Options{Exclude: []string{"ui-*", "old", "**/d.md", "src/e.md"}}, want: []string{"src/c.md"},
		},
		"a bad glob": {
			files: map[string]string{"a.md": agent("a")}, options: Options{Exclude: []string{"["}}, fail: "not a valid glob",
		},
		"a large file": {
			files: map[string]string{"a.md": agent("a") + strings.Repeat("x", 4<<20)},
			fail:  "src/a.md: is larger than the limit of 4 MiB",
		},
	} {
		t.Run(name, func(t *testing.T) {
			set, err := load(c.files, c.options)
			if c.fail != "" {
				if err == nil || !strings.Contains(err.Error(), c.fail) {
					t.Fatalf("error = %v, want %q", err, c.fail)
				}
				return
			}
			skipped := fmt.Sprint(set.Skipped)
			if err != nil || !cmp.Equal(paths(set), c.want) || c.skipped != "" && skipped != c.skipped || len(set.Warnings) > 0 {
				t.Errorf("got %v, skipped %s, warnings %v, error %v", paths(set), skipped, set.Warnings, err)
			}
		})
	}
}

func TestAnExclusionThatMatchesNothingWarns(t *testing.T) {
	set, err := load(map[string]string{"a.md": agent("a")}, Options{Exclude: []string{"b"}})
	if want := `[--exclude "b" matches no agent name or template path]`; err != nil || fmt.Sprint(set.Warnings) != want {
		t.Errorf("warnings %v, error %v", set.Warnings, err)
	}
}

func TestBuiltinAgentsAreCleanAndLimited(t *testing.T) {
	set, err := loadSources([]Source{Builtin()}, Options{})
	if err != nil || len(set.Templates) != 9 || len(set.Warnings)+len(set.Skipped) > 0 {
		t.Fatalf("%d agents, warnings %v, error %v", len(set.Templates), set.Warnings, err)
	}
	for _, template := range set.Templates {
		writes := template.Name == "gsd-executor" || template.Name == "gsd-debugger"
		if !template.Tools.Listed || template.Tools.Grants("Edit") != writes {
			t.Errorf("%s has the tools %+v", template.Name, template.Tools)
		}
	}
}

func TestRefusingTooManyTemplatesTakesLittleMemory(t *testing.T) {
	files, empty := fstest.MapFS{}, &fstest.MapFile{}
	for i := range maxTemplates + 1 {
		files[strconv.Itoa(i)+".md"] = empty
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := loadSources([]Source{{Name: "t", FS: files}}, Options{})
	runtime.ReadMemStats(&after)
	if err == nil || !strings.Contains(err.Error(), "more than the limit of 100,000 templates") {
		t.Errorf("got the error %v", err)
	}
	if perFile := (after.TotalAlloc - before.TotalAlloc) / maxTemplates; perFile > 1024 {
		t.Errorf("allocated %d bytes a file, want at most 1024", perFile)
	}
}

func loadSources(sources []Source, options Options) (Set, error) {
	noDigest := func(Template) struct{} { return struct{}{} }
	set, _, err := Scan(sources, options, PromptBudget{Bytes: math.MaxInt64}, noDigest)
	return set, err
}

func TestAMarketplacesCommandsAreNoAgents(t *testing.T) {
	set, err := load(
		map[string]string{".claude-plugin/x.json": "{}", "kit/commands/c.md": agent("c"), "a.md": agent("a")},
		Options{},
	)
	if got := paths(set); err != nil || len(got) != 1 || got[0] != "src/a.md" {
		t.Errorf("got %q, %v; want only src/a.md", got, err)
	}
}
