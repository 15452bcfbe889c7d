package process

import (
	"encoding/binary"
	"errors"
	"strings"

	"golang.org/x/sys/unix"
)

// inspect returns a process's command line and the id of its parent.
func inspect(pid int) (argv []string, parent int, err error) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return nil, 0, err
	}
	// This has the number of arguments, the program's path, some zero bytes, the arguments, and then the environment.
	block, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil {
		return nil, 0, err
	}
	const countBytes = 4
	if len(block) < countBytes {
		return nil, 0, errors.New("the process has no arguments")
	}
	count := int(binary.NativeEndian.Uint32(block))
	_, rest, _ := strings.Cut(string(block[countBytes:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	return words[:min(count, len(words))], int(info.Eproc.Ppid), nil
}
