package kernel

import (
	"math/bits"

	"github.com/gridflood/gridflood/internal/simd"
)

// Links is how the runs of a row touch those of the row above. Each plane has a
// word more than the row, since a landing may lie just past its end.
type Links struct {
	Starts   []uint64 // each run's first cell
	Contacts []uint64 // a bit for each pair of touching runs
	Landings []uint64 // a bit for each run: its first contact, if it has any
	Further  []uint64 // the contacts that are not landings
}

// Link fills l for the runs of set bits in cells, and returns their number.
//
// Two runs have their contact where the later of them starts; if diagonals
// count, both reach a cell further right. Adding a run's start to its cells, less
// its contacts, sends a carry along it that lands on the first contact, or else
// just past its end.
func (l *Links) Link(cells, above, startsAbove []uint64, diagonals bool) (runs int, anyFurther bool) {
	n := len(cells)
	above, startsAbove = above[:n], startsAbove[:n]
	starts, contacts, landings, further := l.Starts[:n], l.Contacts[:n], l.Landings[:n], l.Further[:n]
	reach := -bit(diagonals)
	var left, leftAbove, carry, allFurther uint64
	done := 0
	if simd.Vector() && n >= 4 {
		done = n &^ 3
		runs, carry, allFurther = linkAVX2(&starts[0], &contacts[0], &landings[0], &further[0], &cells[0], &above[0], &startsAbove[0], done, reach)
		left, leftAbove = cells[done-1]>>63, above[done-1]>>63
	}
	for i := done; i < n; i++ {
		c, a := cells[i], above[i]
		shifted := c<<1 | left
		start := c &^ shifted
		contact := (c | shifted&reach) & (a | (a<<1|leftAbove)&reach) & (start | startsAbove[i])
		left, leftAbove = c>>63, a>>63
		track := c &^ contact
		var sum uint64
		sum, carry = bits.Add64(track, start, carry)
		starts[i], contacts[i], landings[i], further[i] = start, contact, sum&^track, contact&^sum
		allFurther |= contact &^ sum
		runs += bits.OnesCount64(start)
	}
	l.Landings[n] = carry
	return runs, allFurther != 0
}

func bit(on bool) uint64 {
	if on {
		return 1
	}
	return 0
}
