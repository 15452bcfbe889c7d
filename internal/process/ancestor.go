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
		argv, parent, err := inspect(pid)
		if err != nil {
			break
		}
		// The program is the second word if an emulator or an interpreter runs it.
		for i, word := range argv[:min(len(argv), 2)] {
			if strings.HasPrefix(strings.ToLower(filepath.Base(word)), name) {
				return argv[i+1:]
			}
		}
		pid = parent
	}
	return nil
}
