// Package sysmem asks the system how much memory this process can have.
package sysmem

import (
	"math"
	"sync"
)

// Machine returns the bytes of the machine or of its container, or 0 if the
// system does not say. It asks once.
var Machine = sync.OnceValue(machine)

// Unused returns what the process's own limits (ulimit -v and -d) leave it now.
// Past those, an allocation fails, and Go cannot recover from that.
func Unused() (bytes int64, limited bool) {
	bytes = unusedByProcess()
	return bytes, bytes < math.MaxInt64
}
