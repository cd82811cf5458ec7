package casegen

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math/rand/v2"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/judge"
)

// gridProblem draws the maps of a problem that the user has described: a shape in
// the free cells, which is then mended until it keeps the rules.
type gridProblem struct {
	Problem
	alphabet *alphabet
	// Of the alphabet, so many cells are listed in --cells. Those of them that a need
	// bounds are rationed, in rising order, and the others are free.
	listed   Cell
	rationed []Cell
	// sample is a valid map of the greatest size that has one.
	sample *Map
}

// blank is a cell that is yet to be given a value.
const blank Cell = -1

func (g *gridProblem) freeCount() int64 { return g.listed - int64(len(g.rationed)) }

// free returns the n-th free cell, or the last.
func (g *gridProblem) free(n int64) Cell {
	n = min(n, g.freeCount()-1)
	for _, cell := range g.rationed {
		if cell <= n {
			n++
		}
	}
	return n
}

// prepare shows that the rules can be kept.
func (g *gridProblem) prepare() error {
	for cell := g.listed; cell < g.alphabet.len; cell++ {
		if _, isNeeded := quotaOf(g.needs, cell); !isNeeded {
			g.pinnedOnly = append(g.pinnedOnly, cell)
		}
	}
	for _, q := range g.needs {
		if q.cell < g.listed && q.most != unbounded {
			g.rationed = append(g.rationed, q.cell)
		}
	}
	slices.Sort(g.rationed)
	if len(g.regions) > 0 && g.freeCount() < 2 {
		return errors.New("--regions needs another cell to lie between them, one that no --need bounds")
	}
	size, ok := g.roomiest()
	if !ok {
		return fmt.Errorf("no map from %dx%d to %dx%d can keep all of --need, --at and --regions", g.MinSize.X, g.MinSize.Y, g.MaxSize.X, g.MaxSize.Y)
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for range triesFor(size) {
		if g.sample = g.try(g.shapes[0], rng, size); g.Allows(g.sample) {
			return nil
		}
	}
	return errors.New("no map was found with the regions that --regions asks for; try a greater --max-size")
}

func triesFor(size image.Point) int { return min(max(mostCells/area(size), 5), 200) }

func (g *gridProblem) roomiest() (size image.Point, ok bool) {
	for size.Y = g.MaxSize.Y; size.Y >= g.MinSize.Y; size.Y-- {
		for size.X = g.MaxSize.X; size.X >= g.MinSize.X; size.X-- {
			if g.fits(size) {
				return size, true
			}
		}
	}
	return size, false
}

// fits reports whether a map of this size can keep its pins and needs, and has
// room for its regions.
func (g *gridProblem) fits(size image.Point) bool {
	if !g.allowsSize(size) || slices.ContainsFunc(g.regions, func(q quota) bool { return 2*q.least-1 > area(size) }) {
		return false
	}
	var pinned []Cell
	for i, p := range g.pins {
		first := slices.IndexFunc(g.pins, func(other pin) bool { return other.on(size) == p.on(size) })
		if g.pins[first].cell != p.cell {
			return false
		} else if first == i {
			pinned = append(pinned, p.cell)
		}
	}
	least, most := int64(len(pinned)), int64(len(pinned))
	for _, q := range g.needs {
		has := count(&Map{Cells: pinned}, q.cell)
		if has > q.most {
			return false
		}
		least, most = least+int64(max(q.least-has, 0)), most+int64(q.most-has)
	}
	return least <= int64(area(size)) && (g.freeCount() > 0 || most >= int64(area(size)))
}

// drawValid moves the size toward the sample's for as long as it gives no valid map.
func (g *gridProblem) drawValid(s Shape, rng *rand.Rand, size image.Point) *Map {
	goal := g.sample.Bounds().Max
	nearer := func() { size = size.Add(image.Pt(cmp.Compare(goal.X, size.X), cmp.Compare(goal.Y, size.Y))) }
	for try := 1; try <= triesFor(size); try++ {
		for !g.fits(size) {
			nearer()
		}
		if m := g.try(s, rng, size); g.Allows(m) {
			return m
		}
		if try%10 == 0 {
			nearer()
		}
	}
	return g.sample
}

func (g *gridProblem) try(s Shape, rng *rand.Rand, size image.Point) *Map {
	m := grid.New[Cell](size.X, size.Y)
	outline := s.Draw(judge.Problem{Kind: judge.Surrounded}, rng, size.X, size.Y)
	if g.freeCount() > 0 {
		s.colour(&palette{rng, g.freeCount()}, outline, m)
	}
	for i, n := range m.Cells {
		if m.Cells[i] = blank; g.freeCount() > 0 {
			m.Cells[i] = g.free(n)
		}
	}
	for _, q := range g.regions {
		g.mendRegions(m, rng, q)
	}
	g.meetNeeds(m, rng, g.Pin(m))
	return m
}

// meetNeeds puts the needed cells in random places, and a rationed one in any number
// that leaves the shape some room.
func (g *gridProblem) meetNeeds(m *Map, rng *rand.Rand, pinned []int) {
	if len(g.needs) == 0 {
		return
	}
	places, spare := rng.Perm(len(m.Cells)), g.Spare(m)
	places = slices.DeleteFunc(places, func(at int) bool { return slices.Contains(pinned, at) })
	fill := func(cell Cell, wanted int) {
		for ; spare[cell] < wanted && len(places) > 0; places = places[1:] {
			old := m.Cells[places[0]]
			if left, isNeeded := spare[old]; isNeeded && (left <= 0 || old == cell) {
				continue
			} else if isNeeded {
				spare[old]--
			}
			m.Cells[places[0]] = cell
			spare[cell]++
		}
	}
	for _, q := range g.needs {
		fill(q.cell, 0)
	}
	for _, q := range g.needs {
		if q.cell >= g.listed || q.most != unbounded {
			fill(q.cell, rng.IntN(min(q.most-q.least, 1+len(places)/2)+1))
		}
	}
	for _, q := range g.needs {
		if g.freeCount() == 0 {
			fill(q.cell, q.most-q.least)
		}
	}
}

// mendRegions adds lone cells if the regions are too few, and wipes some if they are
// too many. Either may fail.
func (g *gridProblem) mendRegions(m *Map, rng *rand.Rand, q quota) {
	between := g.free(0)
	if between == q.cell {
		between = g.free(1)
	}
	for range q.least - regionsOf(m, q.cell).Len() {
		at := image.Pt(rng.IntN(m.Width), rng.IntN(m.Height))
		for _, side := range sides {
			if next := at.Add(side); next.In(m.Bounds()) && m.At(next.X, next.Y) == q.cell {
				m.Set(next.X, next.Y, between)
			}
		}
		m.Set(at.X, at.Y, q.cell)
	}
	set := regionsOf(m, q.cell)
	order, stats := rng.Perm(set.Len()), set.Stats()
	if rng.IntN(2) == 0 { // Most regions of noise are specks.
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(stats[b].Area, stats[a].Area) })
	}
	wiped := make([]bool, set.Len())
	for _, i := range order[min(q.most, len(order)):] {
		wiped[i] = true
	}
	for run := range set.Runs() {
		for x := run.X0; x < run.X1 && wiped[run.Region-1]; x++ {
			m.Set(x, run.Y, between)
		}
	}
}
