package region

import (
	"math/bits"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/simd"
)

// planes is a map as the labeller sees it. A run is a stretch of cells in a row
// that are joined side by side.
type planes struct {
	cells *grid.Mask
	// By value, runs and upward joins do not follow from cells, and are stored.
	// A band's first row has no upward joins.
	byValue    bool
	starts, up []uint64
	words      int // in a row
	conn       grid.Conn
}

func (p *planes) row(plane []uint64, y int) []uint64 { return plane[y*p.words:][:p.words] }

// rows walks down a band and labels the runs of each row, holding two rows only.
//
// A run that touches runs above takes the label of the leftmost. Any other run
// takes the next entry of a table. To find regions, that table is 1, 2, 3… and
// the further contacts are unions. Afterwards the same walk, with a table of
// final labels, gives every run its final label. So no label is ever stored for
// a run or a cell.
type rows struct {
	*planes
	y, top        int
	runs          int
	runsAbove     int
	cells         []uint64
	cellsAbove    []uint64
	labels        []uint32 // by rank, from 1
	labelsAbove   []uint32
	anyFurther    bool
	rankedScratch []simd.Rank

	// These planes have a word more than a row, for a landing past its end.
	starts, startsAbove []uint64
	contacts            []uint64 // a bit for each pair of touching runs
	landings            []uint64 // a bit for each run: its first contact, if it has any
	further             []uint64 // the contacts that are not landings
	ends                []uint64 // each run's last cell, once findEnds has run
	spare, spare2       []uint64
	none                []uint64
	memory              []uint64
}

// begin stands above the row top.
func (r *rows) begin(p *planes, top int) {
	r.planes, r.top, r.y, r.runs = p, top, top-1, 0
	all := [...]*[]uint64{&r.starts, &r.startsAbove, &r.contacts, &r.landings, &r.further, &r.ends, &r.spare, &r.spare2, &r.none}
	size := p.words + 1
	r.memory = mem.Resize(r.memory, len(all)*size)
	clear(r.memory)
	for i, plane := range all {
		*plane = r.memory[i*size:][:size]
	}
	r.cells = r.none[:p.words]
	r.labels = withRoom(r.labels, 1+simd.LabelSlack)
}

// withRoom returns a slice of at least n elements, with undefined contents.
func withRoom[T any](s []T, n int) []T {
	if n > len(s) {
		return mem.Make[T](n + n/2)
	}
	return s
}

// next moves down a row and finds its runs and their contacts.
func (r *rows) next() {
	r.y++
	r.cellsAbove, r.cells = r.cells, r.planes.cells.Row(r.y)
	r.startsAbove, r.starts = r.starts, r.startsAbove
	r.runsAbove = r.runs
	if r.byValue {
		r.linkValues()
	} else {
		r.linkCells()
	}
	r.labelsAbove, r.labels = r.labels, withRoom(r.labelsAbove, r.runs+1+simd.LabelSlack)
}

// label labels the row's runs, and returns what is left of table.
func (r *rows) label(table []uint32) []uint32 {
	return table[simd.Inherit(r.labels, r.labelsAbove, table, r.landings, r.contacts, r.startsAbove):]
}

// linkCells fills the planes of a row of a mask. Two runs have their contact
// where the later of them starts; with 8 neighbours both reach a cell further
// right. Adding a run's start to its cells, less its contacts, sends a carry
// along it that lands on the first contact, or else just past its end.
func (r *rows) linkCells() {
	var reach uint64
	if r.conn == grid.Eight {
		reach = ^reach
	}
	n := len(r.cells)
	above, startsAbove := r.cellsAbove[:n], r.startsAbove[:n]
	starts, contacts, landings, further := r.starts[:n], r.contacts[:n], r.landings[:n], r.further[:n]
	var left, leftAbove, carry, anyFurther uint64
	runs := 0
	for i, c := range r.cells {
		a := above[i]
		shifted := c<<1 | left
		start := c &^ shifted
		contact := (c | shifted&reach) & (a | (a<<1|leftAbove)&reach) & (start | startsAbove[i])
		left, leftAbove = c>>63, a>>63
		track := c &^ contact
		var sum uint64
		sum, carry = bits.Add64(track, start, carry)
		starts[i], contacts[i], landings[i], further[i] = start, contact, sum&^track, contact&^sum
		anyFurther |= contact &^ sum
		runs += bits.OnesCount64(start)
	}
	r.landings[n], r.runs, r.anyFurther = carry, runs, anyFurther != 0
}

// linkValues is linkCells for runs that may abut, so a carry stops on a run's
// last cell. It leaves out diagonal contacts.
func (r *rows) linkValues() {
	copy(r.starts, r.row(r.planes.starts, r.y))
	r.findEnds()
	var carry, anyFurther uint64
	r.runs = 0
	for i, up := range r.row(r.up, r.y) {
		start := r.starts[i]
		contact := up & (start | r.startsAbove[i])
		track := r.cells[i] &^ contact &^ r.ends[i]
		var sum uint64
		sum, carry = bits.Add64(track, start, carry)
		r.contacts[i], r.landings[i], r.further[i] = contact, sum&^track, contact&^sum
		anyFurther |= contact &^ sum
		r.runs += bits.OnesCount64(start)
	}
	r.anyFurther = anyFurther != 0
}

func (r *rows) findEnds() { runEnds(r.ends, r.cells, r.starts) }

func runEnds(ends, cells, starts []uint64) {
	ends, starts = ends[:len(cells)], starts[:len(cells)]
	var right uint64
	for i := len(cells) - 1; i >= 0; i-- {
		continued := cells[i] &^ starts[i]
		ends[i] = cells[i] &^ (continued>>1 | right)
		right = continued << 63
	}
}

// ranks is simd.Ranks for a plane with at most a bit for each run of the two
// rows. The result is valid until the next call.
func (r *rows) ranks(at, a, b []uint64) []simd.Rank {
	r.rankedScratch = withRoom(r.rankedScratch, r.runs+r.runsAbove)
	return simd.Ranks(r.rankedScratch, at[:r.words], a, b)
}

// spans returns, for each run in turn, its last cell as X, the row's cells up to
// there as A, and the bits of counted up to there as B.
func (r *rows) spans(counted []uint64) []simd.Rank {
	if !r.byValue {
		r.findEnds()
	}
	return r.ranks(r.ends, r.cells, counted)
}

// within returns the row's cells that are set in other, valid until the next call.
func (r *rows) within(other []uint64) []uint64 {
	both, other := r.spare[:len(r.cells)], other[:len(r.cells)]
	for i, c := range r.cells {
		both[i] = c & other[i]
	}
	return both
}

// joinedUp returns the row's cells that are in one region with the cell above.
func (r *rows) joinedUp() []uint64 {
	if r.byValue {
		return r.row(r.up, r.y)
	}
	return r.within(r.cellsAbove)
}

// atSides reports whether the first and the last cell of a row are set.
func (r *rows) atSides(cells []uint64) (left, right bool) {
	last := r.planes.cells.Width() - 1
	return cells[0]&1 != 0, cells[last/64]>>(last%64)&1 != 0
}
