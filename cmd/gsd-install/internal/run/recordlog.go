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

// A RecordLog is a JSON Lines file of records. The zero value keeps none.
type RecordLog struct{ file afero.File }

// OpenRecordLog comes before the run, so that no work is done that cannot be recorded.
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

// AppendAndClose writes the line in one piece, so that runs can share a log.
func (l RecordLog) AppendAndClose(record *governance.Record, agent resolver.Agent) error {
	if l.file == nil {
		return nil
	}
	record.Timestamp = time.Now().UTC().Truncate(time.Second)
	if record.SliceID == "" {
		record.SliceID = agent.FileName + "-" + record.Timestamp.Format("20060102T150405Z")
	}
	return errors.Join(l.Append(text.JSON(record)), l.Close())
}

// Close ends the log.
func (l RecordLog) Close() error {
	if l.file == nil {
		return nil
	}
	return l.file.Close()
}

// Append flushes the line, so that a kill does not lose it.
func (l RecordLog) Append(line json.RawMessage) error {
	if l.file == nil {
		return nil
	}
	_, err := l.file.WriteString(l.missingLineEnd() + string(line) + "\n")
	if info, unknown := l.file.Stat(); err == nil && unknown == nil && info.Mode().IsRegular() {
		err = l.file.Sync()
	}
	if err != nil {
		return fmt.Errorf("%s: cannot append the record: %w; it was: %s", l.file.Name(), err, line)
	}
	return nil
}

func (l RecordLog) missingLineEnd() string {
	last := []byte{'\n'}
	if info, err := l.file.Stat(); err == nil && info.Size() > 0 {
		_, _ = l.file.ReadAt(last, info.Size()-1) // unread, it stays a line end
	}
	if last[0] == '\n' {
		return ""
	}
	return "\n"
}
