package history

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/afero"

	"gsd-install/generator/store"
)

func (h History) noticesPath() string { return filepath.Join(h.Dir, "notices") }

// IsFirstNotice reports whether a host's session has yet to be shown the saver's notice, and notes that it now has. If
// that cannot be noted, the notice is shown again, which is better than never.
func (h History) IsFirstNotice(session string) bool {
	const mostSessions = 100
	name := strconv.Quote(session)
	told := strings.Split(string(store.ReadOrNil(h.Disk, h.noticesPath())), "\n")
	if slices.Contains(told, name) {
		return false
	}
	told = append([]string{name}, told[:min(len(told), mostSessions)]...)
	if h.Disk.Fs.MkdirAll(h.Dir, 0o700) == nil && store.HideFromGit(h.Disk, h.Dir) == nil {
		_ = afero.WriteFile(h.Disk.Fs, h.noticesPath(), []byte(strings.Join(told, "\n")), 0o600)
	}
	return true
}
