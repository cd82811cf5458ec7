package escape

import (
	"math"
	"slices"

	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/parallel"
	"github.com/gridflood/gridflood/internal/tiles"
)

// A marginPainter gives cells the numbers of their fronts, beside the search if
// there is a second worker, and in the end their margins.
type marginPainter struct {
	tiles.Painter
	rest                   []int32 // that of the Painter
	width, height, workers int

	// load is the number of visits worth handing in. With a second worker they
	// go to a helper through full, and their slices come back through empty.
	load        int
	full, empty chan []tiles.Visit
	helper      parallel.Group
}

const visitsInCache = 256

// newMarginPainter returns a marginPainter, which must be stopped.
func newMarginPainter(width, height, workers int) *marginPainter {
	p := &marginPainter{width: width, height: height, workers: min(parallel.Workers(workers), width*height>>18+1)}
	if p.load = visitsInCache; p.workers == 1 {
		p.prepare()
		return p
	}
	const loads = 8
	p.load, p.full, p.empty = 1<<14, make(chan []tiles.Visit, loads), make(chan []tiles.Visit, loads+1)
	for range loads {
		p.empty <- nil
	}
	p.helper.Go(func() {
		defer func() { // After a panic, handIn must not be left waiting.
			close(p.empty)
			for range p.full {
			}
		}()
		p.prepare()
		for visits := range p.full {
			p.paint(visits)
			p.empty <- visits
		}
	})
	return p
}

func (p *marginPainter) prepare() {
	p.rest = mem.Make[int32](p.width * p.height)
	p.Reset(p.width, p.height, p.rest, nil)
}

// stop waits until all is painted. It may be called again.
func (p *marginPainter) stop() {
	if p.full != nil {
		close(p.full)
		defer func() { p.full = nil }()
		p.helper.Wait()
	}
}

// handIn takes visits whose steps are the numbers of fronts, in rising order. It
// returns an empty slice for the next.
func (p *marginPainter) handIn(visits []tiles.Visit) []tiles.Visit {
	if p.full == nil {
		p.paint(visits)
		return visits[:0]
	}
	p.full <- visits
	return (<-p.empty)[:0]
}

func (p *marginPainter) paint(all []tiles.Visit) {
	for visits := range slices.Chunk(all, 2*visitsInCache) {
		p.Paint(visits)
	}
}

// finish writes to each cell the margin of its front, or NaN if it was in none.
func (p *marginPainter) finish(margins, ofFronts []float64) {
	p.stop()
	table, bands := append(ofFronts, math.NaN()), min(len(margins)>>18+1, p.height)
	parallel.For(p.workers, bands, func(_, band int) {
		fronts := make([]int32, p.width)
		for y, end := parallel.Split(p.height, bands, band); y < end; y++ {
			copy(fronts, p.rest[y*p.width:])
			p.FinishRow(fronts, y) // A cell of no front gets -1.
			lookUp(margins[y*p.width:][:p.width], table, fronts)
		}
	})
}
