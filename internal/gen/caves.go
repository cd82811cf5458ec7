package gen

import "github.com/gridflood/gridflood/grid"

// caves smooths noise by majority vote in each 5×5 block. The border is rock.
func caves(dst *grid.Grid[uint8], o Options) {
	// At this density the caverns join up across a map of any size.
	o.Grain, o.Density = 1, 0.525
	votes := grid.New[uint8](dst.Width, dst.Height)
	fillInParallel(noise(o), votes, 0, o.Workers)
	fillInParallel(majority(votes), dst, 0, o.Workers)
	fillInParallel(majority(dst), votes, 0, o.Workers)
	fillInParallel(majority(votes), dst, 0, o.Workers)
}

func majority(votes *grid.Grid[uint8]) rowFiller {
	return func(dst *grid.Grid[uint8], y0 int) {
		columns := make([]uint8, dst.Width+4)
		for y := y0; y < y0+dst.Height; y++ {
			row := dst.Row(y - y0)
			clear(row)
			if y == 0 || y == votes.Height-1 {
				continue
			}
			clear(columns)
			for near := max(y-2, 0); near < min(y+3, votes.Height); near++ {
				for x, vote := range votes.Row(near) {
					columns[x+2] += vote
				}
			}
			for x := 1; x < len(row)-1; x++ {
				c := columns[x : x+5]
				row[x] = bit(c[0]+c[1]+c[2]+c[3]+c[4] >= 13)
			}
		}
	}
}
