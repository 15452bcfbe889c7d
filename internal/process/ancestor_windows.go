package process

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// These are windows.PROCESS_BASIC_INFORMATION and windows.NTUnicodeString with numbers in place of pointers, which the
// garbage collector must not follow, because they lead into another process.
type (
	basicInformation struct{ _, environmentBlock, _, _, _, parent uintptr }
	foreignString    struct {
		bytes, _ uint16
		address  uintptr
	}
)

// identify returns the path of a process's program and the id of its parent.
func identify(pid int) (program string, parent int, err error) {
	words, parent, err := inspect(pid)
	if err != nil || len(words) == 0 {
		return "", parent, err
	}
	return words[0], parent, nil
}

// commandLine returns the words that a process was started with.
func commandLine(pid int) ([]string, error) {
	words, _, err := inspect(pid)
	return words, err
}

// inspect returns a process's command line and the id of its parent.
func inspect(pid int) (argv []string, parent int, err error) {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_INFORMATION|windows.PROCESS_VM_READ, false, uint32(pid))
	if err != nil {
		return nil, 0, err
	}
	defer func() { _ = windows.CloseHandle(process) }() // it was only read

	var basics basicInformation
	size := uint32(unsafe.Sizeof(basics))
	err = windows.NtQueryInformationProcess(process, windows.ProcessBasicInformation, unsafe.Pointer(&basics), size, nil)
	if err != nil {
		return nil, 0, err
	}
	line, err := readLine(process, basics.environmentBlock)
	if err != nil {
		return nil, 0, err
	}
	argv, err = windows.DecomposeCommandLine(line)
	return argv, int(basics.parent), err
}

// readLine reads a process's command line, which the parameters in its environment block point to.
func readLine(process windows.Handle, block uintptr) (string, error) {
	const (
		parametersOffset = unsafe.Offsetof(windows.PEB{}.ProcessParameters)
		lineOffset       = unsafe.Offsetof(windows.RTL_USER_PROCESS_PARAMETERS{}.CommandLine)
	)
	parameters, err := readValues[uintptr](process, block+parametersOffset, 1)
	if err != nil {
		return "", err
	}
	line, err := readValues[foreignString](process, parameters[0]+lineOffset, 1)
	if err != nil {
		return "", err
	}
	units, err := readValues[uint16](process, line[0].address, int(line[0].bytes/2))
	return windows.UTF16ToString(units), err
}

// readValues reads count values at an address of another process.
func readValues[T any](process windows.Handle, address uintptr, count int) ([]T, error) {
	values := make([]T, count)
	into := (*byte)(unsafe.Pointer(unsafe.SliceData(values)))
	return values, windows.ReadProcessMemory(process, address, into, uintptr(count)*unsafe.Sizeof(values[0]), nil)
}
