package region

// edgeTree is a packed Hilbert R-tree of the edge cells of some regions. Each box
// knows if it holds one region alone, so that a search can pass over its own.
type edgeTree struct {
	*spacing
	cells []edgeCell
	// Box i of level 0 holds the i-th leafCells cells, and of a later level the i-th
	// fanOut boxes of the level before. The last level has one box.
	levels [32][]edgeBox
	depth  int
}

type edgeCell struct {
	x, y  int32
	label uint32
}

type edgeBox struct {
	left, top, right, bottom int32  // all within it
	only                     uint32 // its one label, or 0
}

const (
	leafCells, fanOut           = 8, 4
	edgeCellBytes, edgeBoxBytes = 12, 20
)

// boxesFor returns the number of boxes in a tree of so many cells.
func boxesFor(cells int) int {
	level := (cells + leafCells - 1) / leafCells
	total := level
	for level > 1 {
		level = (level + fanOut - 1) / fanOut
		total += level
	}
	return total
}

func (c edgeCell) box() edgeBox { return edgeBox{c.x, c.y, c.x, c.y, c.label} }

func (b edgeBox) join(other edgeBox) edgeBox {
	if b.only != other.only {
		b.only = 0
	}
	return edgeBox{min(b.left, other.left), min(b.top, other.top), max(b.right, other.right), max(b.bottom, other.bottom), b.only}
}

// pack builds the tree at the start of room.
func (t *edgeTree) pack(room []edgeBox) {
	addLevel := func(parts, each int, part func(i int) edgeBox) []edgeBox {
		level := room[:(parts+each-1)/each]
		for i := range parts {
			if i%each == 0 {
				level[i/each] = part(i)
			} else {
				level[i/each] = level[i/each].join(part(i))
			}
		}
		room, t.levels[t.depth] = room[len(level):], level
		t.depth++
		return level
	}
	level := addLevel(len(t.cells), leafCells, func(i int) edgeBox { return t.cells[i].box() })
	for len(level) > 1 {
		level = addLevel(len(level), fanOut, func(i int) edgeBox { return level[i] })
	}
}

// improve lowers best, whose distance is squared, to the nearest cell of another region
// to cell i. It works outward from the cell's own leaf, where a near one is likeliest.
func (t *edgeTree) improve(best *Isolation, i int) {
	from, own := t.cells[i], i/leafCells
	t.search(best, from, 0, own, own+1, -1)
	for level := range t.depth - 1 {
		first := own &^ (fanOut - 1)
		t.search(best, from, level, first, first+fanOut, own)
		own /= fanOut
	}
}

// search looks in the boxes [first, end) of a level but for skip, the nearest first.
func (t *edgeTree) search(best *Isolation, from edgeCell, level, first, end, skip int) {
	type candidate struct {
		square float64
		box    int
	}
	var near [fanOut]candidate
	n, boxes := 0, t.levels[level]
	for i := first; i < min(end, len(boxes)); i++ {
		b := &boxes[i]
		if i == skip || b.only == from.label {
			continue
		}
		square := t.leastSquare(max(b.left-from.x, from.x-b.right, 0), from.y, b.top, b.bottom)
		if square > best.Distance {
			continue
		}
		at := n
		for n++; at > 0 && near[at-1].square > square; at-- {
			near[at] = near[at-1]
		}
		near[at] = candidate{square, i}
	}
	for _, c := range near[:n] {
		switch {
		case c.square > best.Distance:
		case level > 0:
			t.search(best, from, level-1, c.box*fanOut, (c.box+1)*fanOut, -1)
		default:
			t.searchLeaf(best, from, c.box)
		}
	}
}

func (t *edgeTree) searchLeaf(best *Isolation, from edgeCell, leaf int) {
	for _, c := range t.cells[leaf*leafCells : min((leaf+1)*leafCells, len(t.cells))] {
		if c.label == from.label {
			continue
		}
		if square := t.square(c.x-from.x, from.y, c.y); square < best.Distance || square == best.Distance && int(c.label) < best.Nearest {
			*best = Isolation{int(c.label), square}
		}
	}
}
