//go:build !linux

package main

import "math"

func memoryLimit() int64 { return math.MaxInt64 }
