package render

import (
	"image"
	"math"
	"math/bits"
)

// A view is a scene at the resolution of a picture: each of its blocks stands
// for step×step cells. Renderers read the view, so their memory and time follow
// the picture and not the map.
type view struct {
	*Scene
	step          int
	columns, rows int
	// shown is the field that colours the blocks, if any.
	shown    *fieldLayer
	maxMarks int
	outlines bool // whether the regions are drawn as outlines
	halved   bool // whether a character of text stands for two blocks
	// spellings has the characters that stand in for those which the map uses.
	spellings map[string]string

	// One of each for every block, row by row. A slice is nil without its layer.
	bare  []rgb   // the colour of the cells that neither regions nor field cover
	flags []uint8 // hasWall, mostlyWall, hasNoData, onRoute
	cover []uint8 // how strongly the label or value shows over bare
	label []uint32
	value []float64
	set   []uint8 // 1 + the index of the topmost set that is painted here

	totals
	// rampLow and rampHigh are low and high without outliers.
	rampLow, rampHigh float64
	// marks has the blocks of each set that is drawn with markers, or may be enlarged.
	marks   [][]image.Point
	present []bool // whether each set has a cell

	// steps has a bit for each of stepWays that a route takes from a block.
	steps      []uint8
	routeCount int
	routeName  string
}

const (
	hasWall = 1 << iota
	mostlyWall
	hasNoData
	onRoute
)

// totals are exact: they come from the cells and not from the blocks.
type totals struct {
	low, high    float64 // of the finite values; low > high if there is none
	fractional   bool    // whether a value is not a whole number
	anyUnbounded bool
	anyUnreached bool
	anyNoData    bool
	lastLabel    uint32
}

func noTotals() totals { return totals{low: math.Inf(1), high: math.Inf(-1)} }

func (t *totals) merge(other totals) {
	t.low, t.high = min(t.low, other.low), max(t.high, other.high)
	t.fractional = t.fractional || other.fractional
	t.anyUnbounded = t.anyUnbounded || other.anyUnbounded
	t.anyUnreached = t.anyUnreached || other.anyUnreached
	t.anyNoData = t.anyNoData || other.anyNoData
	t.lastLabel = max(t.lastLabel, other.lastLabel)
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// stillField returns the field that a still in colour shows.
func (s *Scene) stillField() *fieldLayer {
	switch {
	case s.regions != nil:
		return nil
	case s.field != nil:
		return s.field
	}
	return s.hazard
}

// newView reduces a valid scene. A set of places gets markers if it takes at
// most maxMarks blocks, and is painted otherwise.
func newView(s *Scene, step int, shown *fieldLayer, maxMarks int) *view {
	v := &view{Scene: s, step: step, shown: shown, maxMarks: maxMarks, columns: ceilDiv(s.Width, step), rows: ceilDiv(s.Height, step)}
	n := v.columns * v.rows
	v.bare, v.flags, v.cover, v.set = make([]rgb, n), make([]uint8, n), make([]uint8, n), make([]uint8, n)
	if s.regions != nil {
		v.label, v.shown, v.outlines = make([]uint32, n), nil, s.regions.Outlined
	} else if shown != nil {
		v.value = make([]float64, n)
	}
	v.reduce()
	v.fitRamp()
	v.placeSets()
	v.trace()
	return v
}

func (v *view) blockOf(cell image.Point) image.Point { return cell.Div(v.step) }

func (v *view) index(block image.Point) int { return block.Y*v.columns + block.X }

// placeSets gives a block to a set if any of its cells is in the set, so no
// door is lost. Places go last, to lie on top.
func (v *view) placeSets() {
	v.marks, v.present = make([][]image.Point, len(v.sets)), make([]bool, len(v.sets))
	seen := make([]uint8, len(v.set))
	for _, places := range []bool{false, true} {
		for i, set := range v.sets {
			if isPlace := looks[set.role].shape != patch; isPlace == places {
				v.placeSet(i, seen)
			}
		}
	}
}

func (v *view) placeSet(i int, seen []uint8) {
	set, id := v.sets[i], uint8(i+1)
	if set.role == Wall && set.mask != nil {
		v.present[i] = set.mask.Count() > 0
		return
	}
	var blocks []image.Point
	v.eachBlock(set, func(block image.Point) {
		if at := v.index(block); seen[at] != id {
			seen[at] = id
			if len(blocks) <= v.maxMarks {
				blocks = append(blocks, block)
			}
		}
	})
	v.present[i] = len(blocks) > 0
	isPlace := looks[set.role].shape != patch
	if len(blocks) <= v.maxMarks && (isPlace || set.role == Door || set.role == Hole) {
		v.marks[i] = blocks
		if isPlace {
			return
		}
	}
	for at := range seen {
		if seen[at] == id {
			v.set[at] = id
		}
	}
}

// eachBlock visits the blocks that hold a cell of the set, some more than once.
func (v *view) eachBlock(set *Set, visit func(block image.Point)) {
	for _, p := range set.points {
		if v.holds(p) {
			visit(v.blockOf(p))
		}
	}
	if set.mask == nil {
		return
	}
	merged := make([]uint64, ceilDiv(v.Width, 64))
	for row := range v.rows {
		clear(merged)
		for y := row * v.step; y < min((row+1)*v.step, v.Height); y++ {
			for i, word := range set.mask.Row(y) {
				merged[i] |= word
			}
		}
		for i, word := range merged {
			for ; word != 0; word &= word - 1 {
				visit(image.Pt((i*64+bits.TrailingZeros64(word))/v.step, row))
			}
		}
	}
}

func (v *view) hasRole(role Role) bool {
	for i, set := range v.sets {
		if set.role == role && v.present[i] {
			return true
		}
	}
	return false
}

// setAt returns the set that is painted on a block, or nil.
func (v *view) setAt(at int) *Set {
	if v.set[at] == 0 {
		return nil
	}
	return v.sets[v.set[at]-1]
}

// colour returns a block's colour, without routes and markers.
func (v *view) colour(at int) rgb {
	c := v.bare[at]
	if cover := v.cover[at]; cover > 0 {
		if v.label != nil {
			c = c.mix(regionColour(v.label[at]), cover)
		} else {
			c = c.mix(v.valueColour(v.value[at]), cover)
		}
	}
	set := v.setAt(at)
	if set == nil {
		return c
	}
	if isGround := set.role == Won || set.role == Lost || set.role == Hole; isGround && v.flags[at]&hasWall != 0 && v.step > 1 {
		return looks[set.role].colour.mix(wallColour, 128) // the fence between two pens
	}
	return looks[set.role].colour
}

// bands is the number of colours on a ramp. Their edges read as contour lines.
const bands = 24

func banded(t float64, n float64) float64 { return min(math.Floor(t*n), n-1) / (n - 1) }

// fraction returns part/whole, or 0 if whole is 0.
func fraction(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}

func (v *view) valueColour(value float64) rgb {
	along := banded(max(0, fraction(value-v.rampLow, v.rampHigh-v.rampLow)), bands)
	switch {
	case v.shown.kind == distances:
		return distanceRamp.at(along)
	case v.shown.kind == arrivals:
		return arrivalRamp.at(along)
	case v.shown.kind == costs:
		return costRamp.at(along)
	case math.IsInf(value, 1):
		return unbounded
	case value > 0:
		return safeRamp.at(banded(value/v.rampHigh, bands/2))
	}
	return lateRamp.at(banded(fraction(value, v.rampLow), bands/2))
}

// routeColour is red, or blue where red would be taken for the fire.
func (v *view) routeColour() rgb {
	if v.shown != nil && v.shown.kind == arrivals || v.shown == nil && v.hasRole(Hazard) {
		return routeBlue
	}
	return routeRed
}

// colours returns the colour of every block.
func (v *view) colours() []rgb {
	all := make([]rgb, len(v.bare))
	for at := range all {
		all[at] = v.colour(at)
	}
	return all
}
