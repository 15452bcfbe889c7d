package claude

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"gsd-install/hosts/host"
)

// These are the programs and the commands of git that a restricted session runs with no sandbox.
const (
	readingPrograms = "cat cd cut diff echo file find grep head ls pwd rg sed sort stat tail tr true uniq wc"
	readingGit      = `blame branch cat-file diff grep log ls-files ls-tree merge-base rev-list rev-parse shortlog show
		status`
)

// judgeCommand returns what would keep a read-only trial from running a line of the shell, and reports whether the line
// looks at uncommitted changes. It only chooses which logged tasks are worth running: the host is what confines them.
func judgeCommand(line string) (obstacle host.Obstacle, sawDiff bool) {
	line = regexp.MustCompile(`'[^']*'|"(?:[^"\\]|\\.)*"|\\.`).ReplaceAllString(line, "_")
	line = regexp.MustCompile(`\d?>(?:&\d| */dev/null)`).ReplaceAllString(line, "")
	if strings.Contains(line, ">") {
		return host.Edited, false
	}
	for command := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune("|&;\n()`", r) }) {
		words := strings.Fields(command)
		has := func(flags ...string) bool {
			return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(flags, word) })
		}
		switch {
		case len(words) == 0:
		case words[0] == "git":
			next, isDiff := judgeGit(words[1:])
			obstacle, sawDiff = cmp.Or(obstacle, next), sawDiff || isDiff
		case words[0] == "sed" && has("-i", "--in-place"), words[0] == "find" && has("-delete"):
			obstacle = cmp.Or(obstacle, host.Edited)
		case !slices.Contains(strings.Fields(readingPrograms), words[0]), has("-exec", "-execdir"):
			obstacle = cmp.Or(obstacle, host.RanProgram)
		}
	}
	return obstacle, sawDiff
}

// judgeGit is judgeCommand for the arguments of git. A copy has no other branch, and nothing staged.
func judgeGit(args []string) (obstacle host.Obstacle, sawDiff bool) {
	for len(args) > 1 && strings.HasPrefix(args[0], "-") {
		if args[0] == "-C" {
			args = args[1:]
		}
		args = args[1:]
	}
	if len(args) == 0 || !slices.Contains(strings.Fields(readingGit), args[0]) {
		return host.RanProgram, false
	}
	if args[0] != "diff" {
		return "", false
	}
	isElsewhere := regexp.MustCompile(`^--(cached|staged)$|` +
		`(^|\.\.)(main|master|develop|trunk|origin/.*|upstream/.*)($|\.\.)|@\{`)
	if slices.ContainsFunc(args, isElsewhere.MatchString) {
		return host.LostDiff, false
	}
	return "", !slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, "..") })
}
