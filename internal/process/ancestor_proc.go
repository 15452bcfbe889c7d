//go:build !darwin && !windows

package process

import (
	"fmt"
	"os"
	"strings"
)

// inspect returns a process's command line and the id of its parent.
func inspect(pid int) (argv []string, parent int, err error) {
	commandLine, err := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	if err != nil {
		return nil, 0, err
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return nil, 0, err
	}
	_, rest, _ := strings.Cut(string(status), "\nPPid:")
	_, err = fmt.Sscan(rest, &parent)
	return strings.Split(strings.TrimSuffix(string(commandLine), "\x00"), "\x00"), parent, err
}
