package fixes

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

const (
	privateFile = 0o600
	privateDir  = 0o700
	tempSuffix  = ".ocvet-tmp"
)

// destination returns where a write to a path lands, past any link, whether or
// not the file and its folders are there yet.
func destination(path string) string {
	for range 40 {
		if resolved, err := filepath.EvalSymlinks(path); err == nil || filepath.Dir(path) == path {
			return cmp.Or(resolved, path)
		}
		dir := destination(filepath.Dir(path))
		path = filepath.Join(dir, filepath.Base(path))
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if path = target; !filepath.IsAbs(target) {
			path = filepath.Join(dir, target)
		}
	}
	return path
}

// holds checks that a file has the text or, for nil, is not there.
func holds(path string, text *string) error {
	data, err := os.ReadFile(path)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case err != nil && !missing:
		return err
	case missing != (text == nil) || text != nil && string(data) != *text:
		return ErrChanged
	default:
		return nil
	}
}

// replace swaps a file's old text for the new in one step, or leaves it alone.
// A nil text stands for no file.
func (w *Writer) replace(path string, old, text *string) error {
	path = destination(path)
	if text == nil {
		if err := holds(path, old); err != nil {
			return err
		}
		return os.Remove(path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	like, _ := os.Stat(path) // nil for a new file; holds reports any other error
	if like != nil {         // a rename would get past a file that was made read-only
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		_ = file.Close() // nothing was written
	}
	return w.install(path, *text, like, func() error { return holds(path, old) })
}

// install writes a temporary file, and renames it if a last check passes. It
// takes its mode and owner from like, and is private if that is nil.
func (w *Writer) install(path, text string, like fs.FileInfo, check func() error) error {
	// The name is fixed, so the next run clears what a killed one left.
	temp := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+tempSuffix)
	_ = os.Remove(temp) // if it stays, the exclusive open says why
	file, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, privateFile)
	if err != nil {
		return err
	}
	if err = w.before("write"); err == nil {
		_, err = file.WriteString(text)
	}
	if err == nil && like != nil {
		keepOwner(file, like)
		err = file.Chmod(like.Mode().Perm())
	}
	if err = cmp.Or(err, file.Sync(), file.Close()); err == nil {
		err = cmp.Or(w.before("rename"), check())
	}
	if err == nil {
		err = os.Rename(temp, path)
	}
	if err != nil {
		_ = os.Remove(temp) // the first error is the one to tell
	}
	return err
}
