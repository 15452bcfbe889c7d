package tune

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

const goodTasks = "setup: make\ntasks:\n  - name: a\n    prompt: |\n      Two\n      lines\n" +
	"    check: true\n    ref: 0123456\n"

func TestATasksFileAsPeopleSaveIt(t *testing.T) {
	want := Task{Name: "a", Prompt: "Two\nlines", Check: "true", Ref: "0123456", Line: 3}
	for _, file := range []string{
		goodTasks, "\ufeff" + strings.ReplaceAll(goodTasks, "\n", "\r\n"), strings.ReplaceAll(goodTasks, "check:", "Check :"),
	} {
		if suite, err := Parse(
			"f",
			[]byte(file),
		); err != nil || suite.Setup != "make" ||
			!reflect.DeepEqual(suite.Tasks[0], want) {
			t.Errorf("%q gave %+v, %v", file, suite, err)
		}
	}
}

func TestAnErrorNamesItsLine(t *testing.T) {
	for file, want := range map[string]string{
		"":                              "f:1: is empty",
		"tasks: []":                     "f:1: tasks must be a list",
		goodTasks + "  - name: b":       "f:9: this task has no prompt",
		goodTasks + "    ref: x":        "f:9: ref is given twice",
		goodTasks + "    a: b: c":       "f:9: is not valid YAML",
		goodTasks + "---\n" + goodTasks: "f:9: a second YAML document",
		"tasks:\n  - name: a\n    prompt: Fix issue #12\n    check: c": "f:3: YAML cuts prompt at the #",
		goodTasks + "  - {name: a, prompt: p, check: c}":               "f:9: the task on line 3",
		strings.Replace(goodTasks, "true", "[ -f x ]", 1):              "f:7: check must be text",
		strings.Replace(goodTasks, "true", "! grep -q x", 1):           "f:7: YAML takes the !",
	} {
		if _, err := Parse("f", []byte(file)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gave %v", file, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(goodTasks))
	f.Fuzz(func(t *testing.T, file []byte) {
		suite, err := Parse("f", file)
		isLacking := func(task Task) bool { return task.Name == "" || task.Prompt == "" || task.Check == "" }
		if err == nil && (len(suite.Tasks) == 0 || slices.ContainsFunc(suite.Tasks, isLacking)) {
			t.Errorf("%+v", suite)
		}
	})
}
