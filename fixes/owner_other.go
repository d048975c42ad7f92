//go:build !unix

package fixes

import (
	"io/fs"
	"os"
)

func keepOwner(*os.File, fs.FileInfo) {}
