package casegen

import (
	"image"
	"math/rand/v2"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/judge"
	"github.com/gridflood/gridflood/region"
)

// Cell is the place of a value among a problem's values, from 0.
type Cell = int64

// Map is one case of an input.
type Map = grid.Grid[Cell]

// Problem says which inputs a problem has, and how they are written.
type Problem struct {
	Name             string
	MinSize, MaxSize image.Point
	Square           bool
	// Plain lists the cells toward which inputs shrink, the plainest first.
	Plain []Cell
	// Ordered says that of any two cells the lower is the plainer.
	Ordered bool
	// JSON says that maps, and so perhaps answers, are written as JSON.
	JSON   bool
	Format func(cases []*Map) []byte

	counted bool // whether an input has several cases
	// needs bound how many cells hold a value, and regions how many regions these make.
	needs, regions []quota
	pins           []pin
	// pinnedOnly are the cells that stand where they are pinned, and nowhere else.
	pinnedOnly []Cell
	shapes     []Shape
	// draw returns a valid map, of that size if there is one.
	draw func(Shape, *rand.Rand, image.Point) *Map
}

type quota struct {
	cell        Cell
	least, most int
}

func (q quota) allows(n int) bool { return q.least <= n && n <= q.most }

func quotaOf(quotas []quota, cell Cell) (quota, bool) {
	if i := slices.IndexFunc(quotas, func(q quota) bool { return q.cell == cell }); i >= 0 {
		return quotas[i], true
	}
	return quota{}, false
}

// A pin is a cell that is the same in every map. A negative position counts from the far edge.
type pin struct {
	at   image.Point
	cell Cell
}

func (p pin) on(size image.Point) image.Point {
	at := p.at
	if at.X < 0 {
		at.X += size.X
	}
	if at.Y < 0 {
		at.Y += size.Y
	}
	return at
}

// Contest returns one of the four problems. Its cells are those of package judge.
func Contest(p judge.Problem) *Problem {
	problem := &Problem{
		Name: p.Name, MinSize: image.Pt(p.MinSide, p.MinSide), MaxSize: image.Pt(p.MaxSide, p.MaxSide),
		Plain: []Cell{Cell(floor), Cell(wall)}, counted: p.Counted, shapes: Shapes(p.Kind),
		Format: func(cases []*Map) []byte {
			maps := make([]*judge.Map, len(cases))
			for i, m := range cases {
				maps[i] = converted[judge.Cell](m)
			}
			return p.Format(maps)
		},
		draw: func(s Shape, rng *rand.Rand, size image.Point) *Map {
			return converted[Cell](s.Draw(p, rng, size.X, size.Y))
		},
	}
	if p.Kind == judge.Surrounded {
		problem.Plain, problem.JSON = []Cell{Cell(wall)}, true
	}
	if p.Heroes > 0 {
		problem.needs = []quota{{Cell(hero), p.Heroes, p.Heroes}}
	}
	return problem
}

func converted[To, From judge.Cell | Cell](m *grid.Grid[From]) *grid.Grid[To] {
	to := grid.New[To](m.Width, m.Height)
	for i, cell := range m.Cells {
		to.Cells[i] = To(cell)
	}
	return to
}

// Allows reports whether a map keeps the rules of size, numbers and pins. What a
// contest problem guarantees beyond those is for its solver to check.
func (p *Problem) Allows(m *Map) bool {
	size := m.Bounds().Max
	return p.allowsSize(size) &&
		!slices.ContainsFunc(p.pins, func(pin pin) bool { at := pin.on(size); return m.At(at.X, at.Y) != pin.cell }) &&
		!slices.ContainsFunc(p.needs, func(q quota) bool { return !q.allows(count(m, q.cell)) }) &&
		!slices.ContainsFunc(p.regions, func(q quota) bool { return !q.allows(regionsOf(m, q.cell).Len()) })
}

func (p *Problem) allowsSize(size image.Point) bool {
	return size.In(image.Rectangle{p.MinSize, p.MaxSize.Add(image.Pt(1, 1))}) && (!p.Square || size.X == size.Y) &&
		!slices.ContainsFunc(p.pins, func(pin pin) bool { return !pin.on(size).In(image.Rectangle{Max: size}) })
}

// Spare returns, for each cell of which a map needs some, how many it has beyond those.
func (p *Problem) Spare(m *Map) map[Cell]int {
	spare := map[Cell]int{}
	for _, q := range p.needs {
		spare[q.cell] = count(m, q.cell) - q.least
	}
	return spare
}

// Pin sets the cells that are the same in every map, and returns their indices.
func (p *Problem) Pin(m *Map) (pinned []int) {
	for at, cell := range m.Cells {
		if slices.Contains(p.pinnedOnly, cell) {
			m.Cells[at] = p.Plain[0]
		}
	}
	for _, pin := range p.pins {
		if at := pin.on(m.Bounds().Max); at.In(m.Bounds()) {
			m.Set(at.X, at.Y, pin.cell)
			pinned = append(pinned, at.Y*m.Width+at.X)
		}
	}
	return pinned
}

func count(m *Map, cell Cell) (n int) {
	for _, other := range m.Cells {
		if other == cell {
			n++
		}
	}
	return n
}

func regionsOf(m *Map, cell Cell) *region.Set {
	set, err := region.Find(grid.Where(m, func(other Cell) bool { return other == cell }), region.Options{Workers: 1})
	if err != nil {
		panic(err) // The mask and the options are our own.
	}
	return set
}
