package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gsd-install/hosts"
	"gsd-install/resolver"
	"gsd-install/resolver/governance"
)

func keyTable() string {
	table := "| Key | Values | Default | What it does | Drives |\n|---|---|---|---|---|\n"
	short := map[resolver.Control]string{
		resolver.DrivesEffort:   "effort",
		resolver.DrivesFastMode: "fast mode",
		resolver.DrivesPin:      "model",
		resolver.DrivesPrompt:   "prompt",
		resolver.DrivesAnswers:  "answers",
	}
	for _, key := range resolver.Keys(hosts.IDs()) {
		table += fmt.Sprintf("| `%s` | %s | %s | %s | %s |\n",
			key.Path, key.Values, key.Default, key.About, short[key.Drives])
	}
	table += "\n| Drives | Field |\n|---|---|\n"
	for control := range resolver.DrivesAnswers + 1 {
		table += fmt.Sprintf("| %s | %s |\n", short[control], driven(control))
	}
	return table + "\n- `" + strings.ReplaceAll(strings.Join(placeholderLines(), "\n- `"), ">", ">`") + "\n"
}

func TestTheManualsKeyTableIsTheDefinition(t *testing.T) {
	const path, opening, closing = "../../../../docs/config.md", "<!-- keys -->\n", "<!-- /keys -->"
	head, rest, _ := strings.Cut(string(must(os.ReadFile(path))), opening)
	table, tail, _ := strings.Cut(rest, closing)
	if *update {
		table = keyTable()
		must(0, os.WriteFile(path, []byte(head+opening+table+closing+tail), 0o644))
	}
	if diff := cmp.Diff(keyTable(), table); diff != "" {
		t.Errorf("run `go test ./cmd/gsd-install/internal/cli -update` and read the result:\n%s", diff)
	}
}

func TestTheManualHasEveryCommandAndFlag(t *testing.T) {
	manual := ""
	for _, page := range must(filepath.Glob(checkout + "docs/*.md")) {
		manual += string(must(os.ReadFile(page)))
	}
	var check func(*cobra.Command)
	check = func(parent *cobra.Command) {
		for _, cmd := range parent.Commands() {
			if name := strings.TrimPrefix(cmd.CommandPath(), "gsd-install "); !cmd.Hidden && !strings.Contains(manual, name) {
				t.Errorf("the manual lacks %s", name)
			}
			cmd.Flags().VisitAll(func(flag *pflag.Flag) {
				if !flag.Hidden && !strings.Contains(manual, "--"+flag.Name) {
					t.Errorf("the manual lacks %s --%s", cmd.Name(), flag.Name)
				}
			})
			if !cmd.Hidden {
				check(cmd)
			}
		}
	}
	check((&app{printer: newPrinter(world{})}).rootCommand(nil))
}

// jsonExamples gives the JSON blocks of a page, in order.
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
		"README.md": 1, "docs/config.md": 2, "docs/hosts.md": 1, "docs/queries.md": 1, "docs/governance.md": 1,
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
	if diff := cmp.Diff(want, got); diff != "" {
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
