// Package tune runs one agent on the user's own tasks at several levels, and finds the cheapest that is good enough.
package tune

import (
	"cmp"
	"errors"
	"fmt"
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
	// Commit is the hash of the commit that Ref names. Parse leaves it empty.
	Commit string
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
	var document yaml.Node
	if err := yaml.Unmarshal(file, &document); err != nil {
		return suite, suite.syntaxError(err)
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

// syntaxError rewrites an error of the YAML decoder, which has the line only in its text, into the form "path:line:
// message".
func (s Suite) syntaxError(err error) error {
	parts := regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`).FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1]) // the decoder names no line for an error on the first one
	return s.errorAt(max(line, 1), "is not valid YAML: %s", parts[2])
}

func (s Suite) task(node *yaml.Node) (Task, error) {
	task := Task{Line: node.Line, Ref: "HEAD"}
	fields, err := s.fields(node, "name", "prompt", "check", "ref")
	if err != nil {
		return task, err
	}
	var errs []error
	for _, field := range []struct {
		key   string
		value *string
	}{{"name", &task.Name}, {"prompt", &task.Prompt}, {"check", &task.Check}, {"ref", &task.Ref}} {
		if value := fields[field.key]; value != nil {
			*field.value, err = s.value(field.key, value)
			errs = append(errs, err)
		} else if *field.value == "" {
			errs = append(errs, s.errorAt(node.Line, "this task has no %s; give it one", field.key))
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
	case value == "":
		return "", s.errorAt(node.Line, "%s is blank; fill it in", key)
	default:
		return value, nil
	}
}

// startsWithATag reports whether the value starts with !, which YAML reads as a tag. It looks at the source text,
// because the decoder drops a lone !, and that would invert a check such as "! grep x".
func (s Suite) startsWithATag(node *yaml.Node) bool {
	line := []rune(s.lines[min(node.Line, len(s.lines))-1])
	return node.Column <= len(line) && line[node.Column-1] == '!'
}
