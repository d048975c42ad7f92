package workspace

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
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
