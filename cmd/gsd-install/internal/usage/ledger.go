package usage

import (
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/afero"

	"gsd-install/resolver"
)

// A ledger gathers the files' requests.
type ledger struct {
	Log
	mutex sync.Mutex
	seed  maphash.Seed
	byID  map[uint64]int32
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
		case f.Database != nil && info.IsDir() && filepath.Clean(path) != dir:
			return filepath.SkipDir
		case f.IsLog(info.Name()) && (f.Database != nil || !info.ModTime().Before(since)): // its newest rows lie beside it
			files = append(files, &logFile{disk: disk, host: host, format: &f, path: path, seed: l.seed})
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
	l.Paths = append(l.Paths, file.path)
	l.UnreadLines += file.unreadLines
	if file.lacksUsage {
		l.FilesWithoutUsage++
	}
	if err != nil {
		l.Errors = append(l.Errors, fmt.Errorf("%s: cannot be read to its end: %w", file.path, err))
	}
	for i, request := range file.requests {
		id := file.ids[i]
		at, isKnown := l.byID[id]
		if isKnown && request.isDoubtful && l.Requests[at].isDoubtful && request.Output != l.Requests[at].Output {
			id += uint64(request.Output) + 1 // two whole replies that differ are two requests
			at, isKnown = l.byID[id]
		}
		if !isKnown {
			l.byID[id] = int32(len(l.Requests))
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
	earlier := cmp.Compare(other.UnixMilli, r.UnixMilli) // a resumed session repeats a request under a later time
	return cmp.Or(cmp.Compare(r.Output, other.Output), earlier, strings.Compare(other.Spawn, r.Spawn)) > 0
}

// dropEchoes removes the copies that have another id than their original.
func (l *ledger) dropEchoes() {
	originals := map[uint64]bool{}
	for _, request := range l.Requests {
		if request.echo != 0 && !request.isCopy {
			originals[request.echo] = true
		}
	}
	l.Requests = slices.DeleteFunc(l.Requests, func(r Request) bool { return r.isCopy && originals[r.echo] })
}
