package process

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// inspect returns a process's command line and the id of its parent.
func inspect(pid int) (argv []string, parent int, err error) {
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return nil, 0, err
	}
	defer func() { _ = windows.CloseHandle(handle) }() // it was only read

	var basics windows.PROCESS_BASIC_INFORMATION
	if err := query(handle, windows.ProcessBasicInformation, &basics); err != nil {
		return nil, 0, err
	}
	// The system puts the text right behind the string that points to it.
	var commandLine struct {
		windows.NTUnicodeString
		_ [1 << 15]uint16 // the longest that Windows allows
	}
	if err := query(handle, windows.ProcessCommandLineInformation, &commandLine); err != nil {
		return nil, 0, err
	}
	argv, err = windows.DecomposeCommandLine(commandLine.String())
	return argv, int(basics.InheritedFromUniqueProcessId), err
}

// query reads one class of information about a process.
func query[T any](process windows.Handle, class int32, into *T) error {
	return windows.NtQueryInformationProcess(process, class, unsafe.Pointer(into), uint32(unsafe.Sizeof(*into)), nil)
}
