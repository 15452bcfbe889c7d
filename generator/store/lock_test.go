package store

import (
	"errors"
	"syscall"
	"testing"
)

type warningWatcher struct {
	noopWatcher
	warnings *[]string
}

func (l warningWatcher) Warn(message string) { *l.warnings = append(*l.warnings, message) }

func TestAFilesystemWithoutLocksIsOnlyAWarning(t *testing.T) {
	for cause, continues := range map[error]bool{errors.ErrUnsupported: true, syscall.ENOLCK: true, syscall.EIO: false} {
		var warnings []string
		disk := Watch(Disk{Lock: func(string) (func(), error) { return nil, cause }}, warningWatcher{warnings: &warnings})
		if _, err := disk.LockAll([]string{"dir"}); (err == nil) != continues || (len(warnings) == 1) != continues {
			t.Errorf("%v: got %v and %q", cause, err, warnings)
		}
	}
}
