package simd_test

import (
	"bytes"
	"hash/adler32"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/internal/simd"
	"github.com/gridflood/gridflood/internal/testmaps"
)

// misalignedNoise returns n random bytes that start at an odd address.
func misalignedNoise(n int) []byte {
	noise := make([]byte, n+1)
	rand.NewChaCha8([32]byte{byte(n)}).Read(noise)
	return noise[1:]
}

func TestExpand(t *testing.T) {
	testmaps.OnBothKernels(t, func(t *testing.T) {
		for n := range 200 {
			src, got := misalignedNoise((n+7)/8), misalignedNoise(n+40)
			want := slices.Clone(got)
			for i := range n {
				want[i] = []byte{200, 7}[src[i/8]>>(7-i%8)&1]
			}
			if simd.Expand(got[:n], src, 200, 7); !bytes.Equal(got, want) {
				t.Fatalf("%d bits: got %v, want %v", n, got, want)
			}
		}
	})
}

func TestSwapBytes(t *testing.T) {
	testmaps.OnBothKernels(t, func(t *testing.T) {
		for _, size := range []int{2, 4, 8} {
			for n := 0; n < 200; n += size {
				got := misalignedNoise(n + 40)
				want := slices.Clone(got)
				for sample := range slices.Chunk(want[:n], size) {
					slices.Reverse(sample)
				}
				if simd.SwapBytes(got[:n], got[:n], size); !bytes.Equal(got, want) {
					t.Fatalf("%d bytes by %d: got %v, want %v", n, size, got, want)
				}
			}
		}
	})
}

func TestAdler32(t *testing.T) {
	testmaps.OnBothKernels(t, func(t *testing.T) {
		for n := 0; n < 100_000; n += 1 + n/8 {
			for _, data := range [][]byte{misalignedNoise(n), bytes.Repeat([]byte{255}, n)} {
				got := simd.Adler32(simd.Adler32(1, data[:n/3]), data[n/3:])
				if want := adler32.Checksum(data); got != want {
					t.Fatalf("%d bytes: got %x, want %x", n, got, want)
				}
			}
		}
	})
}
