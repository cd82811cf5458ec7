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

// gap returns no more than the squared distance between any two cells of a and b.
func (t *edgeTree) gap(a, b *edgeBox) float64 {
	columns := max(b.left-a.right, a.left-b.right, 0)
	if t.parallels != nil {
		return t.squareOnCone(columns, rowSpan{a.top, a.bottom}, rowSpan{b.top, b.bottom}) * (1 - 1e-12)
	}
	return t.squareOnPlane(columns, max(b.top-a.bottom, a.top-b.bottom, 0))
}

func (t *edgeTree) leaf(i int) []edgeCell {
	return t.cells[i*leafCells : min((i+1)*leafCells, len(t.cells))]
}

// improve lowers the squared distances in found to the nearest cell of another region
// from each cell of a leaf. It works outward from the leaf, where near ones are likeliest.
// Most boxes are then too far for any of its cells.
func (t *edgeTree) improve(found []Isolation, leaf int) {
	cells, whole, reach := t.leaf(leaf), &t.levels[0][leaf], 0.0
	searchFromEach := func(level, box int) {
		reach = 0
		for _, c := range cells {
			best, from := &found[c.label-1], c.box()
			if b := &t.levels[level][box]; b.only != c.label && t.gap(&from, b) <= best.Distance {
				t.search(best, &from, level, box)
			}
			if best.Distance > reach {
				reach = best.Distance
			}
		}
	}
	searchFromEach(0, leaf)
	own := leaf
	for level, boxes := range t.levels[:t.depth] {
		for other := 1; other < fanOut; other++ {
			if box := own ^ other; box < len(boxes) && (whole.only == 0 || boxes[box].only != whole.only) && t.gap(whole, &boxes[box]) <= reach {
				searchFromEach(level, box)
			}
		}
		own /= fanOut
	}
}

// search looks within a box for a cell nearer to from, which is one cell, than best.
// It takes the nearest part first.
func (t *edgeTree) search(best *Isolation, from *edgeBox, level, box int) {
	if level == 0 {
		t.searchLeaf(best, from, box)
		return
	}
	type part struct {
		gap float64
		box int
	}
	var near [fanOut]part
	n, boxes := 0, t.levels[level-1]
	for i := box * fanOut; i < min((box+1)*fanOut, len(boxes)); i++ {
		if boxes[i].only == from.only {
			continue
		}
		if gap := t.gap(from, &boxes[i]); gap <= best.Distance {
			at := n
			for n++; at > 0 && near[at-1].gap > gap; at-- {
				near[at] = near[at-1]
			}
			near[at] = part{gap, i}
		}
	}
	for _, p := range near[:n] {
		if p.gap <= best.Distance {
			t.search(best, from, level-1, p.box)
		}
	}
}

func (t *edgeTree) searchLeaf(best *Isolation, from *edgeBox, leaf int) {
	for _, c := range t.leaf(leaf) {
		if c.label == from.only {
			continue
		}
		square := t.squareOnPlane(c.x-from.left, c.y-from.top) // inlined, as t.square is not
		if t.parallels != nil {
			square = t.square(c.x-from.left, from.top, c.y)
		}
		if square < best.Distance || square == best.Distance && int(c.label) < best.Nearest {
			*best = Isolation{int(c.label), square}
		}
	}
}
