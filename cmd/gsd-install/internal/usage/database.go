package usage

import (
	"net/url"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/tidwall/gjson"

	"gsd-install/hosts/logs"
	"gsd-install/internal/text"
)

// query reads a database while its host may be writing to it. SQLite opens the real disk.
func (f *logFile) query(database *logs.Database, view logs.File) error {
	const patience = 5 * time.Second
	// The path is escaped whole, so that a drive's letter or a share's name is never taken for a part of the URI.
	address := url.URL{Scheme: "file", Opaque: url.PathEscape(f.path), RawQuery: "mode=ro"}
	if _, err := f.disk.Stat(f.path + "-wal"); err != nil {
		address.RawQuery += "&immutable=1" // no host has it open, and so we make no file beside it
	}
	connection, err := sqlite3.OpenFlags(address.String(), sqlite3.OPEN_READONLY|sqlite3.OPEN_URI)
	if err != nil {
		return err
	}
	defer connection.Close()
	if err := connection.BusyTimeout(patience); err != nil {
		return err
	}
	rows, _, err := connection.Prepare(database.Query)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Step() {
		if row := rows.ColumnText(0); !text.IsJSON(row) || !database.Read(view, gjson.Parse(row)) {
			f.unreadLines++
		}
	}
	return rows.Err()
}
