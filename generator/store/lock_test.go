package store

import (
	"errors"
	"syscall"
	"testing"
)

type listener struct {
	unwatched
	warnings *[]string
}

func (l listener) Warn(message string) { *l.warnings = append(*l.warnings, message) }

func TestAFilesystemWithoutLocksIsOnlyAWarning(t *testing.T) {
	for cause, goesOn := range map[error]bool{errors.ErrUnsupported: true, syscall.ENOLCK: true, syscall.EIO: false} {
		var warnings []string
		disk := Watch(Disk{Lock: func(string) (func(), error) { return nil, cause }}, listener{warnings: &warnings})
		if _, err := disk.LockAll([]string{"dir"}); (err == nil) != goesOn || (len(warnings) == 1) != goesOn {
			t.Errorf("%v: got %v and %q", cause, err, warnings)
		}
	}
}
