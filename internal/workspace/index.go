package workspace

import (
	"bytes"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"
)

// index lists what git tracks, as paths from the top with slashes.
type index struct {
	// paths are sorted.
	paths, submodules []string
	// skipped holds git's id for each path that need not be on the disk.
	skipped map[string]string
}

// readIndex returns nil if git cannot be asked.
func (r *Repository) readIndex() *index {
	out, err := r.Git(r.Top, "ls-files", "-z", "-t", "--stage")
	if err != nil {
		return nil
	}
	tracked := &index{skipped: map[string]string{}}
	// A record is "STATUS MODE ID STAGE\tPATH".
	for record := range strings.SplitSeq(strings.TrimSuffix(out, "\x00"), "\x00") {
		about, path, _ := strings.Cut(record, "\t")
		status, rest, _ := strings.Cut(about, " ")
		tracked.paths = append(tracked.paths, path)
		if status == "S" {
			_, idAndStage, _ := strings.Cut(rest, " ")
			tracked.skipped[path], _, _ = strings.Cut(idAndStage, " ")
		}
		if strings.HasPrefix(rest, submoduleMode) {
			tracked.submodules = append(tracked.submodules, path)
		}
	}
	return tracked
}

// tracks reports whether git tracks a file, or anything in a folder. If git could
// not be asked, everything counts as tracked, so that nothing is left out.
func (tracked *index) tracks(path string) bool {
	if tracked == nil {
		return true
	}
	if _, found := slices.BinarySearch(tracked.paths, path); found {
		return true
	}
	next, _ := slices.BinarySearch(tracked.paths, path+"/")
	return next < len(tracked.paths) && strings.HasPrefix(tracked.paths[next], path+"/")
}

// indexFile is what the bytes of git's index show at a glance. It only ever spares a question to git.
type indexFile struct {
	// wholePaths is the file's text if that is short and spells out every tracked path, else "".
	wholePaths string
	// submodules holds what stands in the place of a path after each mode of a submodule.
	submodules []string
	// split is set if some entries may be in another file.
	split bool
}

const (
	indexChunk = 256 << 10
	// modeToPath is how far an entry's path is from the end of its mode, in a plain index.
	modeToPath = 34
	// chunkOverlap is enough for a mode to stand whole, with the start of its path, in one of two chunks.
	chunkOverlap = 64
)

// readIndexFile goes through the file in chunks, as it can have many megabytes.
func readIndexFile(path string) indexFile {
	var found indexFile
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return found
	}
	defer func() { _ = file.Close() }() // nothing was written
	size, _ := file.Seek(0, io.SeekEnd) // what has no size is no index
	buffer := make([]byte, min(size, indexChunk+chunkOverlap))
	for offset := int64(0); offset < size; offset += indexChunk {
		length, _ := file.ReadAt(buffer, offset) // the last chunk is short
		found.scan(buffer[:length])
	}
	if size <= indexChunk && !found.split && spellsOutPaths(string(buffer)) {
		found.wholePaths = string(buffer)
	}
	return found
}

func (f *indexFile) scan(chunk []byte) {
	f.split = f.split || bytes.Contains(chunk, []byte("link\x00"))
	// The search leaves out the mode's leading zeros, since an index is full of those.
	const zeros, restOfMode = "\x00\x00", "\xe0\x00"
	for rest := chunk; ; {
		_, after, found := bytes.Cut(rest, []byte(restOfMode))
		if !found || len(after) <= modeToPath {
			return
		}
		if bytes.HasSuffix(chunk[:len(chunk)-len(after)], []byte(zeros+restOfMode)) {
			path, _, _ := bytes.Cut(after[modeToPath:], []byte{0})
			f.submodules = append(f.submodules, string(path))
		}
		rest = after
	}
}

// spellsOutPaths holds for versions 2 and 3, in which each path stands whole and ends in a zero
// byte. Version 4 shortens the paths, and a sparse index leaves some out.
func spellsOutPaths(text string) bool {
	isPlain := strings.HasPrefix(text, "DIRC\x00\x00\x00\x02") || strings.HasPrefix(text, "DIRC\x00\x00\x00\x03")
	return isPlain && !strings.Contains(text, "sdir\x00")
}

// mayTrack is false only if git surely tracks nothing at or under a path.
func (f indexFile) mayTrack(path string) bool {
	paths := f.wholePaths
	return paths == "" || strings.Contains(paths, path+"\x00") || strings.Contains(paths, path+"/")
}

// mayHaveOtherSubmodules is false only if the index surely has no submodule but the named ones.
func (f indexFile) mayHaveOtherSubmodules(named []string) bool {
	return f.split || slices.ContainsFunc(f.submodules, func(path string) bool { return !slices.Contains(named, path) })
}
