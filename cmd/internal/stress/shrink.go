package stress

import (
	"context"
	"errors"
	"image"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/judge"
)

// An edit returns simpler cases, and leaves the old ones as they are.
type edit func() []*judge.Map

// A pass lists the edits of one sort that apply to some cases, the boldest first.
type pass func(p judge.Problem, cases []*judge.Map) []edit

// shrink edits the input for as long as it stays valid and keeps its verdict.
// Every edit removes cells or makes them plainer, so this ends. With an error it
// still returns the smallest failure so far.
func (t *tester) shrink(ctx context.Context, best *Failure) (*Failure, error) {
	passes := []pass{dropCases, dropLines, simplifyCells, dropCrosses}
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
				failure, err := t.try(ctx, edits[i]())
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

func dropCases(_ judge.Problem, cases []*judge.Map) (edits []edit) {
	for _, s := range spans(len(cases), len(cases)/2) {
		edits = append(edits, func() []*judge.Map { return slices.Delete(slices.Clone(cases), s.from, s.to) })
	}
	return edits
}

// change is the edit that replaces one case by what it returns.
func change(cases []*judge.Map, i int, replacement func() *judge.Map) edit {
	return func() []*judge.Map {
		changed := slices.Clone(cases)
		changed[i] = replacement()
		return changed
	}
}

// dropLines drops runs of rows and of columns.
func dropLines(p judge.Problem, cases []*judge.Map) (edits []edit) {
	for i, m := range cases {
		var cuts [][2]span
		for _, rows := range spans(m.Height, min(m.Height/2, m.Height-p.MinSide)) {
			cuts = append(cuts, [2]span{{}, rows})
		}
		for _, columns := range spans(m.Width, min(m.Width/2, m.Width-p.MinSide)) {
			cuts = append(cuts, [2]span{columns, {}})
		}
		cells := func(c [2]span) int { return c[0].len()*m.Height + c[1].len()*m.Width }
		slices.SortStableFunc(cuts, func(a, b [2]span) int { return cells(b) - cells(a) })
		for _, c := range cuts {
			edits = append(edits, change(cases, i, func() *judge.Map { return without(p, m, c[0], c[1]) }))
		}
	}
	return edits
}

// smallMap is the size up to which a run for each cell is worth its time.
const smallMap = 150

// dropCrosses drops a row and a column at once. That keeps what one alone would
// spoil: a square map, or two ways that are equally long.
func dropCrosses(p judge.Problem, cases []*judge.Map) (edits []edit) {
	for i, m := range cases {
		if len(m.Cells) > smallMap || min(m.Width, m.Height) == p.MinSide {
			continue
		}
		for at := range m.Cells {
			x, y := at%m.Width, at/m.Width
			edits = append(edits, change(cases, i, func() *judge.Map { return without(p, m, span{x, x + 1}, span{y, y + 1}) }))
		}
	}
	return edits
}

// without drops some columns and rows. A person or a prisoner, whom the map
// cannot do without, moves to a cell next to the cut.
func without(p judge.Problem, m *judge.Map, columns, rows span) *judge.Map {
	cut := grid.New[judge.Cell](m.Width-columns.len(), m.Height-rows.len())
	moved := func(i int, gone span, size int) int { return min(size-1, i-min(gone.len(), max(0, i-gone.from))) }
	var displaced []image.Point
	for y := range m.Height {
		for x, cell := range m.Row(y) {
			to := image.Pt(moved(x, columns, cut.Width), moved(y, rows, cut.Height))
			if !columns.has(x) && !rows.has(y) {
				cut.Set(to.X, to.Y, cell)
			} else if cell == judge.Hero && p.Heroes > 0 {
				displaced = append(displaced, to)
			}
		}
	}
	for _, at := range displaced {
		cut.Set(at.X, at.Y, judge.Hero)
	}
	return cut
}

// simplifyCells makes runs of cells plainer: anything into floor, and animals,
// doors and fires into wall. In surrounded, X is the plain cell.
func simplifyCells(p judge.Problem, cases []*judge.Map) (edits []edit) {
	plainest := []judge.Cell{judge.Floor, judge.Wall}
	if p.Kind == judge.Surrounded {
		plainest = []judge.Cell{judge.Wall}
	}
	for i, m := range cases {
		for rank, plain := range plainest {
			var places []int
			for at, cell := range m.Cells {
				if !slices.Contains(plainest[:rank+1], cell) && (cell != judge.Hero || p.Heroes == 0) {
					places = append(places, at)
				}
			}
			for _, s := range spans(len(places), len(places)) {
				edits = append(edits, change(cases, i, func() *judge.Map {
					simpler := clone(m)
					for _, at := range places[s.from:s.to] {
						simpler.Cells[at] = plain
					}
					return simpler
				}))
			}
		}
	}
	return edits
}

func clone(m *judge.Map) *judge.Map {
	return &judge.Map{Cells: slices.Clone(m.Cells), Width: m.Width, Height: m.Height, Stride: m.Stride}
}
