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
