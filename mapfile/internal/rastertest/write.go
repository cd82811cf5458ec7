package rastertest

import (
	"bytes"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// Random returns a map of noise, runs and repeated rows, as compressors meet them.
func Random(seed uint64, h raster.Header) *Map {
	rng := rand.New(rand.NewPCG(seed, 0))
	m := &Map{Header: &h, Band: raster.NewBand(&h, h.Height)}
	size := h.Type.Size()
	for i := 0; i < len(m.Bytes); {
		end := min(i+size*(1+rng.IntN(1<<rng.IntN(9))), len(m.Bytes))
		back := []int{0, size, size, h.Width * size}[rng.IntN(4)]
		for ; i < end; i++ {
			if back > 0 && back <= i {
				m.Bytes[i] = m.Bytes[i-back]
			} else if m.Bytes[i] = uint8(rng.Uint32()); h.Kind == raster.Palette {
				m.Bytes[i] = uint8(rng.IntN(len(h.Palette)))
			}
		}
	}
	for i := range m.Colours {
		c := rng.Uint32()
		m.Colours[i], m.Bytes[i] = c, uint8(raster.Luma(c>>16&255, c>>8&255, c&255))
	}
	return m
}

// Of returns a map of bytes.
func Of(h raster.Header, samples ...uint8) *Map {
	m := &Map{Header: &h, Band: raster.NewBand(&h, h.Height)}
	copy(m.Bytes, samples)
	return m
}

// file is an io.WriteSeeker in memory.
type file struct {
	data []byte
	at   int
}

func (f *file) Write(p []byte) (int, error) {
	f.data = append(f.data, p[copy(f.data[f.at:], p):]...)
	f.at += len(p)
	return len(p), nil
}

func (f *file) Seek(offset int64, whence int) (int64, error) {
	f.at = int(offset) + map[int]int{io.SeekCurrent: f.at, io.SeekEnd: len(f.data)}[whence]
	return int64(f.at), nil
}

// TryWrite writes a map in bands of so many rows, or in one if rows is 0.
func TryWrite(f *raster.Format, m *Map, o raster.Options, rows int) ([]byte, error) {
	var dst file
	w, err := f.Create(&dst, m.Header, o)
	if err != nil {
		return nil, err
	}
	if err := inBands(m.Band, rows, w.WriteRows); err != nil {
		return nil, err
	}
	err = w.Close()
	return dst.data, err
}

// Write returns the file of a map, and fails the test if a byte of it depends on
// the height of the bands or on the number of workers.
func Write(t testing.TB, f *raster.Format, m *Map) []byte {
	t.Helper()
	whole, err := TryWrite(f, m, raster.Options{}, 0)
	if err != nil {
		t.Fatal(err)
	}
	for workers, rows := range map[int]int{1: 1, 3: 37} {
		if banded, err := TryWrite(f, m, raster.Options{Workers: workers}, rows); err != nil || !bytes.Equal(banded, whole) {
			t.Fatalf("bands of %d rows make another file than the whole map (error: %v)", rows, err)
		}
	}
	return whole
}

// RoundTrip writes a map, and fails the test unless its cells read back the same.
// It returns the file and what was read.
func RoundTrip(t testing.TB, f *raster.Format, m *Map) ([]byte, *Map) {
	t.Helper()
	data := Write(t, f, m)
	back := Read(t, f, data, raster.Options{})
	if !sameCells(back.Band, m.Band) {
		t.Fatalf("%d×%d of %v reads back as other cells", m.Width, m.Rows, m.Type)
	}
	return data, back
}
