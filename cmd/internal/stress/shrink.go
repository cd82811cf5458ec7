package stress

import (
	"context"
	"errors"
	"image"
	"slices"

	"github.com/gridflood/gridflood/cmd/internal/casegen"
	"github.com/gridflood/gridflood/grid"
)

// An edit returns a simpler input or map, and leaves the old one as it is.
type edit[T any] func() T

// A pass lists the edits of one sort that apply to some cases, the boldest first.
type pass func(p *casegen.Problem, cases []*casegen.Map) []edit[[]*casegen.Map]

// shrink edits the input for as long as it stays valid and keeps its verdict.
// Every edit removes cells or makes them plainer, so this ends. With an error it
// still returns the smallest failure so far.
func (t *tester) shrink(ctx context.Context, best *Failure) (*Failure, error) {
	passes := []pass{dropCases, onEach(dropLines), onEach(simplifyCells), onEach(dropCrosses), onEach(lowerCells)}
	for idle, i := 0, 0; idle < len(passes); i = (i + 1) % len(passes) {
		idle++
		// After a success the pass goes on from the same place in its new list:
		// the edits before it have just been tried in vain.
		for from := 0; ; {
			if t.Shrinking != nil {
				t.Shrinking()
			}
			edits := passes[i](t.Problem, best.cases)
			edits = edits[min(from, len(edits)):]
			index, failure, err := t.first(ctx, len(edits), func(ctx context.Context, i int) (*Failure, error) {
				failure, _, err := t.try(ctx, edits[i]())
				if errors.Is(err, errInvalid) || failure != nil && failure.Verdict != best.Verdict {
					return nil, nil
				}
				return failure, err
			})
			if err != nil {
				return best, err
			}
			if failure == nil {
				break
			}
			best, from, idle = failure, from+index, 0
		}
	}
	return best, nil
}

// span is the numbers from its first up to, but without, its second.
type span struct{ from, to int }

func (s span) len() int       { return s.to - s.from }
func (s span) has(i int) bool { return s.from <= i && i < s.to }

// spans cuts 0 to n into pieces of at most longest, then of half that, and so
// on down to single numbers.
func spans(n, longest int) (all []span) {
	for size := longest; size > 0; size /= 2 {
		for from := 0; from < n; from += size {
			if s := (span{from, min(n, from+size)}); size == 1 || s.len() > 1 {
				all = append(all, s)
			}
		}
	}
	return all
}

func dropCases(_ *casegen.Problem, cases []*casegen.Map) (edits []edit[[]*casegen.Map]) {
	for _, s := range spans(len(cases), len(cases)/2) {
		edits = append(edits, func() []*casegen.Map { return slices.Delete(slices.Clone(cases), s.from, s.to) })
	}
	return edits
}

// onEach is the pass that edits one case at a time.
func onEach(list func(*casegen.Problem, *casegen.Map) []edit[*casegen.Map]) pass {
	return func(p *casegen.Problem, cases []*casegen.Map) (edits []edit[[]*casegen.Map]) {
		for i, m := range cases {
			for _, simpler := range list(p, m) {
				edits = append(edits, func() []*casegen.Map { return slices.Replace(slices.Clone(cases), i, i+1, simpler()) })
			}
		}
		return edits
	}
}

// dropLines drops runs of rows and of columns; from a square, of both.
func dropLines(p *casegen.Problem, m *casegen.Map) (edits []edit[*casegen.Map]) {
	var cuts [][2]span
	for _, rows := range spans(m.Height, min(m.Height/2, m.Height-p.MinSize.Y)) {
		cuts = append(cuts, [2]span{{}, rows})
		if p.Square {
			cuts[len(cuts)-1][0] = rows
		}
	}
	for _, columns := range spans(m.Width, min(m.Width/2, m.Width-p.MinSize.X)) {
		cuts = append(cuts, [2]span{columns, {}})
		if p.Square {
			cuts[len(cuts)-1][1] = span{m.Height - columns.to, m.Height - columns.from}
		}
	}
	cells := func(c [2]span) int { return c[0].len()*m.Height + c[1].len()*m.Width }
	slices.SortStableFunc(cuts, func(a, b [2]span) int { return cells(b) - cells(a) })
	for _, c := range cuts {
		edits = append(edits, func() *casegen.Map { return without(p, m, c[0], c[1]) })
	}
	return edits
}

// smallMap is the size up to which a run for each cell is worth its time.
const smallMap = 150

// dropCrosses drops a row and a column at once. That keeps what one alone would
// spoil: a square map, or two ways that are equally long.
func dropCrosses(p *casegen.Problem, m *casegen.Map) (edits []edit[*casegen.Map]) {
	if len(m.Cells) > smallMap || m.Width == p.MinSize.X || m.Height == p.MinSize.Y {
		return nil
	}
	for at := range m.Cells {
		x, y := at%m.Width, at/m.Width
		edits = append(edits, func() *casegen.Map { return without(p, m, span{x, x + 1}, span{y, y + 1}) })
	}
	return edits
}

// without drops some columns and rows. What the map cannot do without, such as its
// person, moves to a cell next to the cut.
func without(p *casegen.Problem, m *casegen.Map, columns, rows span) *casegen.Map {
	cut := grid.New[casegen.Cell](m.Width-columns.len(), m.Height-rows.len())
	moved := func(x, y int) image.Point {
		along := func(i int, gone span, size int) int { return min(size-1, i-min(gone.len(), max(0, i-gone.from))) }
		return image.Pt(along(x, columns, cut.Width), along(y, rows, cut.Height))
	}
	for y := range m.Height {
		for x, cell := range m.Row(y) {
			if !columns.has(x) && !rows.has(y) {
				to := moved(x, y)
				cut.Set(to.X, to.Y, cell)
			}
		}
	}
	p.Pin(cut)
	spare := p.Spare(cut)
	for at, cell := range m.Cells {
		if x, y := at%m.Width, at/m.Width; (columns.has(x) || rows.has(y)) && spare[cell] < 0 {
			to := moved(x, y)
			cut.Set(to.X, to.Y, cell)
			spare[cell]++
		}
	}
	return cut
}

// changeable returns the indices of the cells that are neither pinned nor needed.
func changeable(p *casegen.Problem, m *casegen.Map) (places []int) {
	pinned, spare := p.Pin(clone(m)), p.Spare(m)
	for at, cell := range m.Cells {
		if left, isNeeded := spare[cell]; (!isNeeded || left > 0) && !slices.Contains(pinned, at) {
			places = append(places, at)
		}
	}
	return places
}

// replace is the edit that gives some cells new values.
func replace(m *casegen.Map, places []int, value func(old casegen.Cell) casegen.Cell) edit[*casegen.Map] {
	return func() *casegen.Map {
		simpler := clone(m)
		for _, at := range places {
			simpler.Cells[at] = value(m.Cells[at])
		}
		return simpler
	}
}

// simplifyCells makes runs of cells plainer: anything into the plainest, such as
// floor, and failing that into the next.
func simplifyCells(p *casegen.Problem, m *casegen.Map) (edits []edit[*casegen.Map]) {
	places := changeable(p, m)
	for _, plain := range p.Plain {
		places = slices.DeleteFunc(slices.Clone(places), func(at int) bool { return m.Cells[at] == plain })
		for _, s := range spans(len(places), len(places)) {
			edits = append(edits, replace(m, places[s.from:s.to], func(casegen.Cell) casegen.Cell { return plain }))
		}
	}
	return edits
}

// lowerCells makes the amounts on a small map less: all at once, keeping their order;
// then those that are equal, which keeps a tie; then each alone, by bisection.
func lowerCells(p *casegen.Problem, m *casegen.Map) (edits []edit[*casegen.Map]) {
	if !p.Ordered || len(m.Cells) > smallMap {
		return nil
	}
	places := changeable(p, m)
	var values []casegen.Cell
	for _, at := range places {
		values = append(values, m.Cells[at])
	}
	slices.Sort(values)
	values = slices.Compact(values)
	if n := len(values); n > 0 && values[n-1] >= casegen.Cell(n) {
		edits = append(edits, replace(m, places, func(old casegen.Cell) casegen.Cell { return casegen.Cell(slices.Index(values, old)) }))
	}
	for _, value := range slices.Backward(values) {
		equal := slices.DeleteFunc(slices.Clone(places), func(at int) bool { return m.Cells[at] != value })
		groups := [][]int{equal}
		if len(equal) > 1 {
			groups = slices.AppendSeq(groups, slices.Chunk(equal, 1))
		}
		for _, group := range groups {
			for step := value / 2; step > 0 && value > casegen.Cell(len(p.Plain)); step /= 2 {
				edits = append(edits, replace(m, group, func(casegen.Cell) casegen.Cell { return value - step }))
			}
		}
	}
	return edits
}

func clone(m *casegen.Map) *casegen.Map {
	return &casegen.Map{Cells: slices.Clone(m.Cells), Width: m.Width, Height: m.Height, Stride: m.Stride}
}
