package region

import "fmt"

// rowPair gathers runs, which come in order, into a row and the one just above it.
type rowPair struct {
	above, row []Run
	err        error
}

// endsRow reports whether the row in hand is whole, since run comes next.
func (p *rowPair) endsRow(run Run) bool { return len(p.row) > 0 && run.Y > p.row[0].Y }

// add takes the next run. One that is out of order is an error, and is dropped.
func (p *rowPair) add(run Run) {
	if p.endsRow(run) {
		if p.above, p.row = p.row, p.above[:0]; run.Y > p.above[0].Y+1 {
			p.above = p.above[:0]
		}
	}
	if n := len(p.row); run.X0 >= run.X1 || run.Region < 1 || n > 0 && (run.Y < p.row[0].Y || run.X0 < p.row[n-1].X1) {
		if p.err == nil {
			p.err = fmt.Errorf("the run %+v is empty, in no region, or out of order", run)
		}
		return
	}
	p.row = append(p.row, run)
}

// eachTouching calls visit with the places of each two runs that have a column in
// common, once one of them is longer by reach at either end.
func eachTouching(upper, lower []Run, reach int, visit func(up, low int)) {
	first := 0
	for j := range lower {
		for first < len(upper) && upper[first].X1+reach <= lower[j].X0 {
			first++
		}
		for i := first; i < len(upper) && upper[i].X0 < lower[j].X1+reach; i++ {
			visit(i, j)
		}
	}
}

// shared returns the number of columns that two runs have in common, with a moved
// right by shift.
func shared(a, b *Run, shift int) int64 {
	return int64(max(0, min(a.X1+shift, b.X1)-max(a.X0+shift, b.X0)))
}

// sideWalker finds the cell sides that lie between two runs, in time linear in the runs.
type sideWalker struct {
	rowPair
	first []Run // the map's first row, if it wraps
}

// sideListener hears that two runs share so many sides: upright ones if a is left
// of b, and otherwise a is above b.
type sideListener interface {
	meet(a, b *Run, sides int64, upright bool)
}

// layout is the size of a map, and how it wraps.
type layout struct {
	width, height int
	wrap          Wrap
}

func (s *Set) layout() layout { return layout{s.cells.Width(), s.cells.Height(), s.options.Wrap} }

// walkRow tells l of the sides in the row in hand, and above it: those within
// regions, or else those between them.
func (w *sideWalker) walkRow(of layout, within bool, l sideListener) {
	row := w.row
	if len(row) == 0 {
		return
	}
	beside := func(left, right *Run) {
		if left.Region == right.Region == within {
			l.meet(left, right, 1, true)
		}
	}
	for i := 1; i < len(row); i++ {
		if row[i-1].X1 == row[i].X0 {
			beside(&row[i-1], &row[i])
		}
	}
	if last := &row[len(row)-1]; of.wrap&WrapX != 0 && row[0].X0 == 0 && last.X1 == of.width {
		beside(last, &row[0])
	}
	walkSeam(w.above, row, within, l)
	if of.wrap&WrapY != 0 && row[0].Y == 0 {
		w.first = append(w.first, row...)
	}
	if row[0].Y == of.height-1 {
		walkSeam(row, w.first, within, l)
	}
}

// walkSeam steps past whichever of two runs ends first, without a branch on that.
func walkSeam(upper, lower []Run, within bool, l sideListener) {
	for i, j := 0, 0; i < len(upper) && j < len(lower); {
		up, low := &upper[i], &lower[j]
		if sides := shared(up, low, 0); oneIf(sides > 0)&oneIf(up.Region == low.Region == within) != 0 {
			l.meet(up, low, sides, false)
		}
		i, j = i+oneIf(up.X1 <= low.X1), j+oneIf(low.X1 <= up.X1)
	}
}

func oneIf(yes bool) int {
	if yes {
		return 1
	}
	return 0
}
