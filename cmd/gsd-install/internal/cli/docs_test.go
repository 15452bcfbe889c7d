package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"gsd-install/hosts"
	"gsd-install/resolver"
	"gsd-install/resolver/governance"
)

func keyTable() string {
	table := "| Key | Values | What it does |\n|---|---|---|\n"
	shorten := strings.NewReplacer(strings.Join(resolver.Strings(resolver.Efforts()), ", "), "a level, or inherit",
		": "+strings.Join(resolver.Strings(resolver.Levels()), ", "), "",
		strings.Join(resolver.Strings(resolver.Levels()), ", "), "a level")
	for _, key := range resolver.Keys(hosts.IDs()) {
		if strings.HasPrefix(key.Path, "effort.") && !strings.HasPrefix(key.Path, "effort.governance.") {
			table += fmt.Sprintf("| `%s` | %s | %s |\n", key.Path, shorten.Replace(key.Values), key.About)
		}
	}
	return table
}

func TestTheManualsKeyTableIsTheDefinition(t *testing.T) {
	const path, opening, closing = "../../../../docs/config.md", "<!-- keys -->\n", "<!-- /keys -->"
	head, rest, _ := strings.Cut(string(must(os.ReadFile(path))), opening)
	table, tail, _ := strings.Cut(rest, closing)
	if *update {
		table = keyTable()
		must(0, os.WriteFile(path, []byte(head+opening+table+closing+tail), 0o644))
	}
	if diff := gocmp.Diff(keyTable(), table); diff != "" {
		t.Errorf("run `go test ./cmd/gsd-install/internal/cli -update` and read the result:\n%s", diff)
	}
}

// manual returns each page by its path in the checkout.
func manual() map[string]string {
	pages := map[string]string{}
	for _, page := range append(must(filepath.Glob(checkout+"docs/*.md")), checkout+"README.md") {
		name := filepath.ToSlash(must(filepath.Rel(checkout, page)))
		pages[name] = strings.ReplaceAll(string(must(os.ReadFile(page))), "\r\n", "\n")
	}
	return pages
}

func TestTheManualNamesEveryCommandAndStaysShort(t *testing.T) {
	const mostWords = 18_500
	pages := manual()
	delete(pages, "README.md")
	whole := strings.Join(slices.Collect(maps.Values(pages)), "\n")
	for _, command := range everyCommand(newRoot()) {
		if !strings.Contains(whole, strings.TrimPrefix(command, "query ")) {
			t.Errorf("the manual lacks %s", command)
		}
	}
	if words := len(strings.Fields(whole)); words > mostWords {
		t.Errorf("the manual has %d words", words)
	}
}

func TestEveryPageIsInTheReadmeAndEveryLinkLeadsSomewhere(t *testing.T) {
	pages := manual()
	for name, page := range pages {
		if name != "README.md" && !strings.Contains(pages["README.md"], "("+name+")") {
			t.Errorf("the README does not lead to %s", name)
		}
		for _, link := range regexp.MustCompile(`\]\(([^)#]*)#?([^)]*)\)`).FindAllStringSubmatch(page, -1) {
			target := strings.ToLower(pages[path.Join(path.Dir(name), cmp.Or(link[1], path.Base(name)))])
			headings := strings.NewReplacer("# ", "#", " ", "-", "?", "").Replace(target)
			if target == "" || link[2] != "" && !strings.Contains(headings, "#"+link[2]+"\n") {
				t.Errorf("%s: the link %s leads nowhere", name, link[0])
			}
		}
	}
}

func TestTheManualsCommandLinesParse(t *testing.T) {
	for name, page := range manual() {
		for _, line := range regexp.MustCompile(`(?m)^(?:\$ )?gsd-install ([a-z].*)`).FindAllStringSubmatch(page, -1) {
			words, _, _ := strings.Cut(line[1], " | ")
			if cmd, args, _ := newRoot().Find(strings.Fields(words)); cmd.HasParent() && cmd.ParseFlags(args) != nil {
				t.Errorf("%s: %s", name, line[0])
			}
		}
	}
}

// jsonExamples returns the JSON blocks of a page, in order.
func jsonExamples(page string) []string {
	var examples []string
	for _, rest := range strings.Split(string(must(os.ReadFile("../../../../"+page))), "```json\n")[1:] {
		example, _, _ := strings.Cut(rest, "```")
		examples = append(examples, example)
	}
	return examples
}

func TestTheManualsConfigsLoadWithoutAWarning(t *testing.T) {
	for page, count := range map[string]int{
		"docs/config.md": 2, "docs/hosts.md": 1, "docs/queries.md": 1, "docs/governance.md": 1,
	} {
		for _, config := range jsonExamples(page)[:count] {
			s := newScratch(t)
			s.write("home/.gsd/defaults.json", config)
			if r := s.expect(0, "resolve-execution", "gsd-planner"); r.stderr != "" {
				t.Errorf("%s: %s", page, r.stderr)
			}
		}
	}
}

func TestTheManualsSliceLeavesItsRecord(t *testing.T) {
	examples, s := jsonExamples("docs/governance.md"), newScratch(t)
	s.write("work/slice.json", examples[1])
	s.expect(0, "install")
	s.expect(0, "run", "gsd-executor", "Fix it", "--until", "passes-on 2", "--slice", "slice.json", "--record", "log")
	var want, got governance.Record
	must(0, json.Unmarshal([]byte(examples[2]), &want))
	must(0, json.Unmarshal(must(os.ReadFile(s.path("work/log"))), &got))
	got.Timestamp = want.Timestamp
	if diff := gocmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestEveryCommandHasAScript(t *testing.T) {
	scripts := ""
	for _, file := range must(filepath.Glob(checkout + "testdata/script/*.txtar")) {
		scripts += string(must(os.ReadFile(file)))
	}
	for _, item := range (&app{}).menu() {
		if !regexp.MustCompile(`(?m)^(exits \d|exec gsd-install) ` + item.name + `\b`).MatchString(scripts) {
			t.Errorf("no script runs %s", item.name)
		}
	}
}
