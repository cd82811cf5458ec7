package sidecar

import (
	"os"
	"sync/atomic"
	"time"
)

// A listing is the names in a directory, or the first of them.
type listing struct {
	dir     os.FileInfo
	names   []string
	partial bool
}

// latest serves the next raster of the same directory, since listing that takes
// longer than reading a small file.
var latest atomic.Pointer[listing]

// listingOf looks at no more than so many entries, or at all if most is 0.
func listingOf(dir string, most int) *listing {
	info, err := os.Stat(dir + ".")
	if err != nil {
		return &listing{partial: true}
	}
	if l := latest.Load(); l != nil && (most > 0 || !l.partial) && os.SameFile(l.dir, info) && l.dir.ModTime().Equal(info.ModTime()) {
		return l
	}
	// A change within one tick of the file system's clock would leave the time as it is.
	tick := 100 * time.Millisecond
	if info.ModTime().Nanosecond() == 0 {
		tick = 3 * time.Second
	}
	isSettled := time.Since(info.ModTime()) > tick
	d, err := os.Open(dir + ".")
	if err != nil {
		return &listing{partial: true}
	}
	defer d.Close()
	names, err := d.Readdirnames(most)
	l := &listing{info, names, err != nil || most > 0 && len(names) == most}
	if isSettled && most > 0 {
		latest.Store(l)
	}
	return l
}
