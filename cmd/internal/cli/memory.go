package cli

import (
	"fmt"
	"runtime/debug"

	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/internal/si"
	"github.com/gridflood/gridflood/mapfile"
)

// allowance is --max-memory, and how much of it is spoken for.
type allowance struct{ used, limit float64 }

// allowanceFor counts a whole map, workBytes more for each cell, and any picture.
func (f *commonFlags) allowanceFor(h *mapfile.Header, workBytes float64) *allowance {
	a := &allowance{float64(h.Width) * float64(h.Height) * (float64(h.CellBytes()) + workBytes), float64(f.maxMemory())}
	if f.picture != "" {
		a.used += render.Memory(h.Width, h.Height)
	}
	return a
}

// checkFits returns an error unless all that allowanceFor counts fits in memory.
func (f *commonFlags) checkFits(h *mapfile.Header, workBytes float64) error {
	if a := f.allowanceFor(h, workBytes); a.used > a.limit {
		return fmt.Errorf("%s: too large: this needs the whole %d×%d map in %s", h.Name, h.Width, h.Height, a.shortfall(a.used))
	}
	return nil
}

// take counts so many things of some bytes each, unless they would not fit.
func (a *allowance) take(count int64, thing string, bytesEach float64) error {
	need := a.used + float64(count)*bytesEach
	if need > a.limit {
		return fmt.Errorf("too large: with %s this needs %s", counted(count, thing), a.shortfall(need))
	}
	a.used = need
	return nil
}

func (a *allowance) shortfall(need float64) string {
	return fmt.Sprintf("about %s of memory, and the limit is %s; raise --max-memory, or take a part with --window", si.Bytes(need), si.Bytes(a.limit))
}

// limitGarbage has the collector work harder as the process nears maxMemory,
// where it would otherwise let the heap double. The function returned undoes that.
func limitGarbage(maxMemory int64) (undo func()) {
	const runtimeBytes, leastBytes = 8 << 20, 32 << 20
	before := debug.SetMemoryLimit(-1)
	debug.SetMemoryLimit(min(before-runtimeBytes, max(maxMemory, leastBytes)) + runtimeBytes)
	return func() { debug.SetMemoryLimit(before) }
}
