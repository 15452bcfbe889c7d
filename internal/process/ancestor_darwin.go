package process

import (
	"encoding/binary"
	"errors"
	"strings"

	"golang.org/x/sys/unix"
)

// identify returns the name of a process's program, cut to 16 bytes, and the id of its parent.
func identify(pid int) (program string, parent int, err error) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return "", 0, err
	}
	return unix.ByteSliceToString(info.Proc.P_comm[:]), int(info.Eproc.Ppid), nil
}

// commandLine returns the words that a process was started with.
func commandLine(pid int) ([]string, error) {
	// This has the number of arguments, the program's path, some zero bytes, the arguments, and then the environment.
	block, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil {
		return nil, err
	}
	const countBytes = 4
	if len(block) < countBytes {
		return nil, errors.New("the process has no arguments")
	}
	count := int(binary.NativeEndian.Uint32(block))
	_, rest, _ := strings.Cut(string(block[countBytes:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	return words[:min(count, len(words))], nil
}
