package volume_test

import (
	"cmp"
	"image"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/region"
	"github.com/gridflood/gridflood/volume"
)

// This file has the random volumes, and the slow twins.

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func oneOf[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

type point = volume.Point

func plus(p, q point) point { return point{X: p.X + q.X, Y: p.Y + q.Y, Z: p.Z + q.Z} }

// sample is a volume of small values, in which 0 is background.
type sample struct {
	*grid.Grid[int16]
	size point
}

// newGrid sometimes leaves gaps between the rows.
func newGrid[T any](rng *rand.Rand, size point) *grid.Grid[T] {
	return grid.New[T](size.X+rng.IntN(2)*3, size.Y*size.Z).SubGrid(image.Rect(0, 0, size.X, size.Y*size.Z))
}

// randomSample is noise, or else boxes that are drawn over each other, some of them hollow.
func randomSample(rng *rand.Rand) sample {
	small := func() int { return 1 + rng.IntN(oneOf(rng, 3, 9, 14)) }
	s := sample{size: point{X: oneOf(rng, small(), small(), small(), 32, 63, 64, 65, 130), Y: small(), Z: small()}}
	if rng.IntN(20) == 0 { // Its slices are of several strips.
		s.size = point{X: 50 + rng.IntN(30), Y: 50, Z: 3}
	}
	s.Grid = newGrid[int16](rng, s.size)
	kinds, density := oneOf(rng, 1, 2, 3, 9), oneOf(rng, 0.03, 0.1, 0.2, 0.3, 0.5, 0.8, 0.95, 1)
	value := func() int16 { return [...]int16{7, -2, 300, 1, 2, 3, 4, 5, 6}[rng.IntN(kinds)] }
	if rng.IntN(2) == 0 {
		for p := range s.points {
			if rng.Float64() < density {
				s.set(p, value())
			}
		}
		return s
	}
	for range 1 + rng.IntN(8) {
		centre, radius := point{X: rng.IntN(s.size.X), Y: rng.IntN(s.size.Y), Z: rng.IntN(s.size.Z)}, rng.IntN(6)
		shells := [...]int16{value(), oneOf(rng, 0, value()), value(), oneOf(rng, 0, value()), 0, value()}
		for p := range s.points {
			if far := max(p.X-centre.X, centre.X-p.X, p.Y-centre.Y, centre.Y-p.Y, p.Z-centre.Z, centre.Z-p.Z); far <= radius && rng.IntN(60) > 0 {
				s.set(p, shells[radius-far])
			}
		}
	}
	return s
}

func (s sample) points(yield func(point) bool) {
	for i := range s.size.X * s.size.Y * s.size.Z {
		if !yield(point{X: i % s.size.X, Y: i / s.size.X % s.size.Y, Z: i / s.size.X / s.size.Y}) {
			return
		}
	}
}

func (s sample) holds(p point) bool {
	return min(p.X, p.Y, p.Z) >= 0 && p.X < s.size.X && p.Y < s.size.Y && p.Z < s.size.Z
}

func (s sample) row(p point) int          { return p.Z*s.size.Y + p.Y }
func (s sample) index(p point) int        { return s.row(p)*s.size.X + p.X }
func (s sample) at(p point) int16         { return s.At(p.X, s.row(p)) }
func (s sample) set(p point, value int16) { s.Set(p.X, s.row(p), value) }
func (s sample) nonZero() *grid.Mask      { return grid.Where(s.Grid, func(v int16) bool { return v != 0 }) }

var neighbours = func() (of [3][]point) {
	for i := range 27 {
		d := point{X: i%3 - 1, Y: i/3%3 - 1, Z: i/9 - 1}
		for conn := d.X*d.X + d.Y*d.Y + d.Z*d.Z - 1; conn >= 0 && conn < 3; conn++ {
			of[conn] = append(of[conn], d)
		}
	}
	return of
}()

// flood returns the cells of each region, by flood fill. Cells of class 0 are in none.
func (s sample) flood(conn volume.Conn, class func(point) int16) (regions [][]point) {
	seen := make([]bool, s.Width*s.Height)
	for first := range s.points {
		if class(first) == 0 || seen[s.index(first)] {
			continue
		}
		cells := []point{first}
		seen[s.index(first)] = true
		for i := 0; i < len(cells); i++ {
			for _, d := range neighbours[conn] {
				if q := plus(cells[i], d); s.holds(q) && !seen[s.index(q)] && class(q) == class(first) {
					seen[s.index(q)], cells = true, append(cells, q)
				}
			}
		}
		regions = append(regions, cells)
	}
	return regions
}

func (s sample) enclosed(cells []point) bool {
	return !slices.ContainsFunc(cells, func(p point) bool {
		return !s.holds(plus(p, point{X: 1, Y: 1, Z: 1})) || min(p.X, p.Y, p.Z) == 0
	})
}

// regions returns the cells of each region that passes the filters.
func (s sample) regions(v volume.Volume, o volume.Options) [][]point {
	all := s.flood(o.Conn, func(p point) int16 {
		if v.Values == nil && s.at(p) != 0 {
			return 1
		}
		return s.at(p)
	})
	if o.Labels {
		slices.SortStableFunc(all, func(a, b []point) int { return cmp.Compare(s.at(a[0]), s.at(b[0])) })
		for i := len(all) - 1; i > 0; i-- {
			if s.at(all[i][0]) == s.at(all[i-1][0]) {
				all[i-1], all[i] = append(all[i-1], all[i]...), nil
			}
		}
	}
	return s.filter(all, v.Seeds, o)
}

func (s sample) filter(all [][]point, seeds *grid.Mask, o volume.Options) [][]point {
	all = slices.DeleteFunc(all, func(cells []point) bool {
		area := int64(len(cells))
		return area < max(1, o.MinArea) || o.MaxArea > 0 && area > o.MaxArea || o.Enclosed && !s.enclosed(cells) ||
			seeds != nil && !slices.ContainsFunc(cells, func(p point) bool { return seeds.At(p.X, s.row(p)) })
	})
	if o.Largest == 0 || len(all) <= o.Largest {
		return all
	}
	ranked := slices.Clone(all)
	slices.SortStableFunc(ranked, func(a, b []point) int { return len(b) - len(a) })
	return slices.DeleteFunc(all, func(cells []point) bool {
		return !slices.ContainsFunc(ranked[:o.Largest], func(large []point) bool { return large[0] == cells[0] })
	})
}

func (s sample) labelsOf(regions [][]point) []uint32 {
	labels := make([]uint32, s.Width*s.Height)
	for i, cells := range regions {
		for _, p := range cells {
			labels[s.index(p)] = uint32(i + 1)
		}
	}
	return labels
}

// describe leaves out the piece and the axes.
func (s sample) describe(cells []point, labels []uint32, v volume.Volume) volume.Region {
	r := volume.Region{Area: int64(len(cells)), First: cells[0], Enclosed: s.enclosed(cells), Box: volume.Box{Min: s.size}}
	r.Counts, r.Measurements = make([]int64, len(v.Marks)), make([]region.Measurement, len(v.Measures))
	var sum point
	for _, p := range cells {
		sum = plus(sum, p)
		r.Box.Min = point{X: min(r.Box.Min.X, p.X), Y: min(r.Box.Min.Y, p.Y), Z: min(r.Box.Min.Z, p.Z)}
		r.Box.Max = point{X: max(r.Box.Max.X, p.X+1), Y: max(r.Box.Max.Y, p.Y+1), Z: max(r.Box.Max.Z, p.Z+1)}
		for _, d := range neighbours[volume.Six] {
			if q := plus(p, d); !s.holds(q) || labels[s.index(q)] != labels[s.index(p)] {
				r.Faces[d.Y*d.Y+2*d.Z*d.Z]++
				r.Perimeter++
			}
		}
		for i, marks := range v.Marks {
			if marks.At(p.X, s.row(p)) {
				r.Counts[i]++
			}
		}
		for i, measured := range v.Measures {
			if m, value := &r.Measurements[i], measured.At(p.X, s.row(p)); math.IsNaN(value) {
			} else if m.Cells == 0 {
				*m = region.Measurement{Cells: 1, Sum: value, Min: value, Max: value}
			} else {
				*m = region.Measurement{Cells: m.Cells + 1, Sum: m.Sum + value, Min: min(m.Min, value), Max: max(m.Max, value)}
			}
		}
	}
	n := float64(len(cells))
	r.Centroid = volume.Vector{X: float64(sum.X) / n, Y: float64(sum.Y) / n, Z: float64(sum.Z) / n}
	if v.Values != nil {
		r.Value = s.at(cells[0])
	}
	return r
}

func flat[T any](g *grid.Grid[T]) (cells []T) {
	for y := range g.Height {
		cells = append(cells, g.Row(y)...)
	}
	return cells
}
