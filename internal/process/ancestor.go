package process

import (
	"os"
	"path/filepath"
	"strings"
)

// AncestorArgs returns the arguments of the nearest process above this one whose program's name starts with name, which
// is in lower case. It returns nil if there is no such process, or if the system does not tell.
func AncestorArgs(name string) []string {
	const mostAncestors = 8 // a host reaches its hook through two or three shells
	pid := os.Getppid()
	for range mostAncestors {
		argv, parent, err := inspect(pid)
		if err != nil {
			break
		}
		if len(argv) > 0 && strings.HasPrefix(strings.ToLower(filepath.Base(argv[0])), name) {
			return argv[1:]
		}
		pid = parent
	}
	return nil
}
