package region

import (
	"errors"
	"fmt"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/exact"
)

// Ground measures a map whose rows each have their own size of cell, as one in
// longitude and latitude has.
type Ground struct {
	Sizes grid.RowSizes
	// MinArea and MaxArea, unless 0, are as those of [Options], in the units of Sizes.
	MinArea, MaxArea float64
}

// Extent is the size of a region on the [Ground].
type Extent struct{ Area, Perimeter float64 }

func (g *Ground) validate() error {
	switch {
	case g == nil:
	case g.Sizes == nil:
		return errors.New("the ground has no Sizes")
	case !(g.MinArea >= 0 && g.MaxArea >= 0):
		return fmt.Errorf("the limits on area on the ground, %v and %v, must not be negative", g.MinArea, g.MaxArea)
	}
	return nil
}

func (g *Ground) filters() bool { return g != nil && (g.MinArea > 0 || g.MaxArea > 0) }

func (g *Ground) allows(area float64) bool {
	return g == nil || area >= g.MinArea && (g.MaxArea == 0 || area <= g.MaxArea)
}

// seam returns what a side takes off a perimeter by lying between two rows of one region.
func (g *Ground) seam(upper, lower int) float64 { return g.Sizes(upper).Bottom + g.Sizes(lower).Top }

// Extents returns the size on Options.Ground of every region, region 1 first, or
// nil if there is no ground.
func (s *Set) Extents() []Extent {
	if s.options.Ground == nil {
		return nil
	}
	extents := make([]Extent, s.count)
	for i, e := range s.appendExtents(nil, s.options.Ground, 0) {
		extents[i] = e.finish()
	}
	return extents
}

// extent is an Extent to which pieces add up the same in any order.
type extent struct{ area, perimeter exact.Sum }

func (e *extent) add(other *extent) {
	e.area.Add(other.area)
	e.perimeter.Add(other.perimeter)
}

func (e *extent) finish() Extent { return Extent{e.area.Float(), e.perimeter.Float()} }

// appendExtents takes the set's first row for the ground's row top. Each run adds
// all its sides, and those within a region are taken off again.
func (s *Set) appendExtents(dst []extent, g *Ground, top int) []extent {
	dst, added := extended(dst, s.count)
	clear(added)
	m := extentMeter{Ground: g, top: top, extents: added}
	for run := range s.Runs() {
		if m.endsRow(run) {
			m.addRow(s.layout())
		}
		m.add(run)
	}
	if len(m.row) > 0 {
		m.addRow(s.layout())
	}
	return dst
}

type extentMeter struct {
	*Ground
	sideWalker
	top     int
	extents []extent
	// Of the row in hand: its cells' size, and its seam with the one above.
	size      grid.CellSize
	seamAbove float64
}

func (m *extentMeter) addRow(of layout) {
	y := m.top + m.row[0].Y
	if m.size = m.Sizes(y); len(m.above) > 0 {
		m.seamAbove = m.seam(y-1, y)
	}
	for _, run := range m.row {
		e, cells := &m.extents[run.Region-1], float64(run.X1-run.X0)
		e.area.Add(exact.Product(cells, m.size.Area))
		e.perimeter.Add(exact.Product(cells, m.size.Top+m.size.Bottom))
		e.perimeter.Add(exact.Of(2 * m.size.Height))
	}
	m.walkRow(of, true, m)
}

func (m *extentMeter) meet(a, b *Run, sides int64, upright bool) {
	length := m.seamAbove
	if upright {
		length = 2 * m.size.Height
	} else if b.Y <= a.Y { // across the wrapped edge
		length = m.seam(m.top+a.Y, m.top+b.Y)
	}
	m.extents[a.Region-1].perimeter.Add(exact.Product(-float64(sides), length))
}
