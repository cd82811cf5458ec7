package escape

import (
	"context"
	"unsafe"

	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/queue"
	"github.com/gridflood/gridflood/internal/tiles"
)

// A hazardLog holds the hazard's visits to tiles, to be undone from the last to
// the first. Reading them in order is far cheaper than looking up each cell of a
// front in a field.
type hazardLog []tiles.Visit

// logHazard spreads the hazard, and adds to a log when it takes the watched cells
// of each tile. Cells that it never takes are then no longer watched.
func (r *Race) logHazard(ctx context.Context, log hazardLog, watched []uint64, memory *budget.Account) (hazardLog, error) {
	f, err := r.hazardFront(memory)
	if err != nil {
		return nil, err
	}
	stage := r.newStage(ctx, "hazard")
	for len(f.Waiting()) > 0 {
		visits := f.Spread(visitsPerBatch)
		if !budget.Grow(memory, (*[]tiles.Visit)(&log), len(visits)) {
			return nil, memory.Err()
		}
		log = log.add(visits, watched)
		if err := stage.Add(countCells(visits)); err != nil {
			return nil, err
		}
	}
	for at := range watched {
		watched[at] &^= f.Tiles[at].Left
	}
	stage.finish()
	return log, nil
}

// add needs room in l for all the visits.
func (l hazardLog) add(visits []tiles.Visit, watched []uint64) hazardLog {
	n := len(l)
	l = l[:n+len(visits)]
	for _, v := range visits {
		v.Cells &= watched[v.Tile()]
		l[n] = v
		n += queue.Bit(v.Cells != 0)
	}
	return l[:n]
}

// pop removes and returns the visits of the hazard's last step.
func (l *hazardLog) pop() []tiles.Visit {
	log := *l
	n := len(log) - 1
	for steps := log[n].Steps(); n > 0 && log[n-1].Steps() == steps; {
		n--
	}
	*l = log[:n]
	return log[n:]
}

// sharedMemory returns margins, and an empty log in the same memory. One is done
// with before the other is written, and touching fresh memory for both would cost
// a tenth of the whole.
func sharedMemory(cells int) ([]float64, hazardLog) {
	margins := mem.Make[float64](max(cells, 2))
	return margins[:cells], unsafe.Slice((*tiles.Visit)(unsafe.Pointer(&margins[0])), cells/2)[:0]
}
