package travel

import (
	"errors"
	"image"
	"math"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/moves"
)

// forRoutes returns the options as a search for routes takes them.
func (o Options) forRoutes() (Options, error) {
	if !o.AnyAngle {
		return o, nil
	}
	if !o.plain() || o.Rule == Enter || o.Diagonal != 0 || o.Max != nil {
		return o, errors.New("a route at any angle has straight legs on a flat map, so it takes none of RowSizes, Wrap, Elevation, Diagonal, Max and the Enter rule")
	}
	err := o.Conn.Validate()
	o.Conn = grid.Eight
	return o, err
}

// span returns the length of the straight line between two centres.
func (t *terrain) span(from, to image.Point) float64 {
	dx, dy := float64(to.X-from.X)*t.moves.Length[moves.East], float64(to.Y-from.Y)*t.moves.Length[moves.South]
	return math.Sqrt(float64(dx*dx) + float64(dy*dy)) // The conversions forbid a fused multiply-add.
}

// leg returns the integral of the costs under a straight line, or +Inf if it is blocked.
func (t *terrain) leg(from, to image.Point) float64 {
	mean := t.least
	if t.least < t.most {
		mean = t.moves.MeanUnder(from, to, t.open.At, t.costs.at)
	} else {
		mean += t.moves.MeanUnder(from, to, t.open.At, nil)
	}
	return float64(mean * t.span(from, to))
}

// legOrLink returns the cost from one turn of a route to the next.
func (t *terrain) legOrLink(from, to image.Point) float64 {
	cost := t.leg(from, to)
	if link, linked := t.links.Between(from.Y*t.moves.Width+from.X, to.Y*t.moves.Width+to.X); linked {
		return min(cost, t.links.Cost(link))
	}
	return cost
}

// rounding is the share by which two sums of the same costs may differ.
const rounding = 1e-12

// pullTight drops and shifts a route's turns while that makes it no dearer, in place.
// It returns those that are left, and their cost.
func (q *fieldQuery) pullTight(turns []image.Point) (_ []image.Point, cost float64, err error) {
	const mostPasses = 100
	for pass, changed := 0, true; changed && pass < mostPasses; pass++ {
		kept := 1
		changed = false
		for i := 1; i < len(turns); i++ {
			if before := turns[kept-1]; i+1 < len(turns) {
				if err := q.check(9 * (max(turns[i+1].X-before.X, before.X-turns[i+1].X) + max(turns[i+1].Y-before.Y, before.Y-turns[i+1].Y) + 1)); err != nil {
					return nil, 0, err
				}
				through := q.legOrLink(before, turns[i]) + q.legOrLink(turns[i], turns[i+1])
				if q.legOrLink(before, turns[i+1]) <= through*(1+rounding) {
					i, changed = i+1, true // The next turn waits for the next pass, so a long leg is not walked once for each.
				} else if moved := q.shift(before, turns[i], turns[i+1], through); moved != turns[i] {
					turns[i], changed = moved, true
				}
			}
			turns[kept], kept = turns[i], kept+1
		}
		turns = turns[:kept]
	}
	turns = slices.Compact(turns)
	for i := 1; i < len(turns); i++ {
		cost += q.legOrLink(turns[i-1], turns[i])
	}
	return turns, cost, nil
}

// shift returns the best place for a turn, of its own and its neighbours.
func (t *terrain) shift(before, turn, after image.Point, cost float64) image.Point {
	best := turn
	cost *= 1 - rounding
	for d := range 8 {
		p := turn.Add(image.Pt(moves.Delta(d)))
		if !t.open.At(p.X, p.Y) || t.least*(t.span(before, p)+t.span(p, after)) >= cost {
			continue
		}
		if through := t.leg(before, p) + t.leg(p, after); through < cost {
			best, cost = p, through
		}
	}
	return best
}
