package basemap

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
)

// cellsOf returns the cells of m that one of m's own selectors picks.
func cellsOf(selector *mapfile.Selector, m *mapfile.Map) *grid.Mask {
	cells, err := selector.Mask(nil, m)
	if err != nil {
		panic(err) // only a selector of another map is refused
	}
	return cells
}

// A census tells which samples a map holds.
type census struct {
	values    render.Values
	hasData   *grid.Mask
	low, high float64 // of the finite samples
	classes   []class // in rising order; nil if there are more than maxClasses
}

type class struct {
	value float64
	first image.Point
	cells int64
}

func (c class) name(m *mapfile.Map) string { return m.At(c.first.X, c.first.Y).String() }

func takeCensus(m *mapfile.Map) *census {
	c := &census{values: samplesOf(m), hasData: cellsOf(m.WithData(), m), low: math.Inf(1), high: math.Inf(-1)}
	for y := range m.Height {
		for x := 0; x < m.Width; {
			value, start := c.values(x, y), x
			x++
			if !c.hasData.At(start, y) {
				continue
			}
			for x < m.Width && c.values(x, y) == value && c.hasData.At(x, y) {
				x++
			}
			if !math.IsInf(value, 0) {
				c.low, c.high = min(c.low, value), max(c.high, value)
			}
			if len(c.classes) <= maxClasses {
				i, known := c.find(value)
				if !known {
					c.classes = slices.Insert(c.classes, i, class{value: value, first: image.Pt(start, y)})
				}
				c.classes[i].cells += int64(x - start)
			}
		}
	}
	if len(c.classes) > maxClasses {
		c.classes = nil
	}
	return c
}

func (c *census) find(value float64) (int, bool) {
	return slices.BinarySearchFunc(c.classes, value, func(class class, value float64) int { return cmp.Compare(class.value, value) })
}

func samplesOf(m *mapfile.Map) render.Values {
	switch g := m.Samples().(type) {
	case *grid.Grid[uint8]:
		return render.Of(g)
	case *grid.Grid[int8]:
		return render.Of(g)
	case *grid.Grid[uint16]:
		return render.Of(g)
	case *grid.Grid[int16]:
		return render.Of(g)
	case *grid.Grid[uint32]:
		return render.Of(g)
	case *grid.Grid[int32]:
		return render.Of(g)
	case *grid.Grid[uint64]:
		return render.Of(g)
	case *grid.Grid[int64]:
		return render.Of(g)
	case *grid.Grid[float32]:
		return render.Of(g)
	}
	return render.Of(m.Samples().(*grid.Grid[float64]))
}
