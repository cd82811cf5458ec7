package travel

import (
	"image"
	"math"
	"math/bits"

	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/internal/simd"
	"github.com/gridflood/gridflood/travel/internal/bitmap"
	"github.com/gridflood/gridflood/travel/internal/relax"
)

const (
	windowSide = relax.Width
	// windowPitch makes neighbouring windows share a row or a column, so that
	// every step lies within some window.
	windowPitch = windowSide - 1
)

// rowSet has bit y for row y of a window.
type rowSet = uint32

// window is a copy of a block of the map, small enough for the fastest cache.
// A cell that is closed or off the field costs +Inf. Its x, y, rows and columns are
// transposed if the search says so.
type window struct {
	// Rows of numbers come first and without gaps, so that vectors are aligned.
	rows [windowSide]windowRow
	// The length of each kind of step on even ground, times scale.
	across, down, diagonal relax.Row
	zeros                  relax.Row

	scale  float64      // 1/2 for the mean rule, else 1
	uneven *unevenSteps // once a search has needed it

	x, y          int // of its first cell in the field
	width, height int // of its part that is in the field
	loaded        rowSet

	search *blockDijkstra
	query  *fieldQuery
	field  *Field[float64]
	slack  float64
	// From a cell's index in the field to that of the next in its row, and in its column.
	nextColumn, nextRow int
	directions          [8]int // the window's, for each of the field's
}

type windowRow struct {
	distance, cost relax.Row
	// slant has the length of the diagonals between this row and the one above,
	// in the columns x-1 and x, or +Inf where the corner rule forbids them.
	slant relax.Row
	// length has the lengths of the steps in each of the window's directions, along
	// this row or between it and the one above. All diagonals of even ground share slant.
	length [8]*relax.Row
	// enter and leave are what a step pays for a cell. Either is cost, or stands
	// for nothing: the window's zeros, or a gate.
	enter, leave *relax.Row
	_            [128 - 10*bits.UintSize/8]byte // to whole cache lines
}

// prepare readies the window for a search.
func (w *window) prepare(search *blockDijkstra) {
	q := search.query
	w.search, w.query, w.field, w.slack = search, q, &search.field, q.slack()
	w.nextColumn, w.nextRow = search.orient(1, q.width)
	for d := range w.directions {
		w.directions[d] = moves.Direction(image.Point{}, image.Pt(search.orient(moves.Delta(d))))
	}
	across, down := search.orient(moves.East, moves.South)
	if w.scale = 0.5; q.enter {
		w.scale = 1
	}
	fillCells(w.across[:], w.scale*q.moves.Length[across])
	fillCells(w.down[:], w.scale*q.moves.Length[down])
	fillCells(w.diagonal[:], w.scale*q.moves.Length[moves.SouthEast])
	for y := range w.rows {
		row := &w.rows[y]
		row.distance[relax.Margin-1], row.distance[relax.Margin+windowSide] = math.Inf(1), math.Inf(1)
		row.slant, row.enter, row.leave = w.diagonal, &row.cost, &row.cost
		if q.enter && q.backward {
			row.enter = &w.uneven.gates[y]
		} else if q.enter {
			row.leave = &w.zeros
		}
		for d := range row.length {
			row.length[d] = [...]*relax.Row{&w.across, &w.down, &row.slant}[moves.Kind(d)]
			if q.moves.Heights != nil {
				row.length[d] = &w.uneven.lengths[y][d]
			} else if q.moves.Rows != nil && d < moves.SouthEast {
				row.length[d] = &w.uneven.lengths[y][moves.Kind(d)]
			}
		}
	}
}

// moveTo empties the window, and puts its first cell at x, y.
func (w *window) moveTo(x, y int) {
	w.x, w.y, w.loaded = x, y, 0
	width, height := w.search.orient(w.query.width, w.query.height)
	w.width, w.height = min(windowSide, width-x), min(windowSide, height-y)
}

func (w *window) allRows() rowSet { return rowSet(uint64(1)<<(w.height&63) - 1) }

// start returns the index in the field of the first cell of row y.
func (w *window) start(y int) int { return (w.y+y)*w.nextRow + w.x*w.nextColumn }

// first returns the first cell of row y, in a bitmap or grid in which the field
// starts at origin.
func (w *window) first(y int, origin image.Point) image.Point {
	return image.Pt(w.search.orient(w.x, w.y+y)).Add(origin)
}

// cellsOf returns the cells of row y that are set in a bitmap.
func (w *window) cellsOf(b *bitmap.Bitmap, y int, origin image.Point) uint32 {
	switch p := w.first(y, origin); {
	case b.Full:
		return uint32(uint64(1)<<(w.width&63) - 1)
	case w.search.transposed:
		return uint32(b.Column(p.X, p.Y, w.width))
	default:
		return uint32(b.Row(p.X, p.Y, w.width))
	}
}

// gather fills a row from every stride-th of cells.
func gather[T any](row, cells []T, stride int) {
	if stride == 1 {
		copy(row, cells)
		return
	}
	for x := range row {
		row[x] = cells[x*stride]
	}
}

// scatter is the inverse of gather.
func scatter[T any](cells, row []T, stride int) {
	if stride == 1 {
		copy(cells, row)
		return
	}
	for x, value := range row {
		cells[x*stride] = value
	}
}

// load copies in those of some rows that the window lacks.
func (w *window) load(rows rowSet) {
	rows &= w.allRows() &^ w.loaded
	w.loaded |= rows
	q := w.query
	for left := rows; left != 0; left &= left - 1 {
		y := bits.TrailingZeros32(left)
		row := &w.rows[y]
		distances, costs := row.distance.Cells(), row.cost.Cells()
		gather(distances[:w.width], w.field.distance.Cells[w.start(y):], w.nextColumn)
		for x := w.width; x < windowSide; x++ {
			distances[x] = math.Inf(1)
		}
		q.costs.read(costs[:w.width], w.first(y, q.origin), w.search.transposed)
		open := w.cellsOf(&q.open, y, q.origin)
		bar(&row.cost, ^open)
		if row.enter != &row.cost {
			for x, cost := range costs {
				row.enter.Cells()[x] = cost - cost // NaN bars a step as +Inf does.
			}
		}
		if q.moves.Count == 8 && !q.open.Full && q.moves.Even() {
			row.slant = w.diagonal
			bar(&row.slant, barredCorners(w.cellsOf(&q.open, y-1, q.origin), open, q.moves.Sides))
		}
	}
	if !q.moves.Even() {
		w.measure(rows)
	}
}

// bar makes some cells of a row +Inf.
func bar(row *relax.Row, cells uint32) {
	for ; cells != 0; cells &= cells - 1 {
		row.Cells()[simd.LowestBit(uint64(cells))%windowSide] = math.Inf(1)
	}
}

// barredCorners takes the open cells of two rows. It returns bit x if the corner
// rule forbids a diagonal between open cells of the columns x-1 and x.
func barredCorners(upper, lower uint32, sides int) uint32 {
	a, b, c, d := upper<<1, upper, lower<<1, lower // a block of 2×2
	switch sides {
	case 2:
		return a&d ^ b&c
	case 1:
		return a&d&^(b|c) | b&c&^(a|d)
	}
	return 0
}

// settle sweeps down and up the window until no step within it lowers a
// distance. It starts from the rows that fell since the window was last
// settled, goes on only from rows that fall, and returns those that it lowered.
func (w *window) settle(fallen rowSet, upward bool) (lowered rowSet) {
	// The rows that may still lower the next in this direction, and in the other.
	ahead, behind := fallen, fallen
	for ; ahead|behind != 0; ahead, behind, upward = behind, 0, !upward {
		for ahead != 0 {
			y := bits.TrailingZeros32(ahead)
			next := y + 1
			if upward {
				y = bits.Len32(ahead) - 1
				next = y - 1
			}
			this := rowSet(1) << (y & 31)
			ahead &^= this
			if (this<<1|this|this>>1)&w.allRows()&^w.loaded != 0 {
				w.load(rowSet(uint64(0x7f) << y >> 3))
			}
			if row := &w.rows[y]; fallen&this != 0 && relax.Along(&row.distance, row.enter, row.leave, row.length[moves.East], row.length[moves.West]) {
				lowered |= this
			}
			fallen &^= this
			if uint(next) < uint(w.height) && w.relaxRow(next, y) {
				that := rowSet(1) << (next & 31)
				ahead, behind, fallen, lowered = ahead|that, behind|that, fallen|that, lowered|that
			}
		}
	}
	return lowered
}

// relaxRow lowers row y by steps from the row beside it, and reports whether any
// distance fell.
func (w *window) relaxRow(y, beside int) bool {
	to, from, length := &w.rows[y], &w.rows[beside], &w.rows[max(y, beside)].length
	straight, east, west := length[moves.South], length[moves.SouthEast], length[moves.SouthWest]
	if y < beside {
		straight, east, west = length[moves.North], length[moves.NorthEast], length[moves.NorthWest]
	}
	fell := relax.Straight(&to.distance, to.enter, &from.distance, from.leave, straight)
	if w.query.moves.Count == 4 {
		return fell
	}
	return relax.Diagonal(&to.distance, to.enter, &from.distance, from.leave, east, west) || fell
}

// store writes rows back to the field, less what lies beyond the cap. It notes
// in rim what fell on each side: rim[1+dy][1+dx] is for the block at dx, dy.
// It returns the least distance, in those rows, of a cell at which the query stops.
func (w *window) store(rows rowSet, rim *[3][3]decrease) (stop float64) {
	stop = math.Inf(1)
	for ; rows != 0; rows &= rows - 1 {
		y := bits.TrailingZeros32(rows)
		now := w.rows[y].distance.Cells()[:w.width]
		old, arrivals := w.field.distance.Cells[w.start(y):], w.field.arrivals[w.start(y):]
		if limit := w.query.limit; limit <= math.MaxFloat64 {
			for x, d := range now {
				if d > limit {
					now[x] = math.Inf(1)
				}
			}
		}
		dy, stride := sideOf(y), windowPitch
		if dy != 0 {
			stride = 1
		}
		for x := 0; x < len(now); x += stride {
			if now[x] >= old[x*w.nextColumn] {
				continue
			}
			arrivals[x*w.nextColumn] = 0
			dx, across := sideOf(x), windowPitch-y // the same row, in the block above or below
			rim[1][1+dx].add(now[x], y)
			if dy != 0 {
				rim[1+dy][1].add(now[x], across)
				rim[1+dy][1+dx].add(now[x], across)
			}
		}
		scatter(old, now, w.nextColumn)
		if w.query.stops != nil {
			for cells := w.cellsOf(w.query.stops, y, image.Point{}); cells != 0; cells &= cells - 1 {
				stop = min(stop, now[bits.TrailingZeros32(cells)])
			}
		}
	}
	return stop
}

// sideOf returns -1 for a window's first row or column, 1 for its last, else 0.
func sideOf(i int) int {
	switch i {
	case 0:
		return -1
	case windowPitch:
		return 1
	}
	return 0
}

// markArrivals records in the field the tight steps within a settled window, and
// reports whether any is free. Cells on the rim keep the marks of other windows.
func (w *window) markArrivals() (free bool) {
	w.load(w.allRows())
	for y := range w.height {
		var marks [windowSide]uint8
		onMap := w.field.arrivals[w.start(y):]
		for d := range w.query.moves.Count {
			dx, dy := w.search.orient(moves.Delta(d))
			to, from := &w.rows[y], y-dy
			if uint(from) >= uint(w.height) {
				continue
			}
			length := w.rows[max(y, from)].length[w.directions[d]&7].Shifted(max(0, -dx))
			if relax.MarkTight(&marks, 1<<d, to.distance.Cells(), to.enter.Cells(),
				w.rows[from].distance.Shifted(-dx), w.rows[from].leave.Shifted(-dx), length, w.slack) {
				free = true
			}
		}
		stride := windowPitch
		if sideOf(y) != 0 {
			stride = 1
		}
		for x := 0; x < w.width; x += stride {
			marks[x] |= onMap[x*w.nextColumn]
		}
		scatter(onMap, marks[:w.width], w.nextColumn)
	}
	return free
}
