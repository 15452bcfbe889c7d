package usage

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/afero"

	"gsd-install/hosts/logs"
)

// A logSearch collects the log files of one source. Like the host, it follows symbolic links.
type logSearch struct {
	disk   afero.Fs
	format logs.Format
	since  time.Time
	// linked has the folders that links have led to, so that a cycle of links ends.
	linked []fs.FileInfo

	paths []string
	// errs has an error for each place that may have logs and is passed over.
	errs []error
}

// findLogs finds the source's log files, except for those that were last written before since.
func findLogs(disk afero.Fs, source Source, since time.Time) *logSearch {
	s := &logSearch{disk: disk, format: formatOf(source.Host), since: since}
	for _, place := range source.Folders() {
		info, err := disk.Stat(place)
		switch {
		case err != nil:
			s.noteMissing(place, err)
		case info.IsDir():
			s.linked = append(s.linked, info)
			s.searchFolder(place)
		case place == source.Extra && !slices.Contains(s.paths, place):
			s.paths = append(s.paths, place)
		}
	}
	if database := s.format.Database; database != nil {
		earlier := filepath.Join(source.Dir, database.EarlierStore)
		if isEmpty, err := afero.IsEmpty(disk, earlier); err == nil && !isEmpty {
			s.errs = append(s.errs, fmt.Errorf("%s: is in the format of an older version, and is not read; "+
				"only the requests that the host has copied into its database are counted", earlier))
		}
	}
	return s
}

// noteMissing records why a place cannot be read, unless it simply is not there.
func (s *logSearch) noteMissing(place string, err error) {
	if !errors.Is(err, fs.ErrNotExist) {
		s.errs = append(s.errs, err)
		return
	}
	if lstater, hasLinks := s.disk.(afero.Lstater); hasLinks {
		if _, _, err := lstater.LstatIfPossible(place); err == nil {
			s.errs = append(s.errs, fmt.Errorf("%s: is a link to nothing, so any logs behind it are not counted", place))
		}
	}
}

func (s *logSearch) searchFolder(dir string) {
	isDatabase := s.format.Database != nil
	infos, err := afero.ReadDir(s.disk, dir)
	if err != nil {
		s.noteMissing(dir, err)
	}
	for _, info := range infos {
		name := info.Name()
		path := filepath.Join(dir, name)
		if info.Mode()&fs.ModeSymlink != 0 {
			if info = s.follow(path); info == nil {
				continue
			}
		}
		// A database's modification time proves nothing, because its newest rows are in the write-ahead log beside it.
		mayBeRecent := isDatabase || !info.ModTime().Before(s.since)
		switch {
		case info.IsDir() && !isDatabase:
			s.searchFolder(path)
		case !info.IsDir() && mayBeRecent && s.format.IsLog(name):
			s.paths = append(s.paths, path)
		}
	}
}

// follow returns what a link leads to. It returns nil if that is nothing, or a folder that a link has led to before.
func (s *logSearch) follow(link string) fs.FileInfo {
	info, err := s.disk.Stat(link)
	if err != nil {
		s.noteMissing(link, err)
		return nil
	}
	if !info.IsDir() {
		return info
	}
	if slices.ContainsFunc(s.linked, func(seen fs.FileInfo) bool { return os.SameFile(seen, info) }) {
		return nil
	}
	s.linked = append(s.linked, info)
	return info
}
