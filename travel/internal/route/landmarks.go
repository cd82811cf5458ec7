package route

import (
	"image"
	"math"

	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/travel/internal/bitmap"
)

// landmarks gives the estimate of ALT (A*, landmarks, triangle inequality): no route
// between two cells costs less than the difference of their distances from a third.
//
// Distances are rounded down to whole units, so a step can change one by a unit more than
// it costs. Valuing a unit a little low makes up for that, and the estimate is consistent.
type landmarks struct {
	cells []bearings // nil if there are no landmarks
	worth float64    // of a unit
	// oneWay says that a step may cost more one way than the other, so that only a
	// goal which is farther from a landmark than a cell tells anything.
	oneWay bool
}

// bearings holds a cell's distance from each landmark of its region, counted from 1, or
// zeros if there is none. It fills one cache line.
type bearings [landmarkCount]int32

const (
	landmarkCount = 16
	mostUnits     = 1 << 30
	// Landmarks are chosen among about so many cells, spread evenly.
	candidateCount = 1 << 14
)

// LandmarksBytes returns the memory that landmarks keep.
func LandmarksBytes(width, height int) int64 {
	return budget.Bytes(4 * landmarkCount * float64(width) * float64(height))
}

// HasLandmarks reports whether searches use landmarks.
func (m *Map) HasLandmarks() bool { return m.landmarks.cells != nil }

func (m *Map) dropLandmarks() {
	m.memory.Return(LandmarksBytes(m.width, m.height))
	m.landmarks = landmarks{}
}

// FindLandmarks chooses each landmark as far as can be from those before, in all regions at
// once. field returns each cell's cost from the nearest of some. No ground may be free.
func (m *Map) FindLandmarks(open *bitmap.Bitmap, oneWay bool, workers int, field func([]image.Point) ([]float64, error)) error {
	if m.regions.stale {
		if err := m.FindRegions(open, workers); err != nil {
			return err
		}
	}
	choice := m.newLandmarkChoice(open)
	distances, err := field(choice.next())
	if err != nil {
		return err
	}
	// That first field only finds the far side of the map. No cell lies twice as far from another.
	unit := 2 * choice.measure(distances, true) / mostUnits
	if !(unit > 1e-300) {
		return nil
	}
	if err := m.memory.Take("the landmarks", LandmarksBytes(m.width, m.height)); err != nil {
		return err
	}
	m.landmarks = landmarks{mem.Make[bearings](m.width * m.height), unit / (1 + 2*unit/m.cheapestStep()), oneWay}
	for k := range landmarkCount {
		if distances, err = field(choice.next()); err != nil {
			m.dropLandmarks()
			return err
		}
		choice.measure(distances, k == 0)
		cells, perCost := m.landmarks.cells[:len(distances)], 1/unit
		for cell, distance := range distances {
			if units := distance * perCost; units < mostUnits {
				cells[cell][k] = 1 + int32(units)
			} else if distance <= math.MaxFloat64 {
				cells[cell][k] = 1 + mostUnits
			}
		}
	}
	return nil
}

// cheapestStep leaves out free links, whose ends have the very same distances.
func (m *Map) cheapestStep() float64 {
	least := m.prices.Least * min(m.norm.across, m.norm.down)
	for step := range 2 * m.links.Len() {
		if cost := m.links.Cost(moves.FirstLink + step); cost > 0 {
			least = min(least, cost)
		}
	}
	return least
}

// landmarkChoice holds the cells that may become landmarks, by region.
type landmarkChoice struct {
	regions [][]candidate
	chosen  []image.Point
	width   int
}

type candidate struct {
	cell int
	gap  float64 // to the nearest landmark
}

func (m *Map) newLandmarkChoice(open *bitmap.Bitmap) *landmarkChoice {
	c, index := &landmarkChoice{width: m.width}, map[int32]int{}
	cells := m.width * m.height
	for first, stride := 0, cells/candidateCount+1; first < cells; first += min(stride, cells-first) {
		for cell := first; cell < cells && cell-first < stride; cell++ { // the first open one of each stretch
			if x, y := m.point(int32(cell)); open.At(x, y) {
				region := m.regions.of(image.Pt(x, y))
				if _, known := index[region]; !known {
					index[region], c.regions = len(c.regions), append(c.regions, nil)
				}
				c.regions[index[region]] = append(c.regions[index[region]], candidate{cell: cell})
				break
			}
		}
	}
	return c
}

// next returns the candidate of the widest gap in each region.
func (c *landmarkChoice) next() []image.Point {
	c.chosen = c.chosen[:0]
	for _, candidates := range c.regions {
		best := candidates[0]
		for _, other := range candidates {
			if other.gap > best.gap {
				best = other
			}
		}
		c.chosen = append(c.chosen, image.Pt(best.cell%c.width, best.cell/c.width))
	}
	return c.chosen
}

// measure narrows the gaps by a field, or takes them from it afresh, and returns the widest.
func (c *landmarkChoice) measure(distances []float64, afresh bool) (widest float64) {
	for _, candidates := range c.regions {
		for i := range candidates {
			one := &candidates[i]
			if distance := distances[one.cell]; distance <= math.MaxFloat64 && (afresh || distance < one.gap) {
				one.gap = distance
			}
			widest = max(widest, one.gap)
		}
	}
	return widest
}

// landmarkGuide is the landmarks' estimate for one query.
type landmarkGuide struct {
	low, high bearings // the extremes among the goals
	length    float64  // of a unit, over the cheapest ground
}

func (g *landmarkGuide) aim(m *Map, goals []image.Point) {
	l := &m.landmarks
	g.low, g.high, g.length = l.cells[m.cell(goals[0].X, goals[0].Y)], bearings{}, l.worth/m.prices.Least
	for _, p := range goals {
		for k, units := range &l.cells[m.cell(p.X, p.Y)] {
			if g.low[k], g.high[k] = min(g.low[k], units), max(g.high[k], units); l.oneWay {
				g.high[k] = math.MaxInt32
			}
		}
	}
}

// distance returns a length that, over the cheapest ground, costs no more than any route
// from a cell to a goal.
func (g *landmarkGuide) distance(from *bearings) float64 {
	var short, past int32
	for k, units := range from {
		short, past = max(short, g.low[k]-units), max(past, units-g.high[k])
	}
	return times(int(max(short, past)), g.length)
}
