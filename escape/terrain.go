package escape

import (
	"cmp"
	"context"
	"image"
	"math"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/costs"
	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/region"
	"github.com/gridflood/gridflood/travel"
)

// terrain is the map as people see it. The cell x, y has the number y*width+x.
type terrain struct {
	width, height int
	walkable      *grid.Mask
	costs         []float64 // nil if all are 1
	enter         bool
	moves         moves.Ground
	links         moves.Links // whose ends are both walkable
	// The ground is even if lengths go by direction alone, and plain if it has no seam or link either.
	even, plain bool
	// The steps below direct are found by offsets, and those below listed have the lengths
	// of a Set. Each is all directions, or none.
	direct, listed int
	// rounded has the lengths cut to 36 bits. Their sums are exact in any
	// order, so a search can tell which routes are equally quick.
	rounded moves.Set
	// tolerance bounds the relative error of the time of any route.
	tolerance float64

	exits  *grid.Mask // may be nil
	border bool
	// sides and ends say that one can step off the left and right, and the top and bottom.
	sides, ends bool

	offsets [8]int32 // from a cell to its neighbours
	allowed []uint8  // the steps from each cell, once listSteps has run
}

func (g *terrain) init(open *grid.Mask, set moves.Set, o *Options) error {
	*g = terrain{
		width: open.Width(), height: open.Height(), walkable: open, enter: o.Moves.Rule == travel.Enter,
		rounded: set, exits: o.Exits, border: o.Border,
		sides: o.Border && o.Moves.Wrap&region.WrapX == 0, ends: o.Border && o.Moves.Wrap&region.WrapY == 0,
	}
	if err := g.moves.Reset(set, g.width, g.height, int(o.Moves.Wrap), o.Moves.RowSizes, o.Moves.Elevation, nil); err != nil {
		return err
	}
	g.even = g.moves.Even()
	g.plain = g.even && o.Moves.Wrap == 0 && len(o.Moves.Links) == 0
	if g.even {
		g.listed = len(g.offsets)
	}
	if o.Moves.Wrap == 0 {
		g.direct = len(g.offsets)
	}
	g.tolerance = 0x1p-34 + float64(0x1p-52*float64(g.cells()))
	for d, length := range set.Length {
		g.rounded.Length[d] = math.Float64frombits((math.Float64bits(length) + 1<<15) &^ (1<<16 - 1))
		dx, dy := moves.Delta(d)
		g.offsets[d] = int32(dy*g.width + dx)
	}
	if o.closesCells() {
		g.walkable = open.Clone()
		moves.CloseVoids(g.walkable, o.Moves.Elevation)
	}
	if o.Moves.Open != nil {
		if err := g.walkable.And(o.Moves.Open); err != nil {
			return err
		}
	}
	if o.Costs != nil {
		if err := g.setCosts(o.Costs); err != nil {
			return err
		}
	}
	return cmp.Or(g.setLinks(o.Moves.Links), checkOpen("exit", g.exits, g.walkable))
}

// setLinks checks all the links, and keeps those that people can take.
func (g *terrain) setLinks(links []travel.Link) error {
	if err := moves.ResetLinks(&g.links, links, g.width, g.height, nil); err != nil {
		return err
	}
	usable := slices.DeleteFunc(slices.Clone(links), func(l travel.Link) bool {
		return !g.walkable.At(l.From.X, l.From.Y) || !g.walkable.At(l.To.X, l.To.Y)
	})
	return moves.ResetLinks(&g.links, usable, g.width, g.height, nil)
}

func (g *terrain) setCosts(cost *grid.Grid[float64]) error {
	if g.costs = cost.Cells; cost.Stride != g.width {
		g.costs = make([]float64, 0, g.cells())
		for y := range g.height {
			g.costs = append(g.costs, cost.Row(y)...)
		}
	}
	_, _, err := costs.Check(context.Background(), g.walkable, cost, g.moves.Longest)
	return err
}

func (g *terrain) cells() int { return g.width * g.height }

func (g *terrain) cell(p image.Point) int32 { return int32(p.Y*g.width + p.X) }

func (g *terrain) point(cell int32) image.Point {
	return image.Pt(int(uint32(cell)%uint32(g.width)), int(uint32(cell)/uint32(g.width)))
}

// spare returns deadline-time, or 0 if that is no more than the rounding error
// of a route that takes so long. A tie must not pass for a margin of 1e-16.
func (g *terrain) spare(deadline, time, long float64) float64 {
	if spare := deadline - time; math.Abs(spare) > g.tolerance*long {
		return spare
	}
	return 0
}

// stepOut returns the time from a cell to safety, or +Inf if it is no way out.
func (g *terrain) stepOut(p image.Point) float64 {
	switch {
	case g.exits != nil && g.exits.At(p.X, p.Y):
		return 0
	case g.sides && (p.X == 0 || p.X == g.width-1), g.ends && (p.Y == 0 || p.Y == g.height-1):
		return 1
	}
	return never
}

// waysOut yields the cells from which one can leave, the exits before the border.
func (g *terrain) waysOut(yield func(image.Point) bool) {
	for p := range g.exits.Cells() {
		if !yield(p) {
			return
		}
	}
	for y := 0; g.border && y < g.height; y++ {
		skip := max(g.width-1, 1)
		if y == 0 || y == g.height-1 {
			skip = 1
		}
		for x := 0; x < g.width; x += skip {
			if p := image.Pt(x, y); g.walkable.At(x, y) && g.stepOut(p) == 1 && !yield(p) {
				return
			}
		}
	}
}

// listSteps fills in g.allowed, by sliding a 3×3 window along each row.
func (g *terrain) listSteps(memory *budget.Budget) error {
	if g.allowed != nil {
		return nil
	}
	if err := memory.Take("the steps", g.bytes(1)); err != nil {
		return err
	}
	var table [512]uint8
	for window := range table {
		var open uint8
		for d := range 8 {
			dx, dy := moves.Delta(d)
			open |= uint8(window>>(4+3*dx+dy)&1) << d
		}
		table[window] = g.moves.Allowed(open)
	}
	g.allowed = mem.Make[uint8](g.cells())
	beyond := make([]uint64, (g.width+63)/64)
	for y := 0; y < g.height && g.width > 0; y++ {
		above, level, below := beyond, g.walkable.Row(y), beyond
		if y > 0 {
			above = g.walkable.Row(y - 1)
		}
		if y+1 < g.height {
			below = g.walkable.Row(y + 1)
		}
		row, window := g.allowed[y*g.width:][:g.width], uint64(0)
		for x := range row {
			i, bit := x>>6, x&63
			window = window>>3 | (above[i]>>bit&1|level[i]>>bit&1<<1|below[i]>>bit&1<<2)<<6
			row[max(x-1, 0)] = table[window&511]
		}
		row[g.width-1] = table[window>>3&511]
	}
	g.moves.EachOnSeam(image.Rect(0, 0, g.width, g.height), func(p image.Point) { g.allowed[g.cell(p)] = g.moves.From(p, g.walkable.At) })
	return nil
}

// usualSteps returns the time of a short step and of a long one, both above 0,
// from a sample of the costs. They tune a queue, and change no answer.
func (g *terrain) usualSteps() (short, long float64) {
	var sample []float64
	for cell := 0; g.costs != nil && cell < g.cells(); cell += g.cells()/509 + 1 {
		if p := g.point(int32(cell)); g.costs[cell] > 0 && g.walkable.At(p.X, p.Y) {
			sample = append(sample, g.costs[cell])
		}
	}
	if len(sample) == 0 {
		sample = append(sample, 1)
	}
	slices.Sort(sample)
	lengths, n := g.rounded.Length[:g.moves.Count], len(sample)
	if !g.even && g.cells() > 0 {
		const steep = 16 // times as slow as level ground
		level := g.moves.Level(g.height / 2)
		lengths = []float64{moves.BestPace * slices.Min(level[:]), steep * slices.Max(level[:])}
	}
	// Just under a step, so that rounding never leaves one inside a bucket.
	return 0.999 * max(sample[n/64], sample[n/2]/256) * slices.Min(lengths), 2 * sample[n-1] * slices.Max(lengths)
}
