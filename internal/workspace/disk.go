package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"ocvet/internal/source"
)

// disk is the store of this machine's files.
type disk struct{}

func (disk) list(dir string) ([]child, error) {
	entries, err := os.ReadDir(dir)
	children := make([]child, len(entries))
	for i, entry := range entries {
		children[i] = child{name: entry.Name(), kind: kindOf(entry.Type())}
	}
	return children, err
}

func (disk) readlink(path string) (string, error) { return os.Readlink(path) }

func (disk) read(path string, limit int) (string, error) {
	// Without blocking, a pipe that took the file's place cannot hang the run.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }() // nothing was written
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)
	buffer.Reset()
	_, err = buffer.ReadFrom(io.LimitReader(file, int64(limit)))
	return buffer.String(), err
}

var buffers = sync.Pool{New: func() any { return bytes.NewBuffer(make([]byte, 0, 2*headSize)) }}

func (disk) close() error { return nil }

func kindOf(mode fs.FileMode) Kind {
	switch {
	case mode.IsRegular():
		return File
	case mode.IsDir():
		return Dir
	case mode&fs.ModeSymlink != 0:
		return link
	default:
		return Special
	}
}

// At returns the entry at an absolute path of this machine.
func At(path string) Entry {
	entry := Entry{Name: filepath.Base(path), Path: path}
	entry.Real, entry.Kind = statDisk(path)
	return entry
}

// statDisk follows links. For a missing file it returns where one would be made.
func statDisk(path string) (string, Kind) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
		return path, Missing
	case errors.Is(err, fs.ErrPermission):
		return path, Unknown
	case err != nil:
		return path, Special
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return path, kindOf(info.Mode())
}

// ReadNamed reads a file that the command line names, up to a size in MiB.
func ReadNamed(path string, mebibytes int) (*source.File, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	absolute = filepath.Join(At(filepath.Dir(absolute)).Real, filepath.Base(absolute))
	limit := mebibytes << 20
	text, err := disk{}.read(path, limit+1)
	if len(text) > limit {
		err = fmt.Errorf("it is larger than %d MiB", mebibytes)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, Cause(err))
	}
	return &source.File{Path: absolute, Real: absolute, Text: text}, nil
}

// isFile is quicker than At, which also finds the real path.
func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
