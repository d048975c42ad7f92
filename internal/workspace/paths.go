package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"ocvet/internal/source"
)

// WorkingFolder returns the real path of the folder that ocvet runs in.
var WorkingFolder = sync.OnceValues(func() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", fmt.Errorf("the working folder: %w", err)
	}
	return filepath.EvalSymlinks(dir)
})

// FromHere returns a path relative to the working folder, with slashes.
func FromHere(path string) string {
	if here, err := WorkingFolder(); err == nil {
		if relative, err := filepath.Rel(here, path); err == nil {
			path = relative
		}
	}
	return filepath.ToSlash(path)
}

// Top returns the folder that paths in diffs, SARIF and baselines start from:
// the git root, else the working folder if it holds dir, else dir.
func Top(dir string) string {
	if top := GitRoot(dir); top != "" {
		return top
	}
	if here, err := WorkingFolder(); err == nil {
		if _, inside := Relative(here, dir); inside {
			return here
		}
	}
	return dir
}

// FromTop returns a file's real path relative to a folder, with slashes, or in
// full if it lies outside.
func FromTop(top string, file *source.File) string {
	path := cmp.Or(file.Real, file.Path)
	if relative, inside := Relative(top, path); inside {
		path = relative
	}
	return filepath.ToSlash(path)
}

// Cause strips the path from an error, for a message that names the file itself.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// Relative returns the path from a folder to something at or below it.
func Relative(dir, path string) (string, bool) {
	rel, err := filepath.Rel(dir, path)
	return rel, err == nil && filepath.IsLocal(rel)
}

// join is filepath.Join for a clean folder and one name, without the cleaning.
func join(dir, name string) string {
	return strings.TrimSuffix(dir, string(filepath.Separator)) + string(filepath.Separator) + name
}

// FromHere returns a path relative to the working folder, with slashes.
func (t *Tree) FromHere(path string) string { return FromHere(path) }

// Shown returns a path as output gives it: in full in the live view, else from
// the working folder.
func (t *Tree) Shown(path string) string {
	if t.Live() {
		return filepath.ToSlash(path)
	}
	return t.FromHere(path)
}
