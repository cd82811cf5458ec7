package route

import (
	"image"
	"math"
	"math/bits"

	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/internal/parallel"
)

// norm measures a displacement so that no route for it is shorter, even where
// a diagonal step is shorter than a straight one, or longer than two.
type norm struct{ across, down, diagonal float64 }

func newNorm(set *moves.Set) norm {
	across, down, diagonal := set.Length[moves.East], set.Length[moves.South], math.Inf(1)
	if set.Count == 8 {
		diagonal = set.Length[moves.SouthEast]
	}
	across, down = min(across, diagonal), min(down, diagonal)
	return norm{across, down, min(diagonal, across+down)}
}

func (n *norm) of(w, h int) float64 {
	both := min(w, h)
	return times(both, n.diagonal) + times(w-both, n.across) + times(h-both, n.down)
}

// goals holds the cells at which a search may end.
type goals struct {
	rows, columns goalLines
	boxes
}

// A few boxes cover a list of cells, so that an estimate takes a time that does not
// grow with their number.
type boxes struct {
	list  [8]box
	count int
}

func (g *boxes) cover(cells []image.Point) {
	g.count = min(len(cells), len(g.list))
	for i := range g.count {
		from, to := parallel.Split(len(cells), g.count, i)
		b := box{math.MaxInt32, math.MaxInt32, 0, 0}
		for _, p := range cells[from:to] {
			b = box{min(b.x0, p.X), min(b.y0, p.Y), max(b.x1, p.X), max(b.y1, p.Y)}
		}
		g.list[i] = b
	}
}

type box struct{ x0, y0, x1, y1 int } // inclusive

// goalLines has a bit for each place of a lines.
type goalLines struct {
	bits []uint64
	used []bool // by line
}

func (g *goals) init(m *Map, memory *budget.Account) {
	g.rows = goalLines{budget.Zeroed[uint64](memory, nil, len(m.rows.words)), budget.Zeroed[bool](memory, nil, m.height)}
	if m.hasStops() {
		g.columns = goalLines{budget.Zeroed[uint64](memory, nil, len(m.columns.words)), budget.Zeroed[bool](memory, nil, m.width)}
	}
}

func (g *goals) set(m *Map, cells []image.Point) {
	g.cover(cells)
	for _, p := range cells {
		g.rows.add(&m.rows, p.Y, p.X)
		if m.hasStops() {
			g.columns.add(&m.columns, p.X, p.Y)
		}
	}
}

func (g *goals) unset(m *Map, cells []image.Point) {
	for _, p := range cells {
		g.rows.drop(&m.rows, p.Y, p.X)
		if m.hasStops() {
			g.columns.drop(&m.columns, p.X, p.Y)
		}
	}
}

func (g *goals) has(m *Map, x, y int) bool {
	place := m.rows.place(y, x)
	return g.rows.used[y] && g.rows.bits[place>>6]>>(place&63)&1 != 0
}

// distance returns a length that no route over the ground from x, y to one of the cells is below.
func (g *boxes) distance(n *norm, x, y int) float64 {
	least := math.Inf(1)
	for i := range g.count {
		b := &g.list[i]
		if d := n.of(max(b.x0-x, x-b.x1, 0), max(b.y0-y, y-b.y1, 0)); d < least {
			least = d
		}
	}
	return least
}

func (g *goalLines) add(l *lines, line, along int) {
	place := l.place(line, along)
	g.bits[place>>6] |= 1 << (place & 63)
	g.used[line] = true
}

// drop also drops the goals that share the word.
func (g *goalLines) drop(l *lines, line, along int) {
	g.bits[l.place(line, along)>>6] = 0
	g.used[line] = false
}

// within returns the number of steps, of 1 or -1 each, from place to the first
// goal, or 0 if that is more than most.
func (g *goalLines) within(place, step, most int) int {
	for n := 1; n <= most; {
		at := place + n*step
		word, gap, seen := g.bits[at>>6], 0, 0
		if step > 0 {
			gap, seen = bits.TrailingZeros64(word>>(at&63)), 64-at&63
		} else {
			gap, seen = bits.LeadingZeros64(word<<(63-at&63)), at&63+1
		}
		if gap < seen && n+gap <= most {
			return n + gap
		}
		n += seen
	}
	return 0
}
