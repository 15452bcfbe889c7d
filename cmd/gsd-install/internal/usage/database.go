package usage

import (
	"fmt"
	"net/url"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/tidwall/gjson"

	"gsd-install/hosts/logs"
	"gsd-install/internal/text"
)

// readDatabase reads the requests in a SQLite log, which its host may be writing to at the same time. SQLite opens the
// file on the real disk, not through f.disk.
func (f *logFile) readDatabase(database *logs.Database, view logs.File) (err error) {
	const busyTimeout, maxRowBytes = 5 * time.Second, 16 << 20
	// The driver panics when SQLite runs out of its memory, which a damaged or huge record can cause.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	// The whole path is escaped, so that a drive letter or a share name is never parsed as part of the URI's syntax.
	address := url.URL{Scheme: "file", Opaque: url.PathEscape(f.path), RawQuery: "mode=ro"}
	if _, err := f.disk.Stat(f.path + "-wal"); err != nil {
		// With no write-ahead log, no host has the database open. This option keeps SQLite from creating files beside it.
		address.RawQuery += "&immutable=1"
	}
	connection, err := sqlite3.OpenFlags(address.String(), sqlite3.OPEN_READONLY|sqlite3.OPEN_URI)
	if err != nil {
		return err
	}
	defer connection.Close()
	if err := connection.BusyTimeout(busyTimeout); err != nil {
		return err
	}
	rows, _, err := connection.Prepare(database.Query)
	if err != nil {
		return err
	}
	defer rows.Close()
	if err := rows.BindInt(1, maxRowBytes); err != nil {
		return err
	}
	for rows.Step() {
		row := rows.ColumnText(0)
		ok := text.IsJSON(row) && database.Read(view, gjson.Parse(row))
		if !ok {
			f.unreadLines++
		}
	}
	return rows.Err()
}
