// Package usage reads the hosts' own logs: what each request ran at, and the tokens that it took.
// It keeps nothing of a prompt or a reply.
package usage

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/spf13/afero"

	"gsd-install/hosts"
	"gsd-install/internal/hostdef"
	"gsd-install/internal/logs"
	"gsd-install/internal/parallel"
	"gsd-install/resolver"
)

// Main stands for the session's own requests.
const Main = logs.Main

type (
	// A Context is what many requests have in common.
	Context = logs.Context
	// Tokens are counted alike on every host: Input leaves out the cache, and Output includes Reasoning.
	Tokens = logs.Tokens
)

// A Request is one call to a model.
type Request struct {
	*Context
	Tokens
	UnixMilli int64

	// isCopy says that a fork replayed it from another log.
	isCopy bool
}

// A Source is one host's folder.
type Source struct {
	Host resolver.Runtime
	Dir  string
}

func formatOf(host resolver.Runtime) logs.Format { return hostdef.PartsOf(hosts.ForRuntime(host)).Logs }

// Folders gives the places of a source's logs: none for a host whose logs are not read.
func (s Source) Folders() []string {
	f := formatOf(s.Host)
	dirs := make([]string, len(f.Folders))
	for i, folder := range f.Folders {
		dirs[i] = filepath.Join(s.Dir, folder)
	}
	return dirs
}

// A Log is all that was read. Each request stands in it once.
type Log struct {
	Requests []Request
	Files    int
	// UnreadLines are broken, or lack a field that they must have.
	UnreadLines int
	// FilesWithoutUsage show replies, but no record of their tokens that can be summed.
	FilesWithoutUsage int
	// Errors name the files and folders that could not be read.
	Errors []error
}

// Read reads the logs side by side. It opens no file that was last written before since, and tells progress, from any
// goroutine, how many files of how many are done.
func Read(disk afero.Fs, sources []Source, since time.Time, progress func(done, total int)) Log {
	ledger := ledger{byID: map[[16]byte]int32{}}
	var files []*logFile
	for _, source := range sources {
		for _, dir := range source.Folders() {
			files = append(files, ledger.list(disk, source.Host, dir, since)...)
		}
	}
	var done atomic.Int64
	_ = parallel.With(len(files), func(i int, scanner *scanner) error {
		ledger.enter(files[i], scanner.scan(files[i]))
		files[i] = nil
		progress(int(done.Add(1)), len(files))
		return nil // the ledger keeps the errors
	})
	return ledger.Log
}

// A ledger gathers the files' requests.
type ledger struct {
	Log
	mutex sync.Mutex
	byID  map[[16]byte]int32
}

func (l *ledger) list(disk afero.Fs, host resolver.Runtime, dir string, since time.Time) []*logFile {
	f := formatOf(host)
	var files []*logFile
	// The separator makes the walk follow a folder that is itself a link.
	_ = afero.Walk(disk, dir+string(filepath.Separator), func(path string, info fs.FileInfo, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			l.Errors = append(l.Errors, err)
		case f.IsLog(info.Name()) && !info.ModTime().Before(since):
			files = append(files, &logFile{disk: disk, host: host, path: path, open: f.Open})
		}
		return nil
	})
	return files
}

// enter counts a request that several lines or files hold once, by the record with the most output.
func (l *ledger) enter(file *logFile, err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.Files++
	l.UnreadLines += file.unreadLines
	if file.lacksUsage {
		l.FilesWithoutUsage++
	}
	if err != nil {
		l.Errors = append(l.Errors, fmt.Errorf("%s: cannot be read to its end: %w", file.path, err))
	}
	for i, request := range file.requests {
		at, isKnown := l.byID[file.ids[i]]
		if !isKnown {
			l.byID[file.ids[i]] = int32(len(l.Requests))
			l.Requests = append(l.Requests, request)
		} else if request.outranks(l.Requests[at]) {
			l.Requests[at] = request
		}
	}
}

// outranks ends in the spawn's name so that the order in which files are read never matters.
func (r Request) outranks(other Request) bool {
	if r.isCopy != other.isCopy {
		return other.isCopy
	}
	return cmp.Or(cmp.Compare(r.Output, other.Output), strings.Compare(other.Spawn, r.Spawn)) > 0
}
