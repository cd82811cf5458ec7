package travel

import (
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/travel/internal/relax"
)

// unevenSteps holds a window's lengths where they differ from place to place. They
// are worked out whenever a row is loaded, which is quicker than reading 64 bytes a
// cell from memory would be.
type unevenSteps struct {
	// lengths is by row, and then by direction over hills, or else by kind of step.
	lengths      [windowSide][8]relax.Row
	above, level relax.Row // heights
	// gates serve a backward search by the enter rule, which pays for the cell that it
	// leaves. They are 0 in an open cell, and NaN in any other.
	gates [windowSide]relax.Row
}

// measure fills in the lengths of row y. The corner rule bars some diagonals.
func (w *window) measure(y int, barred uint32) {
	q, u, row := w.query, w.uneven, &w.rows[y]
	first := w.first(y, q.origin)
	level := q.moves.Level(first.Y)
	if q.moves.Heights == nil {
		for kind, d := range [...]int{moves.East, moves.South, moves.SouthEast} {
			fillCells(row.length[d][:], w.scale*level[kind])
		}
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
	heights := (*costGrid[float64])(q.moves.Heights)
	heights.read(u.level.Cells()[:w.width], first, w.search.transposed)
	if y > 0 {
		heights.read(u.above.Cells()[:w.width], w.first(y-1, q.origin), w.search.transposed)
		walk(moves.South, u.above.Cells(), u.level.Cells())
	}
	walk(moves.East, u.level.Shifted(-1), u.level.Cells())
	if y > 0 && q.moves.Count == 8 {
		walk(moves.SouthEast, u.above.Shifted(-1), u.level.Cells())
		walk(moves.SouthWest, u.above.Cells(), u.level.Shifted(-1))
	}
}
