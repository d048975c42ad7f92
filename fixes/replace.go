package fixes

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

const (
	privateFile = 0o600
	privateDir  = 0o700
	sharedDir   = 0o755
	writeBits   = 0o222
	tempSuffix  = ".ocvet-tmp"
	mostLinks   = 40
)

// content is a file's text, or that there is no such file.
type content struct {
	text   string
	absent bool
}

// destination returns where a write to a path lands, past any link, whether or
// not the file and its folders are there yet.
func destination(path string) string {
	for range mostLinks {
		if resolved, err := filepath.EvalSymlinks(path); err == nil || filepath.Dir(path) == path {
			return cmp.Or(resolved, path)
		}
		dir := destination(filepath.Dir(path))
		path = filepath.Join(dir, filepath.Base(path))
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		path = target
		if !filepath.IsAbs(target) {
			path = filepath.Join(dir, target)
		}
	}
	return path
}

// holds checks that a file has the content.
func holds(path string, want content) error {
	data, err := os.ReadFile(path)
	absent := errors.Is(err, fs.ErrNotExist)
	switch {
	case err != nil && !absent:
		return err
	case absent != want.absent || !absent && string(data) != want.text:
		return ErrChanged
	default:
		return nil
	}
}

// replace swaps a file's old content for the new in one step, or leaves it alone.
func (w *Writer) replace(path string, old, changed content) error {
	path = destination(path)
	isUnchanged := func() error { return holds(path, old) }
	if changed.absent {
		if err := isUnchanged(); err != nil {
			return err
		}
		return os.Remove(path)
	}
	if err := os.MkdirAll(filepath.Dir(path), sharedDir); err != nil {
		return err
	}
	like, _ := os.Stat(path) // nil for a new file; holds reports any other error
	settle := func(file *os.File) error { return cmp.Or(makeLike(file, like), file.Sync()) }
	return w.install(path, changed.text, settle, isUnchanged)
}

// makeLike gives a file the owner and mode of another, if there is one.
func makeLike(file *os.File, like fs.FileInfo) error {
	if like == nil {
		return nil
	}
	keepOwner(file, like)
	return file.Chmod(like.Mode().Perm())
}

// checkReplaceable refuses a file that was made read-only, which a rename would
// get past, and one that a rename would part from its other names.
func checkReplaceable(path string) error {
	path = destination(path)
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return checkFolder(filepath.Dir(path))
	}
	switch {
	case err != nil:
		return err
	case info.Mode().Perm()&writeBits == 0 || !mayWrite(path):
		return ErrReadOnly
	case hasOtherNames(path, info):
		return ErrHardLinked
	default:
		return checkFolder(filepath.Dir(path))
	}
}

// checkFolder refuses a folder that a new file cannot be put in. One that is not there yet passes.
func checkFolder(dir string) error {
	if _, err := os.Stat(dir); err == nil && !mayWrite(dir) {
		return fmt.Errorf("its folder cannot be written, so %w", ErrReadOnly)
	}
	return nil
}

// install writes a private temporary file, lets settle finish it, and renames it if a last check passes.
func (w *Writer) install(path, text string, settle func(*os.File) error, check func() error) error {
	// The name is fixed, so the next run clears what a killed one left.
	temp := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+tempSuffix)
	_ = os.Remove(temp) // if it stays, the exclusive open says why
	file, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, privateFile)
	if err != nil {
		return err
	}
	err = cmp.Or(w.fill(file, text), settle(file), file.Close())
	if err == nil {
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

func (w *Writer) fill(file *os.File, text string) error {
	if err := w.before("write"); err != nil {
		return err
	}
	_, err := file.WriteString(text)
	return err
}
