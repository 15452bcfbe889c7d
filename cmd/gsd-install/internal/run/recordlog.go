package run

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/afero"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/store"
	"gsd-install/internal/text"
	"gsd-install/resolver"
	"gsd-install/resolver/governance"
)

// A RecordLog is a JSON Lines file of records. The zero value discards them.
type RecordLog struct{ File afero.File }

// OpenRecordLog opens or creates the log at path, for appending. It returns the zero RecordLog if path is empty.
// Call it before the run, so that no work is done that cannot be recorded.
func OpenRecordLog(ws *workspace.Workspace, path string) (RecordLog, error) {
	if path == "" {
		return RecordLog{}, nil
	}
	if err := store.Allow(ws.Disk, ws.Absolute(path)); err != nil {
		return RecordLog{}, err
	}
	file, err := ws.Disk.Fs.OpenFile(ws.Absolute(path), os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return RecordLog{}, workspace.OpenError(path, err)
	}
	return RecordLog{file}, nil
}

// AppendAndClose appends the record and closes the log. It first sets the record's time, and gives a record with no
// slice ID one that is made of the agent's name and that time.
func (l RecordLog) AppendAndClose(record *governance.Record, agent resolver.Agent) error {
	if l.File == nil {
		return nil
	}
	record.Timestamp = time.Now().UTC().Truncate(time.Second)
	if record.SliceID == "" {
		record.SliceID = agent.FileName + "-" + record.Timestamp.Format("20060102T150405Z")
	}
	appendErr := l.Append(text.JSON(record))
	return errors.Join(appendErr, l.Close())
}

// Close closes the log's file.
func (l RecordLog) Close() error {
	if l.File == nil {
		return nil
	}
	return l.File.Close()
}

// Append adds one line to the log. It uses a single write, so that concurrent runs can share a log, and then syncs the
// file, so that a crash does not lose the line. Its error includes the line.
func (l RecordLog) Append(line json.RawMessage) error {
	if l.File == nil {
		return nil
	}
	_, err := l.File.WriteString(l.missingLineEnd() + string(line) + "\n")
	if err == nil && l.canSync() {
		err = l.File.Sync()
	}
	if err != nil {
		return fmt.Errorf("%s: cannot append the record: %w; it was: %s", l.File.Name(), err, line)
	}
	return nil
}

// canSync reports whether the log is a regular file. Syncing a pipe or a terminal fails.
func (l RecordLog) canSync() bool {
	info, err := l.File.Stat()
	return err == nil && info.Mode().IsRegular()
}

// missingLineEnd returns a newline if the log's last line lacks one, and otherwise "".
func (l RecordLog) missingLineEnd() string {
	last := []byte{'\n'}
	if info, err := l.File.Stat(); err == nil && info.Size() > 0 {
		_, _ = l.File.ReadAt(last, info.Size()-1) // if the read fails, last is still a newline
	}
	if last[0] == '\n' {
		return ""
	}
	return "\n"
}
