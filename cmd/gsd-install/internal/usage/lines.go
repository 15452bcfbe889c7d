package usage

import (
	"sync/atomic"
	"time"

	"github.com/spf13/afero"

	"gsd-install/hosts/logs"
	"gsd-install/internal/parallel"
)

// LogPaths returns the paths of the source's logs, except for those that were last written before since.
func LogPaths(disk afero.Fs, source Source, since time.Time) []string {
	return findLogs(disk, source, since).paths
}

// ScanEach reads the logs concurrently, each with the reader that open returns for its index. A nil reader skips the
// log. It returns the number of lines that were broken or too large, in which a log that cannot be read counts as one.
func ScanEach(disk afero.Fs, paths []string, open func(i int) logs.LineReader) int {
	var unread atomic.Int64
	_ = parallel.With(len(paths), func(i int, scanner *scanner) error {
		reader := open(i)
		if reader == nil {
			return nil
		}
		file := &logFile{disk: disk, path: paths[i], format: &logs.Format{
			Open: func(logs.File) logs.LineReader { return reader },
		}}
		if scanner.scan(file) != nil {
			file.unreadLines++
		}
		unread.Add(int64(file.unreadLines))
		return nil // the other logs are still to be read
	})
	return int(unread.Load())
}
