package gen

import (
	"slices"

	"github.com/gridflood/gridflood/grid"
)

// A relief is a smooth random height for every cell: a sum of layers of value
// noise, each finer and fainter than the last.
type relief []layer

// A layer has a random height at each corner of a square lattice, and eases
// from one to the next.
type layer struct {
	key    uint64
	weight int32   // out of 16
	shift  int     // keeps the layers' lattices from lining up
	ease   []int32 // for each cell along a square's side, from 0 to easeOne
}

const easeOne = 1 << 12

func newRelief(key uint64, grain int, weights ...int32) relief {
	r := make(relief, len(weights))
	for i, weight := range weights {
		ease, side := make([]int32, grain), int64(grain)
		for t := range side {
			ease[t] = int32(easeOne * t * t * (3*side - 2*t) / (side * side * side))
		}
		r[i] = layer{hash(key, 2*i), weight, int(hash(key, 2*i+1) % uint64(grain)), ease}
		grain = max(grain*3/7, 1)
	}
	return r
}

// row writes the heights of row y.
func (r relief) row(heights []int32, y int) {
	clear(heights)
	for _, l := range r {
		side := len(l.ease)
		square, down := (y+l.shift)/side, l.ease[(y+l.shift)%side]
		above, below := hash(l.key, square), hash(l.key, square+1)
		post := func(i int) int32 {
			a, b := int32(hash(above, i)>>50), int32(hash(below, i)>>50)
			return (a + (b-a)*down/easeOne) * l.weight
		}
		rest, ease, left := heights, l.ease[l.shift:], post(0)
		for i := 1; len(rest) > 0; i++ {
			right, n := post(i), min(len(ease), len(rest))
			for x, across := range ease[:n] {
				rest[x] += left + (right-left)*across>>12
			}
			rest, ease, left = rest[n:], l.ease, right
		}
	}
}

// quantiles returns the heights below which the given shares of all cells lie.
// They are taken from a stand-in of fixed grain, so the map's size plays no part.
func quantiles(weights []int32, shares ...float64) []int32 {
	const grain, width, rows = 37, 2048, 32
	r, sample := newRelief(0, grain, weights...), make([]int32, width*rows)
	for y := range rows {
		r.row(sample[y*width:][:width], y*(2*grain+7))
	}
	slices.Sort(sample)
	heights := make([]int32, len(shares))
	for i, share := range shares {
		heights[i] = sample[int(share*float64(len(sample)-1))]
	}
	return heights
}

// shade makes rows by turning the heights of a relief into cells.
func shade(r relief, toCells func(row []uint8, heights []int32)) rowFiller {
	return func(dst *grid.Grid[uint8], y0 int) {
		heights := make([]int32, dst.Width)
		for y := range dst.Height {
			r.row(heights, y0+y)
			toCells(dst.Row(y), heights)
		}
	}
}

func blobs(o Options) rowFiller {
	if o.Density == 1 {
		return open(o)
	}
	weights := []int32{10, 6}
	level := quantiles(weights, o.Density)[0]
	return shade(newRelief(o.Seed, o.Grain, weights...), func(row []uint8, heights []int32) {
		for x, height := range heights {
			row[x] = bit(height < level)
		}
	})
}

func terrain(o Options) rowFiller {
	weights := []int32{9, 5, 2}
	ends := quantiles(weights, 0.005, 0.995)
	low, span := ends[0], ends[1]-ends[0]
	return shade(newRelief(o.Seed, o.Grain, weights...), func(row []uint8, heights []int32) {
		for x, height := range heights {
			row[x] = uint8(1 + min(max(height-low, 0)*100/span, 99))
		}
	})
}

// landCover crosses three levels of one rough relief with three of another, as
// height and rainfall make vegetation.
func landCover(o Options) rowFiller {
	weights := []int32{7, 4, 3, 2}
	levels := quantiles(weights, 0.35, 0.7)
	low, high := levels[0], levels[1]
	first := shade(newRelief(hash(o.Seed, 0), o.Grain, weights...), func(row []uint8, heights []int32) {
		for x, height := range heights {
			row[x] = 1 + bit(height > low) + bit(height > high)
		}
	})
	second := shade(newRelief(hash(o.Seed, 1), o.Grain, weights...), func(row []uint8, heights []int32) {
		for x, height := range heights {
			row[x] += 3 * (bit(height > low) + bit(height > high))
		}
	})
	return func(dst *grid.Grid[uint8], y0 int) {
		first(dst, y0)
		second(dst, y0)
	}
}
