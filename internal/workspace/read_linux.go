package workspace

import (
	"strings"
	"sync"
	"syscall"
	"unsafe"

	"ocvet/internal/source"
)

// readPlainFrontmatter returns a file's frontmatter in three system calls, or "" if anything is out of the ordinary.
func readPlainFrontmatter(path string) string {
	const flags = syscall.O_RDONLY | syscall.O_NOFOLLOW | syscall.O_NONBLOCK | syscall.O_NOCTTY | syscall.O_CLOEXEC
	descriptor, err := syscall.Open(path, flags, 0)
	if err != nil {
		return ""
	}
	defer func() { _ = syscall.Close(descriptor) }() // nothing was written
	buffer := heads.Get().(*[headSize]byte)
	defer heads.Put(buffer)
	// Unlike read, pread refuses a pipe.
	length, err := syscall.Pread(descriptor, buffer[:], 0)
	if err != nil {
		return ""
	}
	head := unsafe.String(&buffer[0], length) // only the part that is kept is copied
	end, complete := source.FrontmatterEnd(head)
	if !complete || !strings.HasPrefix(head, "---") {
		return ""
	}
	return strings.Clone(head[:end])
}

var heads = sync.Pool{New: func() any { return new([headSize]byte) }}
