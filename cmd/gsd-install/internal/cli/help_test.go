package cli

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

// everyCommand returns the words of each command that has no others below it.
func everyCommand(parent *cobra.Command) (commands []string) {
	for _, cmd := range parent.Commands() {
		if !cmd.HasSubCommands() {
			commands = append(commands, strings.TrimPrefix(cmd.CommandPath(), "gsd-install "))
		}
		commands = append(commands, everyCommand(cmd)...)
	}
	return commands
}

func newRoot() *cobra.Command { return (&app{printer: newPrinter(world{})}).rootCommand(nil) }

// help fails unless the output fits so many lines of a narrow terminal.
func (s *scratch) help(line string, mostLines int) string {
	s.t.Helper()
	help := s.expect(0, strings.Fields(line)...).stdout
	if lines := strings.Count(help, "\n"); lines > mostLines {
		s.t.Errorf("%s has %d lines, and may have %d", line, lines, mostLines)
	}
	for each := range strings.SplitSeq(help, "\n") {
		if len(each) > helpWidth {
			s.t.Errorf("%s is too wide: %s", line, each)
		}
	}
	return help
}

func TestHelpFitsAScreenAndNamesEveryCommand(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	top := s.help("--help", 40)
	for _, cmd := range newRoot().Commands() {
		if !cmd.Hidden && !strings.Contains(top, " "+cmd.Name()) {
			t.Errorf("the help lacks %s", cmd.Name())
		}
	}
	s.help("config --help", 24)
	s.help("help folders", 24)
	s.says(0, "help config", "dynamic_routing.max_escalations")
}

func TestEachCommandsHelpHasOneExampleThatParses(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	for _, command := range everyCommand(newRoot()) {
		help := s.help(command+" --help", 48)
		if strings.Contains(help, "--"+hostNames()[0]) || strings.Count(help, "--home") > 1 {
			t.Errorf("%s shows a host's alias, or the folder flags twice", command)
		}
		_, example, _ := strings.Cut(help, "Example:\n  gsd-install ")
		example, _, _ = strings.Cut(example+"\n", "\n\n")
		cmd, args, err := newRoot().Find(strings.Fields(example))
		if err != nil || strings.Contains(example, "\n") || cmd.ParseFlags(args) != nil ||
			!strings.HasSuffix(command, cmd.Name()) {
			t.Errorf("%s has the example %q", command, example)
		}
	}
}

func TestHelpExplainsEveryFolderFlag(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	for _, command := range everyCommand(newRoot()) {
		_, flags, _ := strings.Cut(s.help(command+" --help", 48), "help folders):")
		for flag := range strings.FieldsSeq(flags) {
			s.says(0, "help folders", "\n  "+flag+" ")
		}
	}
}
