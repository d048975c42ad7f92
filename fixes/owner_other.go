//go:build !unix

package fixes

import (
	"io/fs"
	"os"
)

func keepOwner(*os.File, fs.FileInfo) {}

// mayWrite leaves it to the mode, and to the write itself.
func mayWrite(string) bool { return true }

func hasOtherNames(fs.FileInfo) bool { return false }
