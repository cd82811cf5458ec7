package geojson

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gridflood/gridflood/grid"
)

// A run is the cells from..to-1 of row y, all of one label.
type run struct {
	y, from, to int32
	// link leads toward the first run of the part while parts are being joined,
	// and afterwards to the part's next run, or to none.
	link int32
}

const none = -1

// A part is a piece of a region whose cells are joined by their sides.
type part struct {
	label uint32
	first int32 // run
}

var errTooIntricate = fmt.Errorf("%w to outline: the limit is 2147483647 rows, columns or runs of cells", grid.ErrTooLarge)

// findParts returns the parts in the order of their labels, and then of their first cells.
func findParts(labels *grid.Grid[uint32], count int) ([]part, []run) {
	runs := make([]run, 0, count)
	above := 0 // the first run of the row above that may still touch a run of this row
	for y := range labels.Height {
		row, rowStart := labels.Row(y), len(runs)
		for from, to := 0, 0; from < len(row); from = to {
			for to < len(row) && row[to] == row[from] {
				to++
			}
			if row[from] == 0 {
				continue
			}
			here := int32(len(runs))
			runs = append(runs, run{int32(y), int32(from), int32(to), here})
			for above < rowStart && int(runs[above].to) <= from {
				above++
			}
			for i := above; i < rowStart && int(runs[i].from) < to; i++ {
				if labels.At(int(runs[i].from), y-1) == row[from] {
					a, b := root(runs, int32(i)), root(runs, here)
					runs[max(a, b)].link = min(a, b)
				}
			}
		}
		above = rowStart
	}
	parts := chain(runs, labels)
	slices.SortFunc(parts, func(a, b part) int { return cmp.Or(cmp.Compare(a.label, b.label), cmp.Compare(a.first, b.first)) })
	return parts, runs
}

func countRuns(labels *grid.Grid[uint32]) (count int) {
	for y := range labels.Height {
		var previous uint32
		for _, label := range labels.Row(y) {
			if label != previous && label != 0 {
				count++
			}
			previous = label
		}
	}
	return count
}

func root(runs []run, i int32) int32 {
	for runs[i].link != i {
		runs[i].link = runs[runs[i].link].link
		i = runs[i].link
	}
	return i
}

// chain turns the trees of runs into lists in row order, and returns their heads.
func chain(runs []run, labels *grid.Grid[uint32]) []part {
	count := 0
	for i := range runs {
		if runs[i].link == int32(i) {
			count++
		}
	}
	parts, last := make([]part, 0, count), make([]int32, 0, count) // the last run of each part so far
	partOf := make([]int32, len(runs))
	for i := range int32(len(runs)) {
		r := &runs[i]
		if r.link == i {
			partOf[i] = int32(len(parts))
			parts, last = append(parts, part{labels.At(int(r.from), int(r.y)), i}), append(last, i)
		} else {
			p := partOf[r.link]
			partOf[i], runs[last[p]].link, last[p] = p, i, i
		}
		r.link = none
	}
	return parts
}
