package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Environment is where ocvet was started: what relative paths start from, and its variables.
type Environment struct {
	// Dir is the real path of the working folder.
	Dir string
	// Variables reads an environment variable. If it is nil, none is set.
	Variables func(name string) string
	// MayFetch lets git fetch the files that a partial clone lacks.
	MayFetch bool
}

// ProcessEnvironment returns the environment of this process.
func ProcessEnvironment() (Environment, error) {
	dir, err := os.Getwd()
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return Environment{}, fmt.Errorf("the working folder: %w", err)
	}
	return Environment{Dir: dir, Variables: os.Getenv}, nil
}

// Getenv returns a variable, or "" if it is not set.
func (e Environment) Getenv(name string) string {
	if e.Variables == nil {
		return ""
	}
	return e.Variables(name)
}

// Abs returns a clean, absolute path. It follows no link.
func (e Environment) Abs(path string) string { return filepath.Clean(e.fromDir(path)) }

// fromDir makes a path absolute without cleaning it, which would change where ".." leads after a link.
func (e Environment) fromDir(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return join(e.Dir, path)
}

// RealPath returns the absolute path, past any link, of something that exists.
func (e Environment) RealPath(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(e.fromDir(path))
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, Cause(err))
	}
	return resolved, nil
}

// FuturePath is RealPath for a file that may not have been saved yet.
func (e Environment) FuturePath(path string) (string, error) {
	resolved, err := e.RealPath(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return resolved, err
	}
	path = e.Abs(path)
	if filepath.Dir(path) == path {
		return "", err
	}
	dir, err := e.FuturePath(filepath.Dir(path))
	return filepath.Join(dir, filepath.Base(path)), err
}

// FromHere returns a path relative to the working folder, with slashes.
func (e Environment) FromHere(path string) string {
	if relative, err := filepath.Rel(e.Dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// Top returns the folder that paths in diffs, SARIF and baselines start from:
// the git root, else the working folder if it holds dir, else dir.
func (e Environment) Top(dir string) string {
	if repository := e.Repository(dir); repository != nil {
		return repository.Top
	}
	if Holds(e.Dir, dir) {
		return e.Dir
	}
	return dir
}
