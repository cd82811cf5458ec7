package kernel

import (
	"bytes"
	"hash/adler32"
	"image/color"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/mapfile/internal/rastertest"
)

func TestExpand(t *testing.T) {
	testmaps.OnBothKernels(t, func(t *testing.T) {
		for n := range 200 {
			src, got := rastertest.MisalignedNoise((n+7)/8), rastertest.MisalignedNoise(n+40)
			want := slices.Clone(got)
			for i := range n {
				want[i] = []byte{200, 7}[src[i/8]>>(7-i%8)&1]
			}
			if Expand(got[:n], src, 200, 7); !bytes.Equal(got, want) {
				t.Fatalf("%d bits: got %v, want %v", n, got, want)
			}
		}
	})
}

func TestSwapBytes(t *testing.T) {
	testmaps.OnBothKernels(t, func(t *testing.T) {
		for _, size := range []int{2, 4, 8} {
			for n := 0; n < 200; n += size {
				got := rastertest.MisalignedNoise(n + 40)
				want := slices.Clone(got)
				for sample := range slices.Chunk(want[:n], size) {
					slices.Reverse(sample)
				}
				if SwapBytes(got[:n], got[:n], size); !bytes.Equal(got, want) {
					t.Fatalf("%d bytes by %d: got %v, want %v", n, size, got, want)
				}
			}
		}
	})
}

func checkRunningSum[T uint8 | uint16 | uint32 | uint64](t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for n := range 200 {
		got, stride := make([]T, n+20), 1+n%3/2
		for i := range got {
			got[i] = T(rng.Uint64())
		}
		want := slices.Clone(got)
		for i := stride; i < n; i++ {
			want[i] += want[i-stride]
		}
		if RunningSum(got[:n], stride); !slices.Equal(got, want) {
			t.Fatalf("%d samples: got %v, want %v", n, got, want)
		}
	}
}

func TestRunningSum(t *testing.T) {
	testmaps.OnBothKernels(t, func(t *testing.T) {
		checkRunningSum[uint8](t)
		checkRunningSum[uint16](t)
		checkRunningSum[uint32](t)
		checkRunningSum[uint64](t)
	})
}

func TestColours(t *testing.T) {
	testmaps.OnBothKernels(t, func(t *testing.T) {
		for channels, order := range map[int][4]int{2: {0, 0, 0, 1}, 3: {2, 1, 0, -1}, 4: {0, 1, 2, 3}, 5: {2, 1, 0, 3}} {
			for n := range 100 {
				pixels, lumas, colours := rastertest.MisalignedNoise(n*channels), make([]uint8, n+1), make([]uint32, n+1)
				Colours(lumas[:n], colours, pixels, channels, order)
				for i := range n {
					p := append([]byte{255}, pixels[i*channels:]...)
					want := color.RGBA{p[order[2]+1], p[order[1]+1], p[order[0]+1], p[order[3]+1]}
					luma, _, _ := color.RGBToYCbCr(want.R, want.G, want.B)
					if c := colours[i]; lumas[i] != luma || want != (color.RGBA{uint8(c >> 16), uint8(c >> 8), uint8(c), uint8(c >> 24)}) {
						t.Fatalf("%d channels, pixel %d of %d: got %d and %08x, want %d and %v", channels, i, n, lumas[i], c, luma, want)
					}
				}
				if lumas[n] != 0 || colours[n] != 0 {
					t.Fatalf("%d pixels of %d channels: wrote past the end", n, channels)
				}
			}
		}
	})
}

func TestAdler32(t *testing.T) {
	testmaps.OnBothKernels(t, func(t *testing.T) {
		for n := 0; n < 100_000; n += 1 + n/8 {
			for _, data := range [][]byte{rastertest.MisalignedNoise(n), bytes.Repeat([]byte{255}, n)} {
				got := Adler32(Adler32(1, data[:n/3]), data[n/3:])
				if want := adler32.Checksum(data); got != want {
					t.Fatalf("%d bytes: got %x, want %x", n, got, want)
				}
			}
		}
	})
}
