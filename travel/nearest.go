package travel

import "github.com/gridflood/gridflood/internal/moves"

// numberer finds each cell's nearest source, once the tight steps are known.
//
// Each group of sources in turn claims the cells that tight steps lead to from
// it and that no lower group has, so the lowest wins a tie. It floods by runs of
// cells in a row, and claims each cell once.
type numberer struct {
	runs     []claimedRun
	nearest  []int32
	arrivals []uint8
	width    int
	number   int32
}

// claimedRun is cells whose neighbours in other rows are yet to be tried.
type claimedRun struct{ y, first, last int32 }

// run fills nearest, which must be all zeros. A source that keeps its own number
// loses its arrivals, so that routes end there.
func (n *numberer) run(q *fieldQuery, nearest []int32, arrivals []uint8) error {
	b := &q.board
	n.runs, n.nearest, n.arrivals, n.width = n.runs[:0], nearest, arrivals, b.width
	for _, s := range q.sources {
		if nearest[s.cell] == 0 || nearest[s.cell] == s.number {
			arrivals[s.cell] = 0
		}
		if nearest[s.cell] != 0 {
			continue
		}
		n.number = s.number
		n.claim(b.position(int(s.cell)))
		for len(n.runs) > 0 {
			r := n.runs[len(n.runs)-1]
			n.runs = n.runs[:len(n.runs)-1]
			if y := int(r.y) + 1; y < b.height {
				n.claimBeside(r, y, 1<<moves.South, 1<<moves.SouthEast, 1<<moves.SouthWest)
			}
			if y := int(r.y) - 1; y >= 0 {
				n.claimBeside(r, y, 1<<moves.North, 1<<moves.NorthEast, 1<<moves.NorthWest)
			}
			if err := q.work.Add(int(r.last-r.first) + 1); err != nil {
				return err
			}
		}
	}
	return nil
}

// claimBeside claims the cells of row y that one of three steps leads to from r.
func (n *numberer) claimBeside(r claimedRun, y int, straight, eastward, westward uint8) {
	nearest, arrivals := n.nearest[y*n.width:][:n.width], n.arrivals[y*n.width:][:n.width]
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
			x = n.claim(x, y)
		}
	}
}

// claim takes the cell x, y and those that tight steps along its row lead to,
// and returns the last of them.
func (n *numberer) claim(x, y int) (last int) {
	nearest, arrivals := n.nearest[y*n.width:][:n.width], n.arrivals[y*n.width:][:n.width]
	first, last := x, x
	nearest[x] = n.number
	for first > 0 && nearest[first-1] == 0 && arrivals[first-1]&(1<<moves.West) != 0 {
		first--
		nearest[first] = n.number
	}
	for last+1 < len(nearest) && nearest[last+1] == 0 && arrivals[last+1]&(1<<moves.East) != 0 {
		last++
		nearest[last] = n.number
	}
	if top := len(n.runs) - 1; top >= 0 && int(n.runs[top].y) == y && int(n.runs[top].last) == first-1 {
		n.runs[top].last = int32(last)
	} else {
		n.runs = append(n.runs, claimedRun{int32(y), int32(first), int32(last)})
	}
	return last
}
