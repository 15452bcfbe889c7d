// Package tune runs one agent on the user's own tasks at several levels, and finds the cheapest that is good enough.
package tune

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"gsd-install/internal/text"
	"gsd-install/resolver"
)

// MaxTasksBytes is the size of the largest tasks file that Parse accepts.
const MaxTasksBytes = 1 << 20

// A Suite is a parsed tasks file.
type Suite struct {
	Path string
	// Setup is a shell command that runs in each fresh copy. It may be empty.
	Setup     string
	SetupLine int
	Tasks     []Task

	lines []string
}

// A Task is one prompt, and the shell command that checks the agent's work on it.
type Task struct {
	Name, Prompt, Check, Ref string
	Line                     int
	// Setup runs after the suite's. It may be empty.
	Setup string
	// MayChange has globs for the files that the check names and the agent is meant to change.
	MayChange []string
	// Commit is the hash of the commit that Ref names, and Key is the Slot.Key of its trials. Parse leaves both empty.
	Commit, Key string

	// spawn is the logged spawn that the task is from, or nil for one from a tasks file.
	spawn *pastSpawn
}

// errorAt returns an error about a line of the file.
func (s Suite) errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", s.Path, line, fmt.Sprintf(format, args...))
}

// Parse parses a tasks file. Its error lists every problem that it found.
func Parse(path string, file []byte) (Suite, error) {
	suite := Suite{Path: path}
	if len(file) > MaxTasksBytes {
		return suite, fmt.Errorf("%s: is larger than the limit of 1 MiB; split it", path)
	}
	file, err := text.AppendDecoded(nil, file)
	if err != nil {
		return suite, suite.errorAt(1, "is not text (%v); save it as UTF-8", err)
	}
	suite.lines = strings.Split(string(file), "\n")
	document, err := suite.decode(file)
	if err != nil {
		return suite, err
	}
	if len(document.Content) == 0 {
		return suite, suite.errorAt(1, "is empty; `gsd-install tune --help` shows a tasks file")
	}
	top, err := suite.fields(document.Content[0], "setup", "tasks")
	errs := []error{err}
	if setup := top["setup"]; setup != nil {
		suite.SetupLine = setup.Line
		suite.Setup, err = suite.value("setup", setup)
		errs = append(errs, err)
	}
	list := top["tasks"]
	if list == nil || list.Kind != yaml.SequenceNode || len(list.Content) == 0 {
		line := cmp.Or(list, document.Content[0]).Line
		return suite, errors.Join(append(errs, suite.errorAt(line, "tasks must be a list of at least one task"))...)
	}
	lineByName := map[string]int{}
	for _, item := range list.Content {
		task, err := suite.task(item)
		if first, isTaken := lineByName[task.Name]; isTaken && err == nil {
			err = suite.errorAt(task.Line, "the task on line %d is named %q too; rename one", first, task.Name)
		}
		lineByName[task.Name] = task.Line
		suite.Tasks = append(suite.Tasks, task)
		errs = append(errs, err)
	}
	return suite, errors.Join(errs...)
}

// decode returns the file's one document. It refuses a second, whose tasks would be dropped in silence.
func (s Suite) decode(file []byte) (document yaml.Node, err error) {
	decoder := yaml.NewDecoder(bytes.NewReader(file))
	for next := &document; ; next = new(yaml.Node) {
		if err := decoder.Decode(next); errors.Is(err, io.EOF) {
			return document, nil
		} else if err != nil {
			return document, s.syntaxError(err)
		}
		if next != &document && (next.Content[0].Kind != yaml.ScalarNode || next.Content[0].Value != "") {
			return document, s.errorAt(next.Line, "a second YAML document starts here; put all tasks in one list")
		}
	}
}

// syntaxError rewrites an error of the YAML decoder, which has the line only in its text, into the form "path:line:
// message".
func (s Suite) syntaxError(err error) error {
	parts := regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`).FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1]) // the decoder names no line for an error on the first one
	return s.errorAt(max(line, 1), "is not valid YAML: %s", parts[2])
}

func (s Suite) task(node *yaml.Node) (Task, error) {
	task := Task{Line: node.Line, Ref: "HEAD"}
	fields, err := s.fields(node, "name", "prompt", "check", "ref", "setup", "may_change")
	if err != nil {
		return task, err
	}
	var errs []error
	for _, field := range []struct {
		key   string
		value *string
	}{{"name", &task.Name}, {"prompt", &task.Prompt}, {"check", &task.Check}, {"ref", &task.Ref}, {"setup", &task.Setup}} {
		if value := fields[field.key]; value != nil {
			*field.value, err = s.value(field.key, value)
			errs = append(errs, err)
		} else if *field.value == "" && field.key != "setup" {
			errs = append(errs, s.errorAt(node.Line, "this task has no %s; give it one", field.key))
		}
	}
	if list := fields["may_change"]; list != nil {
		items := list.Content
		if list.Kind != yaml.SequenceNode {
			items = []*yaml.Node{list}
		}
		for _, item := range items {
			path, err := s.value("may_change", item)
			task.MayChange = append(task.MayChange, path)
			errs = append(errs, err)
		}
	}
	return task, errors.Join(errs...)
}

// fields returns the values of a YAML map by key. Its error lists each key that is repeated or is not one of keys.
func (s Suite) fields(node *yaml.Node, keys ...string) (map[string]*yaml.Node, error) {
	if node.Kind != yaml.MappingNode {
		return nil, s.errorAt(node.Line, "this must have the keys %s", strings.Join(keys, ", "))
	}
	fields := map[string]*yaml.Node{}
	var errs []error
	for pair := range slices.Chunk(node.Content, 2) {
		key, err := resolver.ParseEnum(pair[0].Value, keys)
		if err != nil {
			errs = append(errs, s.errorAt(pair[0].Line, "the key %v", err))
		} else if fields[key] != nil {
			errs = append(errs, s.errorAt(pair[0].Line, "%s is given twice; remove one", key))
		}
		fields[key] = cmp.Or(pair[1].Alias, pair[1])
	}
	return fields, errors.Join(errs...)
}

// value returns a scalar as the text that was written, so that a commit hash of only digits is not read as a number.
func (s Suite) value(key string, node *yaml.Node) (string, error) {
	switch value := strings.TrimSpace(node.Value); {
	case s.startsWithATag(node):
		return "", s.errorAt(node.Line, "YAML takes the ! that %s starts with for a tag; put the value in quotes", key)
	case node.Kind != yaml.ScalarNode:
		return "", s.errorAt(node.Line, "%s must be text; put it in quotes", key)
	case isCutByComment(key, node):
		return "", s.errorAt(node.Line, "YAML cuts %s at the #; put the value in quotes", key)
	case value == "":
		return "", s.errorAt(node.Line, "%s is blank; fill it in", key)
	default:
		return value, nil
	}
}

// isCutByComment reports whether a comment follows an unquoted value and may be meant as part of it. That is any
// comment after a prompt, and elsewhere one with no space after its #.
func isCutByComment(key string, node *yaml.Node) bool {
	return node.Style == 0 && node.LineComment != "" && (key == "prompt" || !strings.HasPrefix(node.LineComment, "# "))
}

// startsWithATag reports whether the value starts with !, which YAML reads as a tag. It looks at the source text,
// because the decoder drops a lone !, and that would invert a check such as "! grep x".
func (s Suite) startsWithATag(node *yaml.Node) bool {
	line := []rune(s.lines[min(node.Line, len(s.lines))-1])
	return node.Column <= len(line) && line[node.Column-1] == '!'
}
