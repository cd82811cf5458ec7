package region

import (
	"math/bits"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/region/internal/kernel"
)

// bitPlanes is a map as the labeller sees it. A run is a stretch of cells in a row
// that are joined side by side.
type bitPlanes struct {
	cells *grid.Mask
	// By value, runs and upward joins do not follow from cells, and are stored.
	// A band's first row has no upward joins.
	byValue    bool
	starts, up []uint64
	words      int // in a row
	conn       grid.Conn
}

func (p *bitPlanes) row(plane []uint64, y int) []uint64 { return plane[y*p.words:][:p.words] }

// rowLabeller walks down a band and labels the runs of each row, holding two rows
// only. It is two-pass labelling by runs, in time linear in the words and the runs.
//
// A run that touches runs above takes the label of the leftmost. Any other run
// takes the next entry of a table. To find regions, that table is 1, 2, 3… and
// the further contacts are unions. Afterwards the same walk, with a table of
// final labels, gives every run its final label. So no label is ever stored for
// a run or a cell.
type rowLabeller struct {
	*bitPlanes
	y, top        int
	runs          int
	runsAbove     int
	cells         []uint64
	cellsAbove    []uint64
	labels        []uint32 // by rank, from 1
	labelsAbove   []uint32
	anyFurther    bool
	rankedScratch []kernel.Rank

	// These planes have a word more than a row.
	kernel.Links
	startsAbove   []uint64
	ends          []uint64 // each run's last cell, once findEnds has run
	spare, spare2 []uint64
	none          []uint64
	memory        []uint64
}

// begin stands above the row top.
func (r *rowLabeller) begin(p *bitPlanes, top int) {
	r.bitPlanes, r.top, r.y, r.runs = p, top, top-1, 0
	all := [...]*[]uint64{&r.Starts, &r.startsAbove, &r.Contacts, &r.Landings, &r.Further, &r.ends, &r.spare, &r.spare2, &r.none}
	size := p.words + 1
	r.memory = mem.Resize(r.memory, len(all)*size)
	clear(r.memory)
	for i, plane := range all {
		*plane = r.memory[i*size:][:size]
	}
	r.cells = r.none[:p.words]
	r.labels = withRoom(r.labels, 1+kernel.LabelSlack)
}

// withRoom returns a slice of at least n elements, with undefined contents.
func withRoom[T any](s []T, n int) []T {
	if n > len(s) {
		return mem.Make[T](n + max(n/8, min(n/2, 1<<12)))
	}
	return s
}

// next moves down a row and finds its runs and their contacts.
func (r *rowLabeller) next() {
	r.y++
	r.cellsAbove, r.cells = r.cells, r.bitPlanes.cells.Row(r.y)
	r.startsAbove, r.Starts = r.Starts, r.startsAbove
	r.runsAbove = r.runs
	if r.byValue {
		r.linkValues()
	} else {
		r.runs, r.anyFurther = r.Link(r.cells, r.cellsAbove, r.startsAbove, r.conn == grid.Eight)
	}
	r.labelsAbove, r.labels = r.labels, withRoom(r.labelsAbove, r.runs+1+kernel.LabelSlack)
}

// skipRepeats moves down past the rows that equal the labelled row in hand, but not
// to the row end-1, and returns their number. They would get the same labels.
func (r *rowLabeller) skipRepeats(end int) int {
	from := r.y
	for r.y+2 < end && slices.Equal(r.bitPlanes.cells.Row(r.y+1), r.cells) && (!r.byValue || slices.Equal(r.row(r.up, r.y+1), r.cells)) {
		r.y++
	}
	return r.y - from
}

// label labels the row's runs, and returns what is left of table.
func (r *rowLabeller) label(table []uint32) []uint32 {
	return table[kernel.Inherit(r.labels, r.labelsAbove, table, r.Landings, r.Contacts, r.startsAbove):]
}

// linkValues is Links.Link for runs that may abut, so a carry stops on a run's
// last cell. It leaves out diagonal contacts.
func (r *rowLabeller) linkValues() {
	copy(r.Starts, r.row(r.starts, r.y))
	r.findEnds()
	var carry, anyFurther uint64
	r.runs = 0
	for i, up := range r.row(r.up, r.y) {
		start := r.Starts[i]
		contact := up & (start | r.startsAbove[i])
		track := r.cells[i] &^ contact &^ r.ends[i]
		var sum uint64
		sum, carry = bits.Add64(track, start, carry)
		r.Contacts[i], r.Landings[i], r.Further[i] = contact, sum&^track, contact&^sum
		anyFurther |= contact &^ sum
		r.runs += bits.OnesCount64(start)
	}
	r.anyFurther = anyFurther != 0
}

func (r *rowLabeller) findEnds() { runEnds(r.ends, r.cells, r.Starts) }

func runEnds(ends, cells, starts []uint64) {
	ends, starts = ends[:len(cells)], starts[:len(cells)]
	var right uint64
	for i := len(cells) - 1; i >= 0; i-- {
		continued := cells[i] &^ starts[i]
		ends[i] = cells[i] &^ (continued>>1 | right)
		right = continued << 63
	}
}

// ranks is kernel.Ranks for a plane with at most a bit for each run of the two
// rows. The result is valid until the next call.
func (r *rowLabeller) ranks(at, a, b []uint64) []kernel.Rank {
	r.rankedScratch = withRoom(r.rankedScratch, r.runs+r.runsAbove+kernel.RankSlack)
	return kernel.Ranks(r.rankedScratch, at[:r.words], a, b)
}

// spans returns, for each run in turn, its last cell as X, the row's cells up to
// there as A, and the bits of counted up to there as B.
func (r *rowLabeller) spans(counted []uint64) []kernel.Rank {
	if !r.byValue {
		r.findEnds()
	}
	return r.ranks(r.ends, r.cells, counted)
}

// within returns the row's cells that are set in other, valid until the next call.
func (r *rowLabeller) within(other []uint64) []uint64 {
	both, other := r.spare[:len(r.cells)], other[:len(r.cells)]
	for i, c := range r.cells {
		both[i] = c & other[i]
	}
	return both
}

// joinedUp returns the row's cells that are in one region with the cell above.
func (r *rowLabeller) joinedUp() []uint64 {
	if r.byValue {
		return r.row(r.up, r.y)
	}
	return r.within(r.cellsAbove)
}

// atSides reports whether the first and the last cell of a row are set.
func (r *rowLabeller) atSides(cells []uint64) (left, right bool) {
	last := r.bitPlanes.cells.Width() - 1
	return cells[0]&1 != 0, cells[last/64]>>(last%64)&1 != 0
}
