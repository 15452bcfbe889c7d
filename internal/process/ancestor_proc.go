//go:build !darwin && !windows

package process

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
)

// identify returns the name of a process's program, cut to 15 bytes, and the id of its parent.
func identify(pid int) (program string, parent int, err error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return "", 0, err
	}
	// The name is in parentheses and may contain some. The state and the parent follow it.
	start, end := bytes.IndexByte(stat, '('), bytes.LastIndexByte(stat, ')')
	if start < 0 || end < start {
		return "", 0, errors.New("the process has no name")
	}
	var state string
	_, err = fmt.Sscan(string(stat[end+1:]), &state, &parent)
	return string(stat[start+1 : end]), parent, err
}

// commandLine returns the words that a process was started with.
func commandLine(pid int) ([]string, error) {
	line, err := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return strings.Split(strings.TrimSuffix(string(line), "\x00"), "\x00"), err
}
