package casegen

import (
	"math/rand/v2"

	"github.com/gridflood/gridflood/internal/judge"
)

// tinyCells is the size up to which a map can be worked through on paper.
const tinyCells = 30

// Series is the inputs of one stress test. They come in the order in which a
// failure is easiest to understand: tiny, random, shaped, and last the largest.
type Series struct {
	Problem judge.Problem
	Seed    uint64
	Len     int
}

// Input returns the cases of the i-th input, and the name of what they are. It
// depends on no other input, so any number of goroutines may call it.
func (s Series) Input(i int) (cases []*judge.Map, name string) {
	p := s.Problem
	g := drawer{p, rand.New(rand.NewPCG(s.Seed, uint64(i))), Shapes(p.Kind)}
	var heavy []Shape
	for _, shape := range g.shapes {
		if shape.heavy {
			heavy = append(heavy, shape)
		}
	}
	// The largest are every heavy shape, two thin maps, and the most cases.
	largest := min(len(heavy)+3, s.Len/2)
	rest := s.Len - largest
	tiny, random := (rest+1)/2, rest/5
	switch {
	case i < tiny:
		count := 1
		if i >= tiny/8 {
			count = g.caseCount(8)
		}
		return g.several(count, func() *judge.Map { return g.tiny(min(tinyCells, p.MinSide*p.MinSide+8+i)) }), "tiny"
	case i < tiny+random:
		return g.several(g.caseCount(5), func() *judge.Map { return g.upTo(g.shapes[0], 6+(i-tiny)*34/random) }), "random"
	case i < rest:
		shape := g.shapes[1+i%(len(g.shapes)-1)]
		return g.several(g.caseCount(3), func() *judge.Map { return g.upTo(shape, 8+g.rng.IntN(24)) }), shape.Name
	}
	switch i -= rest; {
	case i < len(heavy):
		// Small cases around the large one show state that outlives a case.
		cases = g.several(g.caseCount(3), func() *judge.Map { return g.tiny(tinyCells) })
		cases[len(cases)/2] = heavy[len(heavy)-1-i].Draw(p, g.rng, p.MaxSide, p.MaxSide)
		return cases, "largest " + heavy[len(heavy)-1-i].Name
	case i == len(heavy):
		return []*judge.Map{g.shapes[0].Draw(p, g.rng, p.MaxSide, max(p.MinSide, 3))}, "widest"
	case i == len(heavy)+1:
		return []*judge.Map{g.shapes[0].Draw(p, g.rng, max(p.MinSide, 3), p.MaxSide)}, "tallest"
	case p.Counted:
		return g.several(100, func() *judge.Map { return g.upTo(g.anyShape(), 12) }), "100 cases"
	}
	return []*judge.Map{g.upTo(g.shapes[0], p.MaxSide)}, "random"
}

type drawer struct {
	problem judge.Problem
	rng     *rand.Rand
	shapes  []Shape
}

func (g drawer) caseCount(most int) int {
	if !g.problem.Counted {
		return 1
	}
	return 1 + g.rng.IntN(most)
}

func (g drawer) several(count int, draw func() *judge.Map) []*judge.Map {
	cases := make([]*judge.Map, count)
	for i := range cases {
		cases[i] = draw()
	}
	return cases
}

func (g drawer) anyShape() Shape {
	if g.rng.IntN(2) == 0 {
		return g.shapes[0]
	}
	return g.shapes[g.rng.IntN(len(g.shapes))]
}

func (g drawer) side(most int) int {
	return g.problem.MinSide + g.rng.IntN(most-g.problem.MinSide+1)
}

// upTo draws a map whose sides are at most so long.
func (g drawer) upTo(shape Shape, side int) *judge.Map {
	return shape.Draw(g.problem, g.rng, g.side(side), g.side(side))
}

// tiny draws a map of at most so many cells. Most are the roomiest of a few
// tries, since a map that is all border hides most faults.
func (g drawer) tiny(cells int) *judge.Map {
	width, height, room := 0, 0, -1
	for tries := 1 + g.rng.IntN(6); tries > 0; {
		w, h := g.side(8), g.side(8)
		if w*h > cells {
			continue
		}
		tries--
		if r := max(0, w-2) * max(0, h-2); r > room {
			width, height, room = w, h, r
		}
	}
	return g.anyShape().Draw(g.problem, g.rng, width, height)
}
