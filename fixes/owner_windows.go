package fixes

import (
	"io/fs"
	"os"
	"syscall"
)

func keepOwner(*os.File, fs.FileInfo) {}

// mayWrite leaves it to the mode, and to the write itself.
func mayWrite(string) bool { return true }

func hasOtherNames(path string, _ fs.FileInfo) bool {
	file, err := os.Open(path)
	if err != nil {
		return false // the write will say why
	}
	defer func() { _ = file.Close() }() // nothing was written
	var info syscall.ByHandleFileInformation
	return syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info) == nil && info.NumberOfLinks > 1
}
