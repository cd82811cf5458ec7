package nifti

import (
	"encoding/binary"
	"testing"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
	"github.com/gridflood/gridflood/mapfile/internal/rastertest"
)

// version2 returns a file of 2×1×2 cells at two times, big-endian and with an extension.
func version2(change func(*header)) []byte {
	h := header{
		Size: size2, Magic: [8]byte([]byte("n+2\x00\r\n\x1a\n")), Datatype: 4, Dim: [8]int64{4, 2, 1, 2, 2},
		Pixdim: [8]float64{-1, 2, 3, 4}, VoxOffset: size2 + 20, QformCode: 1, Quatern: [3]float64{0, 0, 1}, Qoffset: [3]float64{5, 6, 7},
	}
	change(&h)
	data, _ := binary.Append(nil, binary.BigEndian, &h)
	data, _ = binary.Append(append(data, make([]byte, 20)...), binary.BigEndian, []int16{1, 2, 3, 4, -5, 6, 7, 8})
	return data
}

func TestHeadersHaveTheirLengths(t *testing.T) {
	if one, two := binary.Size(header1{}), binary.Size(header{}); one != size1 || two != size2 {
		t.Errorf("the headers have %d and %d bytes", one, two)
	}
}

func TestVersion2(t *testing.T) {
	data := version2(func(*header) {})
	m := rastertest.Read(t, Format, data, raster.Options{Time: 2})
	if got, want := m.Header.Geo.Affine(), (raster.Affine{{-2, 0, 0, 5}, {0, -3, 0, 6}, {0, 0, -4, 7}}); m.String() != "-5 6/7 8" || got != want {
		t.Errorf("got %s at %v", m, got)
	}
	if m := rastertest.Read(t, Format, data, raster.Options{Time: 1, Page: 2}); m.String() != "3 4" || m.Header.Depth != 0 {
		t.Errorf("the second slice is %s", m)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		change func(*header)
		want   error
		cause  string
	}{
		{func(h *header) { h.Magic[1] = 'i' }, raster.ErrUnsupported, ".img"},
		{func(h *header) { h.Datatype = 32 }, raster.ErrUnsupported, "datatype 32"},
		{func(h *header) { h.Dim[0] = 8 }, raster.ErrBroken, "8 axes"},
		{func(h *header) { h.Dim[2] = -1 }, raster.ErrBroken, "axis 2"},
		{func(h *header) { h.Dim[2], h.Dim[3] = 1<<30, 1<<30 }, raster.ErrUnsupported, "rows in all"},
		{func(h *header) { h.VoxOffset = 3 }, raster.ErrBroken, "byte 3"},
		{func(h *header) { h.VoxOffset = 1<<63 - 1 }, raster.ErrBroken, "cut short"},
	} {
		rastertest.Refuses(t, Format, version2(c.change), raster.Options{}, c.want, c.cause)
	}
}

func FuzzRead(f *testing.F) {
	rastertest.Fuzz(f, Format, version2(func(*header) {}), rastertest.Write(f, Format, rastertest.Of(raster.Header{Width: 1, Height: 4, Depth: 2}, 1, 2, 3, 4)))
}
