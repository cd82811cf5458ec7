package mapfile

import (
	"math"
	"runtime/debug"
	"sync"

	"github.com/gridflood/gridflood/internal/sysmem"
)

// machineMemory returns the bytes that the system and GOMEMLIMIT allow this
// process, or 0 if neither says. It is settled at the first call, since a program
// may then set Go's limit from it.
var machineMemory = sync.OnceValue(func() int64 {
	total := sysmem.Machine()
	if left, limited := sysmem.Unused(); limited {
		total = min(total, left)
	}
	if limit := debug.SetMemoryLimit(-1); limit < math.MaxInt64 && (total == 0 || limit < total) {
		return max(limit, 2<<20)
	}
	return total
})
