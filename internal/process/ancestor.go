package process

import (
	"os"
	"path/filepath"
	"strings"
)

// AncestorArgs returns the arguments of the nearest process above this one whose program's name starts with name, which
// is in lower case. It returns nil if there is no such process, or if the system does not tell.
func AncestorArgs(name string) []string {
	const mostAncestors = 5 // a host reaches its hook through at most three shells
	pid := os.Getppid()
	for range mostAncestors {
		program, parent, err := identify(pid)
		if err != nil {
			break
		}
		if isNamed(program, name) {
			return argsOf(pid, name)
		}
		pid = parent
	}
	return nil
}

func isNamed(program, name string) bool {
	return strings.HasPrefix(strings.ToLower(filepath.Base(program)), name)
}

// argsOf returns the words of a process's command line that follow the program with the name.
func argsOf(pid int, name string) []string {
	words, err := commandLine(pid)
	if err != nil {
		return nil
	}
	// The program is not the first word if an emulator or an interpreter runs it.
	for i, word := range words {
		if isNamed(word, name) {
			return words[i+1:]
		}
	}
	return nil
}
