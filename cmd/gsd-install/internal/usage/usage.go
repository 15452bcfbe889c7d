// Package usage reads the hosts' own logs: what each request ran at, and the tokens that it took.
// It keeps nothing of a prompt or a reply.
package usage

import (
	"hash/maphash"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/spf13/afero"

	"gsd-install/hosts"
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
	// echo, isCopy and isDoubtful are as a logs.Record has them.
	echo               uint64
	isCopy, isDoubtful bool
}

// A Source is one host's folder or, for a host that logs to a database, the folder of that.
type Source struct {
	Host resolver.Runtime
	Dir  string
}

func formatOf(host resolver.Runtime) logs.Format { return hosts.ForRuntime(host).Logs }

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
	// Paths has the files, in no order.
	Paths []string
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
	ledger := ledger{seed: maphash.MakeSeed(), byID: map[uint64]int32{}}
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
	ledger.dropEchoes()
	return ledger.Log
}
