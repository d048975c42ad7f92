package history

import (
	"database/sql"
	"path/filepath"
	"slices"
)

// Folders returns each folder that a session of either generation was started in, sorted.
func (d Database) Folders() ([]string, error) {
	var folders []string
	var started sql.NullString
	keep := func() {
		if filepath.IsAbs(started.String) {
			folders = append(folders, filepath.Clean(started.String))
		}
	}
	err := d.read(func(s snapshot) error {
		for _, l := range layouts() {
			if !s.tables[l.sessions] {
				continue
			}
			if err := s.each(`SELECT DISTINCT directory FROM `+l.sessions, nil, []any{&started}, keep); err != nil {
				return err
			}
		}
		return nil
	})
	slices.Sort(folders)
	return slices.Compact(folders), err
}
