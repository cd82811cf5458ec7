package gen

import "github.com/gridflood/gridflood/grid"

// hash returns the n-th number of the SplitMix64 sequence that starts at key.
// Any n can be asked for, which is what lets a band be made alone.
func hash(key uint64, n int) uint64 {
	z := key + uint64(n+1)*0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

func bit(on bool) uint8 {
	if on {
		return 1
	}
	return 0
}

func noise(o Options) rowFiller {
	key, limit := hash(o.Seed, 0), uint64(o.Density*(1<<32))
	return func(dst *grid.Grid[uint8], y0 int) {
		for y := range dst.Height {
			row := dst.Row(y)
			if y > 0 && (y0+y)%o.Grain != 0 {
				copy(row, dst.Row(y-1))
				continue
			}
			rowKey := hash(key, (y0+y)/o.Grain)
			squares := row[:(len(row)-1)/o.Grain+1]
			for x := range squares {
				squares[x] = bit(hash(rowKey, x)>>32 < limit)
			}
			stretch(row, o.Grain)
		}
	}
}

// stretch repeats each of the first cells of row grain times, until it is full.
func stretch(row []uint8, grain int) {
	if grain == 1 {
		return
	}
	for i := (len(row) - 1) / grain; i >= 0; i-- {
		rest := row[i*grain:]
		fill(rest[:min(grain, len(rest))], row[i])
	}
}

func fill(cells []uint8, value uint8) {
	for i := range cells {
		cells[i] = value
	}
}

func open(Options) rowFiller {
	return func(dst *grid.Grid[uint8], _ int) {
		for y := range dst.Height {
			fill(dst.Row(y), 1)
		}
	}
}

func rings(o Options) rowFiller {
	return func(dst *grid.Grid[uint8], y0 int) {
		for y := range dst.Height {
			row, depth := dst.Row(y), min(y0+y, o.Height-1-y0-y)
			for x := range row {
				row[x] = bit(uint32(min(depth, x, len(row)-1-x))/uint32(o.Grain)%2 == 0)
			}
		}
	}
}
