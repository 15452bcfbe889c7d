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

// MaxTasksBytes bounds a tasks file.
const MaxTasksBytes = 1 << 20

// A Suite is a tasks file.
type Suite struct {
	Path string
	// Setup is a shell command that runs in each fresh copy. It may be empty.
	Setup     string
	SetupLine int
	Tasks     []Task

	lines []string
}

// A Task is one prompt, and the shell command that judges the agent's work on it.
type Task struct {
	Name, Prompt, Check, Ref string
	Line                     int
	// Commit is the one that Ref names, once that is known.
	Commit string
}

// Fault gives an error about a line of the file.
func (s Suite) Fault(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", s.Path, line, fmt.Sprintf(format, args...))
}

// Parse reads a tasks file, and names every fault in it.
func Parse(path string, file []byte) (Suite, error) {
	suite := Suite{Path: path}
	if len(file) > MaxTasksBytes {
		return suite, fmt.Errorf("%s: is larger than the limit of 1 MiB; split it", path)
	}
	file, err := text.AppendDecoded(nil, file)
	if err != nil {
		return suite, suite.Fault(1, "is not text (%v); save it as UTF-8", err)
	}
	suite.lines = strings.Split(string(file), "\n")
	var document yaml.Node
	if err := yaml.Unmarshal(file, &document); err != nil {
		return suite, suite.syntaxFault(err)
	}
	if len(document.Content) == 0 {
		return suite, suite.Fault(1, "is empty; `gsd-install tune --help` shows a tasks file")
	}
	top, err := suite.fields(document.Content[0], "setup", "tasks")
	faults := []error{err}
	if setup := top["setup"]; setup != nil {
		suite.SetupLine = setup.Line
		suite.Setup, err = suite.value("setup", setup)
		faults = append(faults, err)
	}
	list := top["tasks"]
	if list == nil || list.Kind != yaml.SequenceNode || len(list.Content) == 0 {
		line := cmp.Or(list, document.Content[0]).Line
		return suite, errors.Join(append(faults, suite.Fault(line, "tasks must be a list of at least one task"))...)
	}
	lines := map[string]int{}
	for _, item := range list.Content {
		task, err := suite.task(item)
		if first, isTaken := lines[task.Name]; isTaken && err == nil {
			err = suite.Fault(task.Line, "the task on line %d is named %q too; rename one", first, task.Name)
		}
		lines[task.Name] = task.Line
		suite.Tasks = append(suite.Tasks, task)
		faults = append(faults, err)
	}
	return suite, errors.Join(faults...)
}

// syntaxFault moves the line, which the decoder gives only in its words, to where an editor looks for it.
func (s Suite) syntaxFault(err error) error {
	parts := regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`).FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1]) // it gives none for the first
	return s.Fault(max(line, 1), "is not valid YAML: %s", parts[2])
}

func (s Suite) task(node *yaml.Node) (Task, error) {
	task := Task{Line: node.Line, Ref: "HEAD"}
	fields, err := s.fields(node, "name", "prompt", "check", "ref")
	if err != nil {
		return task, err
	}
	var faults []error
	for _, field := range []struct {
		key   string
		value *string
	}{{"name", &task.Name}, {"prompt", &task.Prompt}, {"check", &task.Check}, {"ref", &task.Ref}} {
		if value := fields[field.key]; value != nil {
			*field.value, err = s.value(field.key, value)
			faults = append(faults, err)
		} else if *field.value == "" {
			faults = append(faults, s.Fault(node.Line, "this task has no %s; give it one", field.key))
		}
	}
	return task, errors.Join(faults...)
}

func (s Suite) fields(node *yaml.Node, keys ...string) (map[string]*yaml.Node, error) {
	if node.Kind != yaml.MappingNode {
		return nil, s.Fault(node.Line, "this must have the keys %s", strings.Join(keys, ", "))
	}
	fields := map[string]*yaml.Node{}
	var faults []error
	for pair := range slices.Chunk(node.Content, 2) {
		key, err := resolver.ParseWord(pair[0].Value, keys)
		if err != nil {
			faults = append(faults, s.Fault(pair[0].Line, "the key %v", err))
		} else if fields[key] != nil {
			faults = append(faults, s.Fault(pair[0].Line, "%s is given twice; remove one", key))
		}
		fields[key] = cmp.Or(pair[1].Alias, pair[1])
	}
	return fields, errors.Join(faults...)
}

// value takes a value as it is written, so that a commit of only digits stays as it is.
func (s Suite) value(key string, node *yaml.Node) (string, error) {
	switch value := strings.TrimSpace(node.Value); {
	case s.startsWithATag(node):
		return "", s.Fault(node.Line, "YAML takes the ! that %s starts with for a tag; put the value in quotes", key)
	case node.Kind != yaml.ScalarNode:
		return "", s.Fault(node.Line, "%s must be text; put it in quotes", key)
	case value == "":
		return "", s.Fault(node.Line, "%s is blank; fill it in", key)
	default:
		return value, nil
	}
}

// startsWithATag asks the source, since the decoder drops a lone !, and that would turn a check around.
func (s Suite) startsWithATag(node *yaml.Node) bool {
	line := []rune(s.lines[min(node.Line, len(s.lines))-1])
	return node.Column <= len(line) && line[node.Column-1] == '!'
}
