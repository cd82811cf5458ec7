package lzw

import (
	"bytes"
	"compress/lzw"
	"io"
	"math/bits"
	"math/rand/v2"
	"testing"
	"testing/iotest"

	tifflzw "golang.org/x/image/tiff/lzw"
)

// encode clears the table when it has so many codes, which may be never.
func encode(data []byte, d Dialect, clearAt int) (out []byte) {
	codes, next, at := map[[2]int]int{}, firstCode, 0
	put := func(code int) {
		width := min(bits.Len(uint(next-1)), widestCode)
		if d == TIFF6 {
			width = min(bits.Len(uint(next)), widestCode)
		}
		for b := range width {
			if at%8 == 0 {
				out = append(out, 0)
			}
			if d == TIFF6 {
				out[at/8] |= byte(code>>(width-1-b)&1) << (7 - at%8)
			} else {
				out[at/8] |= byte(code>>b&1) << (at % 8)
			}
			at++
		}
		next++
	}
	restart := func() {
		put(clearCode)
		clear(codes)
		next = firstCode
	}
	restart()
	prefix := int(data[0])
	for _, b := range data[1:] {
		longer := [2]int{prefix, int(b)}
		if code, known := codes[longer]; known {
			prefix = code
			continue
		}
		if next < tableSize {
			codes[longer] = next
		}
		if put(prefix); next == clearAt {
			restart()
		}
		prefix = int(b)
	}
	put(prefix)
	put(endCode)
	return out
}

func library(stream []byte, d Dialect) io.Reader {
	if d == TIFF6 {
		return tifflzw.NewReader(bytes.NewReader(stream), tifflzw.MSB, 8)
	}
	return lzw.NewReader(bytes.NewReader(stream), lzw.LSB, 8)
}

func runs(rng *rand.Rand, size, longest int) (data []byte) {
	for len(data) < size {
		data = append(data, bytes.Repeat([]byte{byte(rng.IntN(clearCode))}, 1+rng.IntN(longest))...)
	}
	return data
}

func TestEveryDialectAndWayToClear(t *testing.T) {
	rng, r := rand.New(rand.NewPCG(1, 2)), new(Reader)
	for _, d := range []Dialect{TIFF6, OldTIFF} {
		for _, clearAt := range []int{300, 512, 4094, 4096, 4100, -1} {
			for _, longest := range []int{1, 60} {
				want := runs(rng, 150_000, longest)
				stream := encode(want, d, clearAt)
				// The library of TIFF cannot go on with a full table.
				if d != TIFF6 || clearAt > 0 && clearAt < 4096 {
					if got, err := io.ReadAll(library(stream, d)); err != nil || !bytes.Equal(got, want) {
						t.Fatalf("%+v, cleared at %d: the library cannot read the test's stream (error: %v)", d, clearAt, err)
					}
				}
				for _, src := range []io.Reader{bytes.NewReader(stream), iotest.OneByteReader(bytes.NewReader(stream))} {
					r.Reset(src, d)
					if got, err := io.ReadAll(r); err != nil || !bytes.Equal(got, want) {
						t.Fatalf("%+v, cleared at %d, runs up to %d: the text differs (error: %v)", d, clearAt, longest, err)
					}
				}
			}
		}
	}
}

func TestAFullTableTakesNoMoreMemory(t *testing.T) {
	want, r := runs(rand.New(rand.NewPCG(1, 2)), 1<<20, 3), new(Reader)
	r.Reset(bytes.NewReader(encode(want, OldTIFF, -1)), OldTIFF)
	if n, err := io.Copy(io.Discard, r); err != nil || int(n) != len(want) || len(r.text) > len(want)/8 {
		t.Errorf("read %d of %d bytes with a text of %d (error: %v)", n, len(want), len(r.text), err)
	}
}

func FuzzMatchesTheLibrary(f *testing.F) {
	f.Add(encode([]byte{0, 0, 0, 0, 1, 2, 3, 1, 2, 3, 1, 2}, OldTIFF, -1))
	f.Add(encode([]byte("cleared and cleared again"), OldTIFF, 270))
	f.Fuzz(func(t *testing.T, stream []byte) {
		d, r := OldTIFF, new(Reader)
		r.Reset(bytes.NewReader(stream), d)
		got, err := io.ReadAll(r)
		want, wantErr := io.ReadAll(library(stream, d))
		if !bytes.Equal(got, want) || (err == nil) != (wantErr == nil) {
			t.Fatalf("got %d bytes and the error %v, want %d and %v", len(got), err, len(want), wantErr)
		}
	})
}
