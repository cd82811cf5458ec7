package travel

import (
	"image"
	"math/bits"

	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/moves"
)

// sourceLabeller finds each cell's nearest source, once the tight steps are known.
//
// Each group of sources in turn claims the cells that tight steps lead to from
// it and that no lower group has, so the lowest wins a tie. It floods by runs of
// cells in a row, and claims each cell once, so it takes O(cells).
type sourceLabeller struct {
	runs     []claimedRun
	nearest  []int32
	arrivals []uint8
	width    int
	number   int32
	memory   *budget.Account
}

// claimedRun is cells whose neighbours in other rows are yet to be tried.
type claimedRun struct{ y, first, last int32 }

// run fills nearest, which must be all zeros. A source that keeps its own number
// loses its arrivals, so that routes end there.
func (l *sourceLabeller) run(q *fieldQuery, f *layout, nearest []int32, arrivals []uint8) error {
	l.runs, l.nearest, l.arrivals, l.width = l.runs[:0], nearest, arrivals, q.width
	l.memory = &q.memory
	for _, s := range q.sources {
		if nearest[s.cell] == 0 || nearest[s.cell] == s.number {
			arrivals[s.cell] = 0
			f.dropLinksInto(int(s.cell))
		}
		if nearest[s.cell] != 0 {
			continue
		}
		l.number = s.number
		l.claim(q.position(int(s.cell)))
		for len(l.runs) > 0 {
			r := l.runs[len(l.runs)-1]
			l.runs = l.runs[:len(l.runs)-1]
			if y := int(r.y) + 1; y < q.height {
				l.claimBeside(r, y, 1<<moves.South, 1<<moves.SouthEast, 1<<moves.SouthWest)
			}
			if y := int(r.y) - 1; y >= 0 {
				l.claimBeside(r, y, 1<<moves.North, 1<<moves.NorthEast, 1<<moves.NorthWest)
			}
			if q.surface.Wraps() {
				l.claimOverSeams(&q.surface, r)
			}
			if f.links.Len() > 0 {
				l.claimByLinks(f, r)
			}
			if err := q.check(int(r.last-r.first) + 1); err != nil {
				return err
			}
		}
	}
	return q.memory.Err()
}

// claimBeside claims the cells of row y that one of three steps leads to from r.
func (l *sourceLabeller) claimBeside(r claimedRun, y int, straight, eastward, westward uint8) {
	nearest, arrivals := l.nearest[y*l.width:][:l.width], l.arrivals[y*l.width:][:l.width]
	first, last := int(r.first), int(r.last)
	for x := max(first-1, 0); x < min(last+2, len(nearest)); x++ {
		if nearest[x] != 0 {
			continue
		}
		var steps uint8
		if x >= first && x <= last {
			steps = straight
		}
		if x > first {
			steps |= eastward
		}
		if x < last {
			steps |= westward
		}
		if arrivals[x]&steps != 0 {
			x = l.claim(x, y)
		}
	}
}

// claimOverSeams claims the cells that a tight step over a seam leads to from r.
func (l *sourceLabeller) claimOverSeams(s *moves.Surface, r claimedRun) {
	s.EachOnSeam(image.Rect(int(r.first), int(r.y), int(r.last)+1, int(r.y)+1), func(p image.Point) {
		for steps := s.Crossings(p); steps != 0; steps &= steps - 1 {
			d := bits.TrailingZeros8(steps)
			if to, ok := s.Next(p, d); ok && l.nearest[to.Y*l.width+to.X] == 0 && l.arrivals[to.Y*l.width+to.X]>>d&1 != 0 {
				l.claim(to.X, to.Y)
			}
		}
	})
}

// claim takes the cell x, y and those that tight steps along its row lead to,
// and returns the last of them.
func (l *sourceLabeller) claim(x, y int) (last int) {
	nearest, arrivals := l.nearest[y*l.width:][:l.width], l.arrivals[y*l.width:][:l.width]
	first, last := x, x
	nearest[x] = l.number
	for first > 0 && nearest[first-1] == 0 && arrivals[first-1]&(1<<moves.West) != 0 {
		first--
		nearest[first] = l.number
	}
	for last+1 < len(nearest) && nearest[last+1] == 0 && arrivals[last+1]&(1<<moves.East) != 0 {
		last++
		nearest[last] = l.number
	}
	if top := len(l.runs) - 1; top >= 0 && int(l.runs[top].y) == y && int(l.runs[top].last) == first-1 {
		l.runs[top].last = int32(last)
	} else if len(l.runs) < cap(l.runs) || budget.Grow(l.memory, &l.runs, 1) {
		l.runs = append(l.runs, claimedRun{int32(y), int32(first), int32(last)})
	}
	return last
}
