package escape

import (
	"iter"
	"math/bits"

	"github.com/gridflood/gridflood/internal/moves"
)

// A step is a direction or, from moves.FirstLink on, a way through one of Moves.Links.

// steps yields the steps that a person can take from a cell, once listSteps has run.
func (g *terrain) steps(cell int32) iter.Seq[int] {
	return func(yield func(int) bool) {
		for next, links := g.allowed[cell], g.links.From(int(cell)); next != 0 || len(links) > 0; next &= next - 1 {
			d := bits.TrailingZeros8(next)
			if next == 0 {
				d, links = int(links[0]), links[1:]
			}
			if !yield(d) {
				return
			}
		}
	}
}

// next returns the cell that an allowed step leads to.
func (g *terrain) next(cell int32, d int) int32 {
	if d < g.direct {
		return cell + g.offsets[d&7]
	}
	return g.nextAfar(cell, d)
}

func (g *terrain) nextAfar(cell int32, d int) int32 {
	if d >= moves.FirstLink {
		return int32(g.links.End(d))
	}
	p, _ := g.moves.Next(g.point(cell), d)
	return g.cell(p)
}

// length returns that of a step from a cell, or the cost of a link. On even ground it
// goes by those lengths.
func (g *terrain) length(lengths *moves.Set, from int32, d int) float64 {
	if d < g.listed {
		return lengths.Length[d&7]
	}
	return g.unevenLength(from, d)
}

func (g *terrain) unevenLength(from int32, d int) float64 {
	if d >= moves.FirstLink {
		return g.links.Cost(d)
	}
	p := g.point(from)
	to, _ := g.moves.Next(p, d)
	return g.moves.Step(p, to, d)
}

// step returns the time of a step d of some length between two cells.
func (g *terrain) step(length float64, from, to int32, d int) float64 {
	if g.costs == nil || d >= moves.FirstLink {
		return length
	}
	return moves.Cost(length, g.costs[from], g.costs[to], g.enter)
}
