package cli

import "runtime/debug"

// The budget of a job counts what is live. These keep garbage from doubling that.

// limitGarbage has the collector work harder as the process nears maxMemory. The
// function returned undoes that.
func limitGarbage(maxMemory int64) (undo func()) {
	const runtimeBytes, leastBytes = 5 << 20, 5 << 20
	before := debug.SetMemoryLimit(-1)
	debug.SetMemoryLimit(min(before-runtimeBytes, max(maxMemory, leastBytes)) + runtimeBytes)
	return func() { debug.SetMemoryLimit(before) }
}

// collectOften is for a long pass over a stream. The heap is mostly buffers
// without pointers, so a collection costs little.
func collectOften() (undo func()) { return setGCPercent(10) }

// collectSeldom is for many small jobs, each of which would fill a small heap.
func collectSeldom() (undo func()) { return setGCPercent(400) }

func setGCPercent(percent int) (undo func()) {
	before := debug.SetGCPercent(percent)
	return func() { debug.SetGCPercent(before) }
}
