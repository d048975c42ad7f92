// Package history reads OpenCode's database: the approvals that V2 saved, and
// the tool calls of both generations. The file also holds credentials and whole
// conversations. None of that leaves this package, and nothing is ever written.
package history

import (
	"cmp"
	"database/sql"
	"errors"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"ocvet/internal/workspace"
)

// The reasons why a database that is there was not seen. SQLite's own messages
// can quote the file, so they are not passed on.
var (
	ErrLocked     = errors.New("the database is locked")
	ErrDamaged    = errors.New("the database is damaged")
	ErrUnknown    = errors.New("the database does not have the tables of a known OpenCode")
	ErrUnreadable = errors.New("the database cannot be opened")
)

// Database is the path of OpenCode's database. One that does not exist is empty.
type Database string

// Locate returns the database that OpenCode uses on this machine.
func Locate(machine *workspace.SearchPath) Database {
	name := cmp.Or(machine.Getenv("OPENCODE_DB"), "opencode.db")
	if filepath.IsAbs(name) {
		return Database(name)
	}
	return Database(filepath.Join(machine.XDG("XDG_DATA_HOME", ".local/share"), name))
}

// snapshot is the database at one moment, whatever OpenCode writes meanwhile.
type snapshot struct {
	*sql.Tx
	tables map[string]bool
}

// read calls use with a snapshot, unless there is no database.
func (d Database) read(use func(snapshot) error) error {
	path, err := filepath.EvalSymlinks(string(d))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	before, err := os.Stat(path)
	if err != nil || !before.Mode().IsRegular() {
		return ErrUnreadable
	}
	options := optionsFor(path)
	err = readWith(path, options, use)
	if options == atRest && changedSince(path, before) {
		return ErrLocked
	}
	return reason(err)
}

// Even a read-only SQLite creates and rewrites the two files beside a database
// in WAL mode. These options keep it from that.
const (
	// atRest is for a database that nobody has open. It takes no locks.
	atRest = "mode=ro&immutable=1"
	inUse  = "mode=ro&readonly_shm=1&_pragma=busy_timeout(500)"
	plain  = "mode=ro&_pragma=busy_timeout(500)"
)

func optionsFor(path string) string {
	switch {
	case exists(path + "-shm"):
		return inUse
	case !exists(path+"-wal") && isInWALMode(path):
		return atRest
	default:
		return plain
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isInWALMode(path string) bool {
	const versionOffset, walVersion = 18, 2
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	header := make([]byte, versionOffset+1)
	_, err = io.ReadFull(file, header)
	return err == nil && header[versionOffset] == walVersion
}

func changedSince(path string, before fs.FileInfo) bool {
	now, err := os.Stat(path)
	return err != nil || now.Size() != before.Size() || !now.ModTime().Equal(before.ModTime())
}

func readWith(path, options string, use func(snapshot) error) error {
	// A Windows path needs a slash before its drive.
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	transaction, err := db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = transaction.Rollback() }()
	s := snapshot{Tx: transaction, tables: map[string]bool{}}
	var name string
	// Only real tables count. A view could run any query, an endless one too.
	const tables = `SELECT name FROM sqlite_schema WHERE type = 'table'`
	if err := s.each(tables, nil, []any{&name}, func() { s.tables[name] = true }); err != nil {
		return err
	}
	if len(s.tables) == 0 {
		return nil // OpenCode has only just created it.
	}
	return use(s)
}

// each runs a query, and calls visit after it has put each row in the columns.
func (s snapshot) each(query string, arguments, columns []any, visit func()) error {
	rows, err := s.Query(query, arguments...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		visit()
	}
	return rows.Err()
}

// reason turns an error into one of this package's.
func reason(err error) error {
	if err == nil || errors.Is(err, ErrUnknown) {
		return err
	}
	failure, isSQLite := errors.AsType[*sqlite.Error](err)
	if !isSQLite {
		return ErrDamaged
	}
	const primaryCode = 0xff
	switch failure.Code() & primaryCode {
	case codes.SQLITE_BUSY, codes.SQLITE_LOCKED, codes.SQLITE_PROTOCOL:
		return ErrLocked
	case codes.SQLITE_ERROR: // a missing column
		return ErrUnknown
	case codes.SQLITE_CANTOPEN, codes.SQLITE_PERM, codes.SQLITE_READONLY, codes.SQLITE_IOERR:
		return ErrUnreadable
	default:
		return ErrDamaged
	}
}
