package gen

import (
	"image"

	"github.com/gridflood/gridflood/grid"
)

// maze has corridors and walls one grain wide, a way in at the top left and a
// way out at the bottom right. A map too thin for walls is all corridor.
func maze(dst *grid.Grid[uint8], o Options) {
	plan := &grid.Grid[uint8]{Cells: dst.Cells, Width: (dst.Width-1)/o.Grain + 1, Height: (dst.Height-1)/o.Grain + 1, Stride: dst.Stride}
	if plan.Width < 3 || plan.Height < 3 {
		open(o)(dst, 0)
		return
	}
	carve(plan, o.Seed)
	plan.Set(1, 0, 1)
	for y := plan.Height - 2; y < plan.Height; y++ {
		plan.Set((plan.Width-3)|1, y, 1)
	}
	// The plan lies in the map's corner, and is enlarged in place from the far end.
	for y := dst.Height - 1; y >= 0; y-- {
		copy(dst.Row(y), plan.Row(y/o.Grain))
		stretch(dst.Row(y), o.Grain)
	}
}

// carve digs depth first through the rooms, which are the cells with odd x and
// y. A room on the current trail holds the way back, so no stack is needed.
func carve(plan *grid.Grid[uint8], seed uint64) {
	const firstWay = 2
	ways := [4]image.Point{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}
	inner, start, key := image.Rect(1, 1, plan.Width-1, plan.Height-1), image.Pt(1, 1), hash(seed, 0)
	plan.Set(start.X, start.Y, 1)
	for at, turn := start, 0; ; turn++ {
		var choices [4]uint8
		var n uint64
		for i, way := range ways {
			if next := at.Add(way.Mul(2)); next.In(inner) && plan.At(next.X, next.Y) == 0 {
				choices[n] = uint8(i)
				n++
			}
		}
		switch {
		case n > 0:
			i := choices[(hash(key, turn)>>32)*n>>32]
			plan.Set(at.X+ways[i].X, at.Y+ways[i].Y, 1)
			at = at.Add(ways[i].Mul(2))
			plan.Set(at.X, at.Y, firstWay+i)
		case at == start:
			return
		default:
			came := ways[plan.At(at.X, at.Y)-firstWay]
			plan.Set(at.X, at.Y, 1)
			at = at.Sub(came.Mul(2))
		}
	}
}
