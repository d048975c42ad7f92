//go:build unix

package fixes

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner matters when root edits a user's file. Others may not give a file away.
func keepOwner(file *os.File, like fs.FileInfo) {
	if stat, ok := like.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(stat.Uid), int(stat.Gid))
	}
}

// mayWrite reports whether this user may write a file or a folder, on a disk that can be written.
func mayWrite(path string) bool {
	const writeAccess = 2
	return syscall.Access(path, writeAccess) == nil
}

func hasOtherNames(_ string, info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink > 1
}
