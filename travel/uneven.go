package travel

import (
	"math/bits"

	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/travel/internal/relax"
)

// unevenSteps holds a window's lengths where they differ from place to place. They
// are worked out whenever a row is loaded, which is quicker than reading 64 bytes a
// cell from memory would be.
type unevenSteps struct {
	// lengths is by row, and then by direction over hills, or else by kind of step.
	lengths [windowSide][8]relax.Row
	heights [windowSide]relax.Row
	// gates serve a backward search by the enter rule, which pays for the cell that it
	// leaves. They are 0 in an open cell, and NaN in any other.
	gates [windowSide]relax.Row
}

// measure fills in the lengths of some rows.
func (w *window) measure(rows rowSet) {
	// All heights come first, so that they wait for memory together.
	heights := (*costGrid[float64])(w.query.moves.Heights)
	for needed := rows | rows>>1; heights != nil && needed != 0; needed &= needed - 1 {
		y := bits.TrailingZeros32(needed)
		heights.read(w.uneven.heights[y].Cells()[:w.width], w.first(y, w.query.origin), w.search.transposed)
	}
	for ; rows != 0; rows &= rows - 1 {
		w.measureRow(bits.TrailingZeros32(rows))
	}
}

func (w *window) measureRow(y int) {
	q, u, row := w.query, w.uneven, &w.rows[y]
	level, barred := q.moves.Level(w.first(y, q.origin).Y), uint32(0)
	if q.moves.Count == 8 && !q.open.Full {
		barred = barredCorners(w.cellsOf(&q.open, y-1, q.origin), w.cellsOf(&q.open, y, q.origin), q.moves.Sides)
	}
	if q.moves.Heights == nil {
		for kind, d := range [...]int{moves.East, moves.South, moves.SouthEast} {
			fillCells(row.length[d][:], w.scale*level[kind])
		}
		bar(&row.slant, barred)
		return
	}
	if w.search.transposed {
		level[0], level[1] = level[1], level[0]
	}
	walk := func(d int, from, to *[windowSide]float64) {
		length, there, back := level[moves.Kind(d)], row.length[d], row.length[d^1]
		if q.backward {
			there, back = back, there
		}
		relax.Walk(there.Cells(), back.Cells(), from, to, moves.Doublings/length, w.scale*(moves.BestPace*length))
		if d >= moves.SouthEast {
			bar(there, barred)
			bar(back, barred)
		}
	}
	above, here := &u.heights[max(y-1, 0)], &u.heights[y]
	if y > 0 {
		walk(moves.South, above.Cells(), here.Cells())
	}
	walk(moves.East, here.Shifted(-1), here.Cells())
	if y > 0 && q.moves.Count == 8 {
		walk(moves.SouthEast, above.Shifted(-1), here.Cells())
		walk(moves.SouthWest, above.Cells(), here.Shifted(-1))
	}
}
