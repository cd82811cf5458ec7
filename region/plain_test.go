package region_test

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/region"
)

// trial is a map and a question about it. Without values, all cells are equal.
type trial struct {
	mask    *grid.Mask
	values  *grid.Grid[int16]
	options region.Options
	seeds   *grid.Mask // for a stream
}

func (c trial) String() string {
	text := fmt.Sprintf("%+v on %s", c.options, testmaps.Drawing(c.mask))
	if c.values != nil {
		text += fmt.Sprint(" with values ", c.values.Cells)
	}
	return text
}

func (c trial) find() (*region.Set, error) {
	if c.values != nil {
		return region.FindByValue(c.values, c.mask, c.options)
	}
	return region.Find(c.mask, c.options)
}

// neighbour returns the cell beside p, and whether it joins p.
func (c trial) neighbour(p, step image.Point) (image.Point, bool) {
	q := p.Add(step)
	if c.options.Wrap&region.WrapX != 0 {
		q.X = (q.X + c.mask.Width()) % c.mask.Width()
	}
	if c.options.Wrap&region.WrapY != 0 {
		q.Y = (q.Y + c.mask.Height()) % c.mask.Height()
	}
	return q, c.mask.At(q.X, q.Y) && (c.values == nil || c.values.At(p.X, p.Y) == c.values.At(q.X, q.Y))
}

var steps = []image.Point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}}

// plainRegions is the slow twin: a flood fill, cell by cell. It returns the
// cells of each region that passes the filters.
func (c trial) plainRegions() [][]image.Point {
	var regions [][]image.Point
	seen := grid.NewMask(c.mask.Width(), c.mask.Height())
	for y := range c.mask.Height() {
		for x := range c.mask.Width() {
			if !c.mask.At(x, y) || seen.At(x, y) {
				continue
			}
			seen.Set(x, y, true)
			cells := []image.Point{{x, y}}
			for i := 0; i < len(cells); i++ {
				for _, step := range steps[:4+4*int(c.options.Conn)] {
					if q, joins := c.neighbour(cells[i], step); joins && !seen.At(q.X, q.Y) {
						seen.Set(q.X, q.Y, true)
						cells = append(cells, q)
					}
				}
			}
			regions = append(regions, cells)
		}
	}
	o := c.options
	order := func(a, b []image.Point) int { return cmp.Or(a[0].Y-b[0].Y, a[0].X-b[0].X) }
	if o.Labels {
		cellsOf := map[int16][]image.Point{}
		for p := range c.mask.Cells() {
			cellsOf[c.values.At(p.X, p.Y)] = append(cellsOf[c.values.At(p.X, p.Y)], p)
		}
		order = func(a, b []image.Point) int {
			return cmp.Compare(c.values.At(a[0].X, a[0].Y), c.values.At(b[0].X, b[0].Y))
		}
		regions = slices.SortedFunc(maps.Values(cellsOf), order)
	}
	regions = slices.DeleteFunc(regions, func(cells []image.Point) bool {
		area, size := int64(len(cells)), c.plainExtent(cells).Area
		return area < o.MinArea || o.MaxArea != 0 && area > o.MaxArea || o.Enclosed && !c.plainStats(cells).Enclosed ||
			o.Ground != nil && (size < o.Ground.MinArea || o.Ground.MaxArea != 0 && size > o.Ground.MaxArea) ||
			c.seeds != nil && plainCount(cells, c.seeds) == 0
	})
	if n := o.Largest; n > 0 && n < len(regions) {
		slices.SortStableFunc(regions, func(a, b []image.Point) int {
			if o.Ground != nil {
				return cmp.Compare(c.plainExtent(b).Area, c.plainExtent(a).Area)
			}
			return len(b) - len(a)
		})
		regions = regions[:n]
		slices.SortFunc(regions, order)
	}
	return regions
}

// unevenSizes differ from row to row, and add up exactly in any order.
func unevenSizes(y int) grid.CellSize {
	return grid.CellSize{Height: 1 + float64(y%3)/4, Top: 2 + float64(y)/8, Bottom: 2 + float64(y+1)/8, Area: 0.5 + float64(y%5)/2}
}

func (c trial) plainExtent(cells []image.Point) (e region.Extent) {
	for i := 0; c.options.Ground != nil && i < len(cells); i++ {
		size := c.options.Ground.Sizes(cells[i].Y)
		e.Area += size.Area
		for side, length := range []float64{size.Height, size.Height, size.Bottom, size.Top} {
			if _, joins := c.neighbour(cells[i], steps[side]); !joins {
				e.Perimeter += length
			}
		}
	}
	return e
}

func (c trial) plainStats(cells []image.Point) region.Stats {
	s := region.Stats{Area: int64(len(cells)), First: cells[0], Enclosed: true}
	whole := image.Rect(0, 0, c.mask.Width(), c.mask.Height())
	var sum image.Point
	for _, p := range cells {
		sum = sum.Add(p)
		s.Box = s.Box.Union(image.Rect(p.X, p.Y, p.X+1, p.Y+1))
		for _, step := range steps[:4] {
			q, joins := c.neighbour(p, step)
			if !joins {
				s.Perimeter++
				s.Upright += int64(step.X * step.X)
			}
			s.Enclosed = s.Enclosed && q.In(whole)
		}
	}
	s.Centroid.X, s.Centroid.Y = float64(sum.X)/float64(s.Area), float64(sum.Y)/float64(s.Area)
	return s
}

func plainCount(cells []image.Point, marks *grid.Mask) (n int64) {
	for _, p := range cells {
		if marks.At(p.X, p.Y) {
			n++
		}
	}
	return n
}

func plainMeasure(cells []image.Point, values *grid.Grid[float64]) (m region.Measurement) {
	var all []float64
	for _, p := range cells {
		if v := values.At(p.X, p.Y); !math.IsNaN(v) {
			all = append(all, v)
			m.Sum += v
		}
	}
	if len(all) > 0 {
		m.Cells, m.Min, m.Max = int64(len(all)), slices.Min(all), slices.Max(all)
	}
	return m
}

// randomQuarters returns values that add up exactly in any order, and some NaNs.
func randomQuarters(rng *rand.Rand, width, height int) *grid.Grid[float64] {
	g := grid.New[float64](width, height)
	for i := range g.Cells {
		if g.Cells[i] = float64(rng.IntN(200)-100) / 4; rng.IntN(5) == 0 {
			g.Cells[i] = math.NaN()
		}
	}
	return g
}

func randomMask(rng *rand.Rand, width, height int) *grid.Mask {
	switch rng.IntN(9) {
	case 0: // a checkerboard
		return testmaps.MaskOf(width, height, func(x, y int) bool { return (x+y)%2 == 0 })
	case 1: // a comb, joined at one end
		spine := rng.IntN(2) * (height - 1)
		return testmaps.MaskOf(width, height, func(x, y int) bool { return x%2 == 0 || y == spine })
	case 2: // rings, or a spiral where they are cut
		cut := rng.IntN(2) == 0
		return testmaps.MaskOf(width, height, func(x, y int) bool {
			ring := min(x, y, width-1-x, height-1-y)
			return (ring%2 == 0) != (cut && x == ring && y == ring+1)
		})
	case 3: // stripes that seldom change from row to row
		m := testmaps.Random(rng, width, height, 0.5)
		for y := 1; y < height; y++ {
			copy(m.Row(y), m.Row(y-1))
			m.Set(rng.IntN(width), y, rng.IntN(2) == 0)
		}
		return m
	case 4: // long runs
		grain := 1 + rng.IntN(200)
		coarse := testmaps.Random(rng, width/grain+2, height, 0.6)
		return testmaps.MaskOf(width, height, func(x, y int) bool { return coarse.At((x+y%2)/grain, y) })
	}
	return testmaps.Random(rng, width, height, []float64{0, 0.1, 0.4, 0.5, 0.6, 0.9, 0.995, 1}[rng.IntN(8)])
}

func randomTrial(rng *rand.Rand) trial {
	widths := []int{1, 2, 3, 7, 20, 63, 64, 65, 127, 128, 129, 192, 256, 257, 600}
	width, height := widths[rng.IntN(len(widths))], 1+rng.IntN(24)
	c := trial{mask: randomMask(rng, width, height)}
	c.options = region.Options{Conn: grid.Conn(rng.IntN(2)), Workers: rng.IntN(9)}
	sometimes := func(n int) int { return rng.IntN(n) * (rng.IntN(5) / 4) }
	c.options.Wrap = region.Wrap(rng.IntN(4) * rng.IntN(2))
	c.options.Enclosed = rng.IntN(5) == 0
	c.options.MinArea, c.options.MaxArea, c.options.Largest = int64(sometimes(6)), int64(sometimes(30)), sometimes(8)
	if rng.IntN(3) == 0 {
		c.values = grid.New[int16](width, height)
		kinds := 2 + rng.IntN(3)
		if c.options.Labels = rng.IntN(2) == 0; c.options.Labels {
			kinds += rng.IntN(2) * rng.IntN(100)
		}
		for i := range c.values.Cells {
			c.values.Cells[i] = int16(rng.IntN(kinds)-1) * 256
		}
	}
	if rng.IntN(5) == 0 {
		c.options.Ground = &region.Ground{Sizes: unevenSizes, MinArea: float64(sometimes(6)), MaxArea: float64(sometimes(30))}
	}
	return c
}
