package workspace

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"runtime"
	"strings"

	"ocvet/internal/source"
)

// FromHere returns a path relative to the working folder, with slashes.
func (t *Tree) FromHere(path string) string { return t.env.FromHere(path) }

// Shown returns a path as output gives it: in full in the live view, else from
// the working folder.
func (t *Tree) Shown(path string) string {
	if t.Live() {
		return filepath.ToSlash(path)
	}
	return t.FromHere(path)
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
	relative, err := filepath.Rel(dir, path)
	return relative, err == nil && filepath.IsLocal(relative)
}

// Holds reports whether a path is a folder or lies below it.
func Holds(dir, path string) bool {
	// Windows ignores case, and a relative folder need not be spelled at the start of the path.
	if runtime.GOOS == "windows" || !filepath.IsAbs(dir) {
		_, inside := Relative(dir, path)
		return inside
	}
	rest, found := strings.CutPrefix(filepath.Clean(path), strings.TrimSuffix(filepath.Clean(dir), "/"))
	return found && (rest == "" || rest[0] == '/')
}

// slashPathFrom returns the path, with slashes, from a clean folder to a clean path below it.
func slashPathFrom(dir, path string) string {
	return filepath.ToSlash(strings.TrimPrefix(path[len(dir):], string(filepath.Separator)))
}

// ancestors lists the folders from the top of the file system down to dir.
func ancestors(dir string) []string {
	if parent := filepath.Dir(dir); parent != dir {
		return append(ancestors(parent), dir)
	}
	return []string{dir}
}

// join is filepath.Join for a clean folder and one name, without the cleaning.
func join(dir, name string) string {
	const separator = string(filepath.Separator)
	return strings.TrimSuffix(dir, separator) + separator + name
}

// foldersAround returns the paths, and every folder above one of them.
func foldersAround(paths []string) map[string]bool {
	around := map[string]bool{}
	for _, path := range paths {
		for ; !around[path]; path = filepath.Dir(path) {
			around[path] = true
		}
	}
	return around
}
