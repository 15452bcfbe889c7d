// Package usage reads the hosts' own logs, and reports the effort, the tokens and the cost of past requests. It keeps
// no part of a prompt or a reply.
package usage

import (
	"hash/maphash"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/spf13/afero"

	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/hosts/logs"
	"gsd-install/internal/parallel"
	"gsd-install/resolver"
)

// A Request is one call to a model.
type Request struct {
	*logs.Context
	logs.Tokens
	UnixMilli int64

	billing logs.Billing
	// echo is the hash of the logs.Record's Fingerprint, or 0 if it has none. The two flags are copied from the record.
	echo               uint64
	isCopy, isDoubtful bool
}

// Usage returns what the request used.
func (r Request) Usage() host.Usage {
	return host.Usage{Model: modelOnHost(*r.Context), Tokens: r.Tokens, Billing: r.billing}
}

// A Source is where one host keeps its logs. Dir is the host's global folder or, if the host logs to a database, the
// folder that contains the database.
type Source struct {
	Host resolver.Runtime
	Dir  string
	// Extra is one more folder of logs, or a database that a variable names. It may be empty.
	Extra string
}

func formatOf(host resolver.Runtime) logs.Format { return hosts.ForRuntime(host).Logs }

// Folders returns the folders to search for logs. It returns none for a host whose logs are not supported.
func (s Source) Folders() []string {
	f := formatOf(s.Host)
	dirs := make([]string, len(f.Folders))
	for i, folder := range f.Folders {
		dirs[i] = filepath.Join(s.Dir, folder)
	}
	if s.Extra != "" {
		dirs = append(dirs, s.Extra)
	}
	return dirs
}

// A Log is the merged content of all the log files that were read. It has each request once.
type Log struct {
	Requests []Request
	// Files counts the log files, and Paths lists them in no particular order.
	Files int
	Paths []string
	// UnreadLines counts the lines that are broken or lack a required field.
	UnreadLines int
	// FilesWithoutUsage counts the files that show replies, but have no token counts that can be summed.
	FilesWithoutUsage int
	// Errors has an error for each file or folder that could not be read.
	Errors []error
}

// Read reads the sources' logs concurrently. It skips files that were last written before since, but may still return
// older requests from the other files. After each file it calls progress, from any goroutine.
func Read(disk afero.Fs, sources []Source, since time.Time, progress func(done, total int)) Log {
	c := collector{seed: maphash.MakeSeed(), byID: map[uint64]int32{}}
	var files []*logFile
	for _, source := range sources {
		found := findLogs(disk, source, since)
		c.Errors = append(c.Errors, found.errs...)
		for _, path := range found.paths {
			files = append(files, &logFile{disk: disk, host: source.Host, format: &found.format, path: path, seed: c.seed})
		}
	}
	var done atomic.Int64
	_ = parallel.With(len(files), func(i int, scanner *scanner) error {
		err := scanner.scan(files[i])
		c.merge(files[i], err)
		files[i] = nil // free the file's copy of its requests
		progress(int(done.Add(1)), len(files))
		return nil // merge has stored the error, and the other files are still to be read
	})
	c.dropCopies()
	return c.Log
}
