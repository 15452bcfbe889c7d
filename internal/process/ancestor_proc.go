//go:build !darwin && !windows

package process

import (
	"bytes"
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
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return nil, 0, err
	}
	// The state and the parent follow the program's name, which is in parentheses and may contain some.
	var state string
	_, err = fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &parent)
	return strings.Split(strings.TrimSuffix(string(commandLine), "\x00"), "\x00"), parent, err
}
