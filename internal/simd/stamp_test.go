package simd

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestLowestBit(t *testing.T) {
	for i := range 64 {
		for _, word := range []uint64{1 << i, math.MaxUint64 << i} {
			if got := LowestBit(word); got != bits.TrailingZeros64(word) {
				t.Errorf("LowestBit(%#x) = %d", word, got)
			}
		}
	}
}

func TestStampsComeBackAsRows(t *testing.T) {
	check := func() {
		rng := rand.New(rand.NewPCG(5, 5))
		for count := 1; count < 40; count++ {
			tiles, bases := make([]Tile, count), slices.Repeat([]int32{math.MaxInt32}, count)
			want, first := slices.Repeat([]int32{-1}, 64*count), map[int]int32{}
			var stamps, wantLate []Stamp
			for value := int32(0); value < 400; value += rng.Int32N(3) {
				tile := rng.IntN(count)
				s := Stamp{rng.Uint64() & rng.Uint64() & rng.Uint64(), uint64(value)<<32 | uint64(tile)}
				stamps = append(stamps, s)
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
			if late := StampTiles(tiles, bases, stamps); !slices.Equal(late, wantLate) {
				t.Fatalf("%s: the late stamps are %v, want %v", Name(), late, wantLate)
			}
			for row := range 8 {
				width := 8*count - rng.IntN(8)
				dst := slices.Repeat([]int32{1000}, 1+width+8)
				AddTileRow(dst[1:][:width], tiles, bases, row)
				for x, got := range dst {
					if x >= 1 && x <= width {
						got -= want[row*8*count+x-1]
					}
					if got != 1000 {
						t.Fatalf("%s: row %d of %d cells is off by %d at %d", Name(), row, width, got-1000, x-1)
					}
				}
			}
		}
	}
	check()
	Portably(check)
}
