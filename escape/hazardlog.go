package escape

import (
	"context"
	"slices"
	"unsafe"

	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/queue"
	"github.com/gridflood/gridflood/internal/simd"
)

// A hazardLog holds the hazard's visits to tiles, to be undone from the last to
// the first. A visit's value is its number of steps. Reading them in order is
// far cheaper than looking up each cell of a front in a field.
type hazardLog []simd.Stamp

// logHazard spreads the hazard, and adds to a log when it takes the watched cells
// of each tile. Cells that it never takes are then no longer watched.
func (r *Race) logHazard(ctx context.Context, log hazardLog, watched []uint64) (hazardLog, error) {
	b, stage := r.hazardBoard(), r.newStage(ctx, "hazard")
	for b.head < b.tail {
		visits := b.spread(visitsPerBatch)
		log = log.add(visits, watched)
		if err := stage.Add(countCells(visits)); err != nil {
			return nil, err
		}
	}
	for at := range watched {
		watched[at] &^= b.tiles[at].Left
	}
	stage.finish()
	return log, nil
}

func (l hazardLog) add(visits []simd.Stamp, watched []uint64) hazardLog {
	n := len(l)
	l = slices.Grow(l, len(visits))[:n+len(visits)]
	for _, v := range visits {
		v.Cells &= watched[v.Tile()]
		l[n] = v
		n += queue.Bit(v.Cells != 0)
	}
	return l[:n]
}

// pop removes and returns the visits of the hazard's last step.
func (l *hazardLog) pop() []simd.Stamp {
	log := *l
	n := len(log) - 1
	for steps := log[n].Value(); n > 0 && log[n-1].Value() == steps; {
		n--
	}
	*l = log[:n]
	return log[n:]
}

// sharedMemory returns margins of undefined contents, and an empty log in the
// same memory. One is done with before the other is written, and touching fresh
// memory for both would cost a tenth of the whole.
func sharedMemory(cells int) ([]float64, hazardLog) {
	start := unsafe.Pointer(unsafe.SliceData(mem.Uncleared(8 * max(cells, 2))))
	return unsafe.Slice((*float64)(start), cells), unsafe.Slice((*simd.Stamp)(start), cells/2)[:0]
}
