package main

import (
	"runtime"
	"runtime/debug"
)

// headroom is never touched, so it takes no memory. The collector counts it as
// live, and so runs less often on a heap of middling size.
var headroom []byte

// tuneCollector puts off the first collection until about 24 MiB are in use, which a typical run never reaches.
func tuneCollector() {
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(44 << 20)
	headroom = make([]byte, 12<<20)
	runtime.KeepAlive(headroom)
	// Nothing refers to the marker, so the first collection ends the delay.
	marker := new([32]byte)
	const frugalPace = 50 // collecting takes little of the time, so the heap is kept small
	runtime.AddCleanup(marker, resumeCollecting, frugalPace)
}

func resumeCollecting(pace int) {
	debug.SetGCPercent(pace)
	debug.SetMemoryLimit(memoryLimit())
}
