package render

import (
	"image/color"
	"math"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/parallel"
)

// An average would fade a thin wall or corridor to nothing, and a sample would
// miss it. So every cell is read, and whatever is present in a block gets a
// fair share of its colour, however few cells it has.

// tally gathers the cells of one block.
type tally struct {
	bare, covered int
	walls         int
	r, g, b       uint64 // sums over the bare cells
	boldest       rgb    // the bare colour that is least like the backdrop
	boldness      int
	flags         uint8

	// The latest bare cells that look alike, which are not in the sums yet.
	given  color.NRGBA
	isWall bool
	alike  int

	label uint32 // the leader of a majority vote, and its lead
	lead  int

	finite int
	sum    float64 // of the values, each times reducer.share, so that it cannot overflow
	least  float64
}

// A reducer is one worker's state.
type reducer struct {
	*view
	totals    totals
	walls     []*grid.Mask
	backdrop  rgb
	treatment treatment
	share     float64 // of a block that one cell has
	tallies   []tally
	wallRow   []uint64
}

func (v *view) reduce() {
	var walls []*grid.Mask
	for _, set := range v.sets {
		if set.role == Wall && set.mask != nil {
			walls = append(walls, set.mask)
		}
	}
	backdrop := ground
	if len(walls) == 0 && v.step > 1 {
		backdrop = v.commonestColour()
	}
	reducers := make([]reducer, min(parallel.Workers(v.Workers), v.rows))
	for i := range reducers {
		reducers[i] = reducer{
			view: v, totals: noTotals(), walls: walls, backdrop: backdrop, share: 1 / float64(v.step) / float64(v.step),
			tallies: make([]tally, v.columns), wallRow: make([]uint64, ceilDiv(v.Width, 64)), treatment: v.treatment(),
		}
	}
	parallel.For(len(reducers), v.rows, func(worker, row int) {
		r := reducers[worker] // a copy, so that workers write to no common cache line
		r.reduceRow(row)
		reducers[worker] = r
	})
	v.totals = noTotals()
	for i := range reducers {
		v.merge(reducers[i].totals)
	}
}

// commonestColour estimates the base's backdrop from scattered cells.
func (v *view) commonestColour() rgb {
	best := ground
	if v.Base.Colour == nil || v.Width == 0 || v.Height == 0 {
		return best
	}
	counts, t := map[rgb]int{}, v.treatment()
	for i := range 1024 {
		c, _ := t.apply(v.Base.Colour(Scatter(i, v.Width, v.Height)), false, false)
		if counts[c]++; counts[c] > counts[best] {
			best = c
		}
	}
	return best
}

// A treatment keeps the base from being mistaken for the answer.
type treatment int

const (
	asItIs  treatment = iota
	greyed            // colour belongs to the answer
	flatten           // only walls and ground remain
)

func (v *view) treatment() treatment {
	switch {
	case v.outlines:
	case v.hasWalls() && (v.Base.Schematic || v.shown != nil && v.shown.kind != arrivals):
		return flatten
	case v.label != nil || v.shown != nil || slices.ContainsFunc(v.sets, func(set *Set) bool { return set.role == Hole }):
		return greyed
	}
	return asItIs
}

// apply darkens a wall and does not hide it, so that a map's kinds of closed
// cell, such as occupied and unknown, can still be told apart.
func (t treatment) apply(given color.NRGBA, isWall, schematic bool) (c rgb, flags uint8) {
	if c = fromNRGBA(given); t != asItIs {
		c = rgb(c.luma() * 0x010101)
	}
	switch {
	case given.A == 0:
		return noData, hasNoData
	case isWall && schematic:
		return wallColour, hasWall
	case isWall:
		return c.toned().mix(wallColour, 165), hasWall
	case t == flatten:
		return ground, 0
	}
	return c.toned(), 0
}

func (r *reducer) reduceRow(row int) {
	clear(r.tallies)
	for y := row * r.step; y < min((row+1)*r.step, r.Height); y++ {
		var labels []uint32
		if r.regions != nil {
			labels = r.regions.labels.Row(y)
		}
		clear(r.wallRow)
		for _, walls := range r.walls {
			for i, word := range walls.Row(y) {
				r.wallRow[i] |= word
			}
		}
		for column := range r.tallies {
			t := &r.tallies[column]
			for x, end := column*r.step, min((column+1)*r.step, r.Width); x < end; x++ {
				if r.outlines {
					r.vote(t, labels[x])
				}
				switch isWall := r.wallRow[x>>6]>>(x&63)&1 != 0; {
				case labels != nil && labels[x] != 0 && !r.outlines:
					t.covered++
					r.vote(t, labels[x])
				case r.shown != nil && !isWall && r.addValue(t, r.shown.values(x, y)):
				default:
					given := white.nrgba()
					if r.Base.Colour != nil {
						given = r.Base.Colour(x, y)
					}
					if given != t.given || isWall != t.isWall {
						r.addAlike(t)
						t.given, t.isWall = given, isWall
					}
					t.alike++
				}
			}
		}
	}
	for column := range r.tallies {
		r.settle(&r.tallies[column], row*r.columns+column)
	}
}

func (r *reducer) vote(t *tally, label uint32) {
	r.totals.lastLabel = max(r.totals.lastLabel, label)
	switch {
	case label == t.label:
		t.lead++
	case t.lead == 0:
		t.label, t.lead = label, 1
	default:
		t.lead--
	}
}

// addValue reports whether the cell has a value.
func (r *reducer) addValue(t *tally, value float64) bool {
	isMargin := r.shown.kind == margins
	if isMargin && value > math.MaxFloat64 {
		t.covered++
		r.totals.anyUnbounded = true
		return true
	}
	if !(math.Abs(value) <= math.MaxFloat64) || value < 0 && !isMargin {
		return false
	}
	if t.finite == 0 || value < t.least {
		t.least = value
	}
	t.covered++
	t.finite++
	t.sum += float64(value * r.share)
	if value < r.totals.low {
		r.totals.low = value
	}
	if value > r.totals.high {
		r.totals.high = value
	}
	if !r.totals.fractional && value != math.Floor(value) {
		r.totals.fractional = true
	}
	return true
}

func (r *reducer) addAlike(t *tally) {
	if t.alike == 0 {
		return
	}
	c, flags := r.treatment.apply(t.given, t.isWall, r.Base.Schematic || r.Base.Colour == nil)
	red, green, blue := c.split()
	n := uint64(t.alike)
	t.r, t.g, t.b = t.r+n*uint64(red), t.g+n*uint64(green), t.b+n*uint64(blue)
	if boldness := c.distance(r.backdrop); t.bare == 0 || boldness > t.boldness {
		t.boldest, t.boldness = c, boldness
	}
	if flags == hasWall {
		t.walls += t.alike
	} else if flags == 0 {
		r.totals.anyUnreached = true
	}
	t.bare, t.flags, t.alike = t.bare+t.alike, t.flags|flags, 0
}

func (r *reducer) settle(t *tally, at int) {
	r.addAlike(t)
	if r.flags[at] = t.flags; 5*t.walls > 3*(t.bare+t.covered) {
		r.flags[at] |= mostlyWall
	}
	if t.flags&hasNoData != 0 {
		r.totals.anyNoData = true
	}
	if n := uint64(t.bare); n == 1 {
		r.bare[at] = t.boldest
	} else if n > 1 {
		r.bare[at] = pack(uint32(t.r/n), uint32(t.g/n), uint32(t.b/n)).mix(t.boldest, 100)
	}
	if r.label != nil {
		r.label[at] = t.label
	}
	switch {
	case t.covered == 0:
		return
	case t.bare == 0:
		r.cover[at] = 255
	default:
		r.cover[at] = uint8(110 + 65*t.covered/(t.covered+t.bare))
	}
	switch {
	case r.label != nil:
	case t.finite == 0:
		r.value[at] = math.Inf(1)
	case r.shown.kind == distances || r.shown.kind == costs:
		r.value[at] = min(max(t.sum/(float64(t.finite)*r.share), t.least), math.MaxFloat64)
	default: // a block is no safer than its worst cell
		r.value[at] = t.least
	}
}
