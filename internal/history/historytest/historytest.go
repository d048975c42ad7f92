// Package historytest makes databases like OpenCode's, for tests.
package historytest

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	_ "modernc.org/sqlite" // the driver
)

// Output is what every recorded tool returned. It must never be shown.
const Output = "private-tool-output"

const schema = `PRAGMA journal_mode = WAL;
PRAGMA synchronous = OFF;
CREATE TABLE project (id text PRIMARY KEY, worktree text);
CREATE TABLE permission (id text PRIMARY KEY, project_id text, action text, resource text, time_created integer);
CREATE TABLE session (id text PRIMARY KEY, directory text);
CREATE TABLE message (id text PRIMARY KEY, data text);
CREATE TABLE part (id text PRIMARY KEY, message_id text, session_id text, time_created integer, data text);
CREATE TABLE session_v2 (id text PRIMARY KEY, directory text);
CREATE TABLE session_message (id text PRIMARY KEY, session_id text, type text, time_created integer, data text);`

// Test is what a database needs of the test, or the benchmark, that makes it.
type Test interface {
	Helper()
	Fatal(arguments ...any)
	Cleanup(func())
}

// Database is open for writing, as it is while OpenCode runs. It has the tables of both generations.
type Database struct {
	Path string

	t      Test
	db     *sql.DB
	lastID int
}

// New creates the database in its usual place under a home folder.
func New(t Test, home string) *Database {
	t.Helper()
	d := &Database{Path: filepath.Join(home, ".local", "share", "opencode", "opencode.db"), t: t}
	d.must(os.MkdirAll(filepath.Dir(d.Path), 0o700))
	db, err := sql.Open("sqlite", d.Path)
	d.must(err)
	db.SetMaxOpenConns(1)
	d.db = db
	t.Cleanup(d.Close)
	d.Exec(schema)
	return d
}

// Close does what OpenCode does when it ends.
func (d *Database) Close() { d.must(d.db.Close()) }

// Exec runs statements.
func (d *Database) Exec(statements string, arguments ...any) {
	d.t.Helper()
	_, err := d.db.Exec(statements, arguments...)
	d.must(err)
}

func (d *Database) must(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d *Database) newID(prefix string) string {
	d.lastID++
	return fmt.Sprintf("%s_%07d", prefix, d.lastID)
}

// Approve saves an approval for the project in a folder, and returns its id.
func (d *Database) Approve(folder, action, resource string) string {
	id := d.newID("psv")
	d.Exec(`INSERT OR IGNORE INTO project VALUES (?1, ?1)`, folder)
	d.Exec(`INSERT INTO permission VALUES (?, ?, ?, ?, ?)`, id, folder, action, resource, d.lastID)
	return id
}

// Call is a tool call to record.
type Call struct {
	Folder, Agent, Tool string
	Input               map[string]string
	Rejected            bool
	Age                 time.Duration
}

func (c Call) state() string {
	status := "completed"
	if c.Rejected {
		status = "error"
	}
	input, _ := json.Marshal(c.Input)
	return fmt.Sprintf(`{"status":%q,"input":%s,"output":%q}`, status, input, Output)
}

func (c Call) created() int64 { return time.Now().Add(-c.Age).UnixMilli() }

// RecordV1 stores a call as V1 does.
func (d *Database) RecordV1(c Call) {
	message := d.newID("msg")
	part := fmt.Sprintf(`{"type":"tool","tool":%q,"state":%s}`, c.Tool, c.state())
	d.Exec(`INSERT OR IGNORE INTO session VALUES (?1, ?1)`, c.Folder)
	d.Exec(`INSERT INTO message VALUES (?, ?)`, message, fmt.Sprintf(`{"role":"assistant","agent":%q}`, c.Agent))
	d.Exec(`INSERT INTO part VALUES (?, ?, ?, ?, ?)`, d.newID("prt"), message, c.Folder, c.created(), part)
}

// RecordV2 stores a call as V2 does.
func (d *Database) RecordV2(c Call) {
	const shape = `{"agent":%q,"content":[{"type":"text","text":%q},{"type":"tool","name":%q,"state":%s}]}`
	message := fmt.Sprintf(shape, c.Agent, Output, c.Tool, c.state())
	d.Exec(`INSERT OR IGNORE INTO session_v2 VALUES (?1, ?1)`, c.Folder)
	d.Exec(`INSERT INTO session_message VALUES (?, ?, 'assistant', ?, ?)`, d.newID("msg"), c.Folder, c.created(), message)
}
