package jpeg

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/internal/simd"
	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/mapfile/internal/rastertest"
)

// exactSample is the inverse DCT by its definition.
func exactSample(block *[64]int32, x, y int) float64 {
	wave := func(frequency, at int) float64 {
		if frequency == 0 {
			return math.Sqrt(0.125)
		}
		return math.Cos(float64((2*at+1)*frequency)*math.Pi/16) / 2
	}
	sum := 128.0
	for i, c := range block {
		sum += float64(c) * wave(i%8, x) * wave(i/8, y)
	}
	return min(max(sum, 0), 255)
}

func TestInverseDCT(t *testing.T) {
	testmaps.OnBothKernels(t, func(t *testing.T) {
		const stride = 11
		rng := rand.New(rand.NewPCG(1, 2))
		for n := range 300 {
			var block [64]int32
			for range n % 70 {
				block[rng.IntN(64)] = (rng.Int32N(1024) - 512) >> (n % 5)
			}
			before, got := rastertest.MisalignedNoise(9*stride), rastertest.MisalignedNoise(9*stride)
			taken := block
			if inverseDCT(got, stride, &taken); taken != [64]int32{} {
				t.Fatalf("the block is left as %v", taken)
			}
			for i, v := range got {
				want := float64(before[i])
				if x, y := i%stride, i/stride; x < 8 && y < 8 {
					want = exactSample(&block, x, y)
				}
				if math.Abs(float64(v)-want) > 0.8 {
					t.Fatalf("%v, byte %d: got %d, want %.2f", block, i, v, want)
				}
			}
		}
	})
}

func TestInverseDCTOverflowsAlikeOnBothKernels(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for n := range 3000 {
		var block [64]int32
		for range n % 70 {
			block[rng.IntN(64)] = int32(rng.Uint32()) >> (n % 31)
		}
		got, want, twin := make([]byte, 64), make([]byte, 64), block
		inverseDCT(got, 8, &block)
		if simd.Portably(func() { inverseDCT(want, 8, &twin) }); !bytes.Equal(got, want) {
			t.Fatalf("block %d: got %v, want %v", n, got, want)
		}
	}
}

func TestDoubleRow(t *testing.T) {
	testmaps.OnBothKernels(t, func(t *testing.T) {
		for n := range 100 {
			near, far, got := rastertest.MisalignedNoise(n), rastertest.MisalignedNoise(n+1), rastertest.MisalignedNoise(2*n+40)
			want := slices.Clone(got)
			for x := range 2 * n {
				i, other := x/2, min(max(x/2-1+x%2*2, 0), n-1)
				want[x] = byte((9*int(near[i]) + 3*int(far[i]) + 3*int(near[other]) + int(far[other]) + 4 + x%2*3) / 16)
			}
			if doubleRow(got, near, far, 4, 7); !bytes.Equal(got, want) {
				t.Fatalf("%d samples: got %v, want %v", n, got, want)
			}
		}
	})
}

func TestFromYCbCr(t *testing.T) {
	testmaps.OnBothKernels(t, func(t *testing.T) {
		for n := range 200 {
			y, cb, cr, got := rastertest.MisalignedNoise(n), rastertest.MisalignedNoise(n+1), rastertest.MisalignedNoise(n+2), make([]byte, 4*n+1)
			fromYCbCr(got, y, cb, cr)
			for i := range n {
				luma, blue, red := float64(y[i]), float64(cb[i])-128, float64(cr[i])-128
				for channel, want := range []float64{luma + 1.402*red, luma - 0.34414*blue - 0.71414*red, luma + 1.772*blue, 255} {
					if v := got[4*i+channel]; math.Abs(float64(v)-min(max(want, 0), 255)) > 0.502 {
						t.Fatalf("pixel %d of %d, channel %d: got %d, want %.2f", i, n, channel, v, want)
					}
				}
			}
			if got[4*n] != 0 {
				t.Fatalf("%d pixels: wrote past the end", n)
			}
		}
	})
}
