package casegen

import (
	"image"
	"math/rand/v2"
	"slices"
)

const (
	// tinyCells is the size up to which a map can be worked through on paper.
	tinyCells = 30
	// So many of the largest maps come early, after so many tiny ones.
	earlyCount, earlyAfter = 3, 20
)

// Series is the inputs of one stress test. They come in the order in which a
// failure is easiest to understand: tiny, random, shaped, and last the largest.
// But a few of the largest come early, since a stack that overflows on them would
// otherwise be found only at the very end.
type Series struct {
	Problem *Problem
	Seed    uint64
	Len     int
}

// plan is the number of inputs of each sort.
type plan struct {
	heavy               []Shape
	tiny, random, small int // small is all but the largest
	// The largest that come early are those from earlyFrom up to earlyTo.
	earlyFrom, earlyTo int
}

func (s Series) plan() (p plan) {
	for _, shape := range slices.Backward(s.Problem.shapes) {
		if shape.heavy {
			p.heavy = append(p.heavy, shape)
		}
	}
	// The largest are every heavy shape, two thin maps, and the most cases.
	largest := min(len(p.heavy)+3, s.Len/2)
	p.small = s.Len - largest
	p.tiny, p.random = (p.small+1)/2, p.small/5
	p.earlyFrom = min(earlyAfter, p.tiny)
	p.earlyTo = p.earlyFrom + min(earlyCount, largest)
	return p
}

// Overtaken returns the range of the tiny inputs that input i has jumped ahead of.
// It is empty unless that is one of the largest that come early.
func (s Series) Overtaken(i int) (from, to int) {
	if p := s.plan(); p.earlyFrom <= i && i < p.earlyTo {
		return p.earlyTo, p.tiny + p.earlyTo - p.earlyFrom
	}
	return 0, 0
}

// Input returns the cases of the i-th input, and the name of what they are. It
// depends on no other input, so any number of goroutines may call it.
func (s Series) Input(i int) (cases []*Map, name string) {
	p := s.plan()
	switch early := p.earlyTo - p.earlyFrom; {
	case i < p.earlyFrom || i >= p.small+early:
	case i < p.earlyTo:
		i += p.small - p.earlyFrom
	default:
		i -= early
	}
	g := drawer{s.Problem, rand.New(rand.NewPCG(s.Seed, uint64(i)))}
	switch {
	case i < p.tiny:
		count := 1
		if i >= p.tiny/8 {
			count = g.caseCount(8)
		}
		return g.several(count, func() *Map { return g.tiny(min(tinyCells, area(g.MinSize)+8+i)) }), "tiny"
	case i < p.tiny+p.random:
		return g.several(g.caseCount(5), func() *Map { return g.upTo(g.shapes[0], 6+(i-p.tiny)*34/p.random) }), "random"
	case i < p.small:
		shape := g.shapes[1+i%(len(g.shapes)-1)]
		return g.several(g.caseCount(3), func() *Map { return g.upTo(shape, 8+g.rng.IntN(24)) }), shape.Name
	}
	thin := func(least, most int) int { return min(max(least, 3), most) }
	switch i -= p.small; {
	case i < len(p.heavy):
		// Small cases around the large one show state that outlives a case.
		cases = g.several(g.caseCount(3), func() *Map { return g.tiny(tinyCells) })
		cases[len(cases)/2] = g.draw(p.heavy[i], g.rng, g.MaxSize)
		return cases, "largest " + p.heavy[i].Name
	case g.Square:
	case i == len(p.heavy):
		return []*Map{g.draw(g.shapes[0], g.rng, image.Pt(g.MaxSize.X, thin(g.MinSize.Y, g.MaxSize.Y)))}, "widest"
	case i == len(p.heavy)+1:
		return []*Map{g.draw(g.shapes[0], g.rng, image.Pt(thin(g.MinSize.X, g.MaxSize.X), g.MaxSize.Y))}, "tallest"
	case g.counted:
		return g.several(100, func() *Map { return g.upTo(g.anyShape(), 12) }), "100 cases"
	}
	return []*Map{g.upTo(g.shapes[0], max(g.MaxSize.X, g.MaxSize.Y))}, "random"
}

func area(size image.Point) int { return size.X * size.Y }

type drawer struct {
	*Problem
	rng *rand.Rand
}

func (g drawer) caseCount(most int) int {
	if !g.counted {
		return 1
	}
	return 1 + g.rng.IntN(most)
}

func (g drawer) several(count int, draw func() *Map) []*Map {
	cases := make([]*Map, count)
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

// size returns one whose sides are at most so long, or else near their least.
func (g drawer) size(longest int) image.Point {
	side := func(least, most int) int { return least + g.rng.IntN(min(max(longest, least+longest/2), most)-least+1) }
	size := image.Pt(side(g.MinSize.X, g.MaxSize.X), side(g.MinSize.Y, g.MaxSize.Y))
	if g.Square {
		size.Y = size.X
	}
	return size
}

func (g drawer) upTo(shape Shape, side int) *Map { return g.draw(shape, g.rng, g.size(side)) }

// tiny draws a map of at most so many cells, or else of little more than the fewest.
// Most are the roomiest of a few tries, since a map that is all border hides most faults.
func (g drawer) tiny(cells int) *Map {
	best, room := image.Point{}, -1
	for tries := 1 + g.rng.IntN(6); tries > 0; {
		size := g.size(8)
		if area(size) > max(cells, area(g.MinSize)*3/2) {
			continue
		}
		tries--
		if r := max(0, size.X-2) * max(0, size.Y-2); r > room {
			best, room = size, r
		}
	}
	return g.draw(g.anyShape(), g.rng, best)
}
