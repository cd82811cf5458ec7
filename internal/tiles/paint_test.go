package tiles

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/internal/simd"
)

func TestVisitsComeBackAsRows(t *testing.T) {
	check := func() {
		rng := rand.New(rand.NewPCG(5, 5))
		for count := 1; count < 40; count++ {
			tiles, bases := make([]byteTile, count), slices.Repeat([]int32{math.MaxInt32}, count)
			want, first := slices.Repeat([]int32{-1}, 64*count), map[int]int32{}
			var visits, wantLate []Visit
			for value := int32(0); value < 400; value += rng.Int32N(3) {
				tile := rng.IntN(count)
				s := Visit{rng.Uint64() & rng.Uint64() & rng.Uint64(), uint64(value)<<32 | uint64(tile)}
				visits = append(visits, s)
				if _, seen := first[tile]; !seen {
					first[tile] = value
				}
				if value-first[tile] >= 255 {
					wantLate = append(wantLate, s)
					continue
				}
				for i := range 64 {
					if s.Cells>>i&1 != 0 {
						want[i/8*8*count+8*tile+i%8] = value
					}
				}
			}
			if late := paintBytes(tiles, bases, visits); !slices.Equal(late, wantLate) {
				t.Fatalf("%s: the late visits are %v, want %v", simd.Name(), late, wantLate)
			}
			for row := range 8 {
				width := 8*count - rng.IntN(8)
				dst := slices.Repeat([]int32{1000}, 1+width+8)
				addTileRow(dst[1:][:width], tiles, bases, row)
				for x, got := range dst {
					if x >= 1 && x <= width {
						got -= want[row*8*count+x-1]
					}
					if got != 1000 {
						t.Fatalf("%s: row %d of %d cells is off by %d at %d", simd.Name(), row, width, got-1000, x-1)
					}
				}
			}
		}
	}
	check()
	simd.Portably(check)
}
