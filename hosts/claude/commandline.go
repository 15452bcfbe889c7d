package claude

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"gsd-install/hosts/host"
)

// These programs and commands of git only read. A restricted session runs the first two lists even with no sandbox.
const (
	readingPrograms = "cat cd cut diff echo file find grep head ls pwd rg sed sort stat tail tr true uniq wc"
	readingGit      = `blame branch cat-file diff grep log ls-files ls-tree merge-base rev-list rev-parse shortlog show
		status`
	sandboxedPrograms = "[ awk basename dirname done du fi for jq nl printf test tree"
	sandboxedGit      = "describe tag"
)

// A lineReader works out what a read-only trial needs to run a line of the shell. It only chooses which logged tasks
// are worth running: the host is what confines them.
type lineReader struct {
	needs    *host.Needs
	obstacle host.Obstacle
	// dir is where the line has changed to, or "" if it has not.
	dir string
}

// readCommandLine adds a line's needs to needs, and returns what would keep a trial from running it at all.
func readCommandLine(line string, needs *host.Needs) host.Obstacle {
	line = regexp.MustCompile(`'[^']*'|"(?:[^"\\]|\\.)*"|\\.`).ReplaceAllStringFunc(line, unquote)
	line = regexp.MustCompile(`\d?>(?:&\d| */dev/null)`).ReplaceAllString(line, "")
	if strings.Contains(line, ">") {
		return host.Edited
	}
	r := lineReader{needs: needs}
	needs.NeedsSandbox = needs.NeedsSandbox || strings.ContainsAny(line, "$`")
	// A substitution is a list of commands of its own, and a word of the command around it.
	r.readCommands(regexp.MustCompile(`\$\([^()]*\)`).ReplaceAllStringFunc(line, func(substitution string) string {
		r.readCommands(substitution[1:])
		return "*"
	}))
	return r.obstacle
}

func (r *lineReader) readCommands(list string) {
	for command := range strings.FieldsFuncSeq(list, func(r rune) bool { return strings.ContainsRune("|&;\n()`", r) }) {
		r.readCommand(strings.Fields(command))
	}
}

// unquote returns a quoted word without its quotes if it means the same then, and otherwise a wildcard.
func unquote(quoted string) string {
	if word := strings.Trim(quoted, `'"`); regexp.MustCompile(`^[\pL\d][\pL\d_./#+@~^:-]*$`).MatchString(word) {
		return word
	}
	return "*"
}

func isIn(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

func (r *lineReader) meet(obstacle host.Obstacle) { r.obstacle = cmp.Or(r.obstacle, obstacle) }

func (r *lineReader) readCommand(words []string) {
	if len(words) == 0 {
		return
	}
	program, args := words[0], words[1:]
	writingFlags := map[string]string{
		"sed":  `^-[a-z]*i|^--in-place`,
		"sort": `^-o`,
		"find": `^-delete|^-fp`,
		"git":  `^--output`,
	}
	if flags := writingFlags[program]; flags != "" && slices.ContainsFunc(args, regexp.MustCompile(flags).MatchString) {
		r.meet(host.Edited)
	}
	runs := slices.IndexFunc(args, func(arg string) bool { return isIn("-exec -execdir", arg) })
	switch {
	case strings.Contains(program, "="):
		r.needs.NeedsSandbox = true
		r.readCommand(args)
	case program == "git":
		r.readGit(args)
	case program == "cd" && len(args) > 0:
		r.dir = r.resolve(args[0])
	case isIn("do else if then xargs", program), runs >= 0:
		r.needs.NeedsSandbox = true
		r.readCommand(operands(args[runs+1:]))
	case isIn("cat head tail", program):
		for _, name := range operands(args) {
			if name = r.resolve(name); strings.ContainsAny(name, "./") && !strings.ContainsAny(name, "*?[{$<") {
				r.needs.Read = append(r.needs.Read, name)
			}
		}
	case isIn(sandboxedPrograms, program):
		r.needs.NeedsSandbox = true
	case !isIn(readingPrograms, program):
		r.meet(host.RanProgram)
	}
}

// operands returns the words that are not flags.
func operands(words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strings.HasPrefix(word, "-") })
}

// resolve returns a path as it is from the folder that the line started in. One that starts at the home is made
// absolute, and so is outside any copy.
func (r *lineReader) resolve(name string) string {
	if path.IsAbs(name) || strings.HasPrefix(name, "~") {
		return path.Join("/", name)
	}
	return path.Join(r.dir, name)
}

func (r *lineReader) readGit(args []string) {
	r.needs.NeedsSandbox = r.needs.NeedsSandbox || r.dir != ""
	for len(args) > 1 && strings.HasPrefix(args[0], "-") {
		if args[0] == "-C" || args[0] == "-c" {
			args = args[1:]
		}
		args = args[1:]
		r.needs.NeedsSandbox = true
	}
	if len(args) == 0 || !isIn(readingGit+" "+sandboxedGit, args[0]) {
		r.meet(host.RanProgram)
		return
	}
	command, args := args[0], args[1:]
	r.needs.NeedsSandbox = r.needs.NeedsSandbox || isIn(sandboxedGit, command)
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	if isIn("branch tag", command) && len(args) > 0 && len(operands(args)) == len(args) {
		r.meet(host.Edited)
	}
	for _, word := range operands(args) {
		r.readRevisions(word, command)
	}
	if command == "diff" && !strings.Contains(strings.Join(args, " "), "..") {
		r.needs.SawDiff = true
		r.needs.SawIndex = r.needs.SawIndex || slices.Contains(args, "--cached") || slices.Contains(args, "--staged")
	}
}

// readRevisions notes the commits that an argument of git may name, as in main...HEAD or v1~2:file.
func (r *lineReader) readRevisions(word, command string) {
	if strings.Contains(word, "@{") {
		r.meet(host.LostDiff) // a copy has no reflog, stash or upstream
	}
	word, _, _ = strings.Cut(word, "@{")
	word, _, hasPath := strings.Cut(word, ":")
	base, tip, isRange := strings.Cut(word, "..")
	if strings.HasPrefix(tip, "/") {
		return // it is a path to a parent folder
	}
	name := regexp.MustCompile(`^[\pL\d_][\pL\d_./#+@-]*`)
	for i, side := range []string{name.FindString(base), name.FindString(strings.TrimPrefix(tip, "."))} {
		if side != "" && side != "HEAD" {
			isBase := i == 0 && (isRange || command == "merge-base")
			r.needs.Revisions = append(
				r.needs.Revisions,
				host.Revision{Name: side, IsCertain: isRange || hasPath, IsBase: isBase},
			)
		}
	}
}
