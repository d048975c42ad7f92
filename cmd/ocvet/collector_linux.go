package main

import "syscall"

// memoryLimit makes the collector work harder under ulimit -v, so that a huge input still fits.
// Go's runtime reserves most of a gigabyte of addresses for itself.
func memoryLimit() int64 {
	addresses := syscall.Rlimit{Cur: 1 << 62}
	_ = syscall.Getrlimit(syscall.RLIMIT_AS, &addresses) // unknown is as good as none
	return int64(addresses.Cur / 5)
}
