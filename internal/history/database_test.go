package history

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"testing"
	"time"

	"ocvet/internal/history/historytest"
	"ocvet/internal/hosttest"
)

var someProject = Project{Top: filepath.FromSlash("/work/project")}

func filesBeside(t *testing.T, path string) map[string]string {
	entries, err := os.ReadDir(filepath.Dir(path))
	hosttest.Must(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(filepath.Dir(path), entry.Name()))
		hosttest.Must(t, err)
		files[entry.Name()] = string(data)
	}
	return files
}

func TestReadingChangesNoFile(t *testing.T) {
	written := historytest.New(t, filepath.Join(t.TempDir(), "odd #name %41"))
	written.Approve(someProject.Top, "read", "*")
	// A copy of the open database is what a crash leaves: the approval is only in the log.
	crashed := t.TempDir()
	hosttest.Must(t, os.CopyFS(crashed, os.DirFS(filepath.Dir(written.Path))))
	written.Close()
	for _, path := range []string{written.Path, filepath.Join(crashed, "opencode.db")} {
		before := filesBeside(t, path)
		approvals, err := Database(path).Approvals(someProject)
		if err != nil || len(approvals) != 1 {
			t.Errorf("%s: got %v, %v", path, approvals, err)
		}
		if !maps.Equal(before, filesBeside(t, path)) {
			t.Errorf("%s: the files changed", path)
		}
	}
}

func TestReadsWhileOpenCodeWrites(t *testing.T) {
	written := historytest.New(t, t.TempDir())
	written.Approve(someProject.Top, "read", "*")
	written.Exec(`BEGIN IMMEDIATE`)
	written.Approve(someProject.Top, "edit", "*")
	approvals, err := Database(written.Path).Approvals(someProject)
	if err != nil || len(approvals) != 1 || approvals[0].Action != "read" {
		t.Errorf("got %v, %v; want only what was committed", approvals, err)
	}
}

func TestMissingDatabaseIsEmpty(t *testing.T) {
	path := filepath.Join(t.TempDir(), "opencode.db")
	approvals, err := Database(path).Approvals(someProject)
	if approvals != nil || err != nil || exists(path) {
		t.Errorf("got %v, %v", approvals, err)
	}
}

func TestDatabaseThatCannotBeSeen(t *testing.T) {
	replace := func(d *historytest.Database, change func([]byte) []byte) {
		d.Close()
		data, err := os.ReadFile(d.Path)
		hosttest.Must(t, err)
		hosttest.Must(t, os.WriteFile(d.Path, change(data), 0o600))
	}
	tests := map[string]struct {
		spoil func(*historytest.Database)
		want  error
	}{
		"locked": {want: ErrLocked, spoil: func(d *historytest.Database) {
			d.Exec(`PRAGMA journal_mode = DELETE; BEGIN EXCLUSIVE`)
		}},
		"text": {want: ErrDamaged, spoil: func(d *historytest.Database) {
			replace(d, func([]byte) []byte { return []byte("a password, and no database at all") })
		}},
		"cut short": {want: ErrDamaged, spoil: func(d *historytest.Database) {
			replace(d, func(data []byte) []byte { return data[:5000] })
		}},
		"other tables": {want: ErrUnknown, spoil: func(d *historytest.Database) {
			d.Exec(`DROP TABLE permission; DROP TABLE part; DROP TABLE session_v2`)
		}},
		"other columns": {want: ErrUnknown, spoil: func(d *historytest.Database) {
			d.Exec(`ALTER TABLE permission DROP action; ALTER TABLE session DROP directory`)
		}},
		"a folder": {want: ErrUnreadable, spoil: func(d *historytest.Database) { d.Path = filepath.Dir(d.Path) }},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			written := historytest.New(t, t.TempDir())
			test.spoil(written)
			_, approvalsErr := Database(written.Path).Approvals(someProject)
			callsErr := Database(written.Path).Calls(someProject.Top, time.Time{}, func(Call) {})
			if !errors.Is(approvalsErr, test.want) || !errors.Is(callsErr, test.want) {
				t.Errorf("got %v and %v, want %v", approvalsErr, callsErr, test.want)
			}
		})
	}
}
