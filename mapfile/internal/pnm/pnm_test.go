package pnm

import (
	"bytes"
	"image/color"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
	"github.com/gridflood/gridflood/mapfile/internal/rastertest"
)

var sound = []struct {
	file  string
	band  int
	want  string
	white uint32
}{
	{"P1\n# a comment\n3 2\n1 0 1\n010", 0, "0 255 0/255 0 255", 255},
	{"P2 2 2 15 0 15 # late\n 5 1", 0, "0 255/85 17", 255},
	{"P2\r\n2 1\r\n1000\r\n999 256\r\n", 0, "999 256", 1000},
	{"P3 2 1 255 255 0 0 0 0 255", 0, "76 29", 255},
	{"P3 2 1 255 255 0 0 0 0 9", 3, "0 9", 255},
	{"P4\n10 2\n\xa0\x7f\x00\x80", 0, "0 255 0 255 255 255 255 255 255 0/255 255 255 255 255 255 255 255 0 255", 255},
	{"P5 3 1 255\n\n #", 0, "10 32 35", 255},
	{"P5\r\n2 1\r\n255\r\n\x01\x02", 0, "1 2", 255},
	{"P5#a\n2#b\n1 255#c\n\x01\x02", 0, "1 2", 255},
	{"P5 2 1 1\n\x00\x01", 0, "0 255", 255},
	{"P5 2 1 65535\n\x01\x00\xff\xff", 0, "256 65535", 65535},
	{"P6 1 1 3\n\x00\x03\x00", 0, "150", 255},
	{"P6 1 1 1000\n\x03\xe8\x00\x00\x00\x00", 0, "299", 1000},
	{"P7\nWIDTH 2\nHEIGHT 1\nDEPTH 1\nMAXVAL 1\nTUPLTYPE BLACKANDWHITE\nENDHDR\n\x00\x01", 0, "0 255", 255},
	{"P7\nWIDTH 1\nHEIGHT 1\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n\x01\x02\x03\x04", 4, "4", 255},
	{"Pf\n1 2\n-1.0\n\x00\x00\x80\x3f\x00\x00\x20\xc0", 0, "-2.5/1", 0},
	{"PF\n1 1\n1\n\x3f\x80\x00\x00\x40\x00\x00\x00\x40\x40\x00\x00", 2, "2", 0},
}

func TestRead(t *testing.T) {
	for _, c := range sound {
		m := rastertest.Read(t, Format, []byte(c.file), raster.Options{Band: c.band})
		if m.String() != c.want || m.Header.White != c.white {
			t.Errorf("%q: got %v with white %d, want %s with %d", c.file, m, m.Header.White, c.want, c.white)
		}
		if c.file[1] > '3' && !strings.Contains(c.file, "\r") {
			rastertest.RefusesCuts(t, Format, []byte(c.file))
		}
	}
}

func TestTransparentIsNoData(t *testing.T) {
	file := "P7\nWIDTH 2\nHEIGHT 1\nDEPTH 2\nMAXVAL 65535\nTUPLTYPE GRAYSCALE_ALPHA\nENDHDR\n\xff\xff\x00\x00\xff\xff\x00\x01"
	m := rastertest.Read(t, Format, []byte(file), raster.Options{})
	if m.Colours[0] != 0x00ffffff || m.Colours[1] != 0x01ffffff {
		t.Errorf("got the colours %08x", m.Colours)
	}
}

func TestRefusals(t *testing.T) {
	for file, cause := range map[string]string{
		"P4 2000000000 2000000000\n\x00":    "cut short",
		"P2 2000000000 2000000000 255\n1 2": "cut short",
		"P5 99999999999999999999 1 255\n":   "the width is",
		"P5 1 -1 255\n":                     "the height is",
		"P5 1 1 65536\n\x00\x00":            "the maximum value is",
		"P5 2 1 7\n\x00\x08":                "row 0: the sample 8 is above the maximum of 7",
		"P5 1 1 300\n\x01\x2d":              "the sample 301",
		"P2 1 2 255\n1 256":                 "row 1: a sample is above",
		"P2 2 1 255\n1 x":                   "not a digit",
		"P1 2 2\n1 0 1    ":                 "cut short in row 1",
		"P7\nWIDTH 1\nHEIGHT 1\nENDHDR\nx":  "no MAXVAL",
		"Pf 1 1 nan\n1234":                  "the scale",
	} {
		rastertest.Refuses(t, Format, []byte(file), raster.Options{}, raster.ErrBroken, cause)
	}
	rastertest.Refuses(t, Format, []byte("P5 1 1 255\nx"), raster.Options{Band: 2}, nil, "no band 2")
	for _, table := range []string{"P1 P2\nP3 P4\n", "P1,P2\n", "P..#\n"} {
		if sniff([]byte(table)) {
			t.Errorf("%q is taken for a picture", table)
		}
	}
}

func TestRoundTrip(t *testing.T) {
	for _, sample := range types {
		rastertest.RoundTrip(t, Format, rastertest.Random(1, raster.Header{Width: 1301, Height: 900, Type: sample}))
	}
	for _, width := range []int{1, 8, 63, 64, 65, 1000} {
		m := rastertest.Random(2, raster.Header{Width: width, Height: 20})
		for i, v := range m.Bytes {
			m.Bytes[i] = v & 1 * 255
		}
		if back := rastertest.Read(t, Format, rastertest.Write(t, PBM, m), raster.Options{}); !bytes.Equal(back.Bytes, m.Bytes) {
			t.Errorf("a PBM of width %d reads back as other cells", width)
		}
	}
}

func TestWrite(t *testing.T) {
	plain := raster.Header{Width: 3, Height: 1}
	wide := raster.Header{Width: 1, Height: 1, Type: raster.Uint16, Kind: raster.Picture, White: 1000}
	indexed := raster.Header{Width: 2, Height: 1, Kind: raster.Palette, Palette: []color.NRGBA{{1, 2, 3, 255}, {4, 5, 6, 255}}}
	for _, c := range []struct {
		format *raster.Format
		m      *rastertest.Map
		want   string // the file, or a part of the error
	}{
		{PBM, rastertest.Of(plain, 1, 0, 1), "P4\n3 1\n\x40"},
		{PBM, rastertest.Of(plain, 1, 0, 2), "cell 2,0 holds 2"},
		{PBM, rastertest.Of(plain, 255, 1, 0), "cell 1,0 holds 1"},
		{PBM, rastertest.Of(wide, 0, 0), "P4\n1 1\n\x80"},
		{PGM, rastertest.Of(indexed, 1, 0), "P5\n2 1\n255\n\x01\x00"},
		{PGM, rastertest.Of(wide, 2, 2), "P5\n1 1\n1000\n\x02\x02"},
		{PGM, rastertest.Of(wide, 4, 4), "holds 1028"},
		{PGM, rastertest.Of(raster.Header{Height: 4}), ".npy can"},
		{PPM, rastertest.Of(plain, 1, 2, 3), "P6\n3 1\n255\n\x01\x01\x01\x02\x02\x02\x03\x03\x03"},
		{Format, rastertest.Of(indexed, 1, 0), "P6\n2 1\n255\n\x04\x05\x06\x01\x02\x03"},
		{Format, rastertest.Of(indexed, 1, 2), "holds 2"},
	} {
		got, err := rastertest.TryWrite(c.format, c.m, raster.Options{}, 0)
		if err != nil && !strings.Contains(err.Error(), c.want) || err == nil && string(got) != c.want {
			t.Errorf("%v as %s: got %q and %v, want %q", c.m, c.format.Name, got, err, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	var seeds [][]byte
	for _, c := range sound {
		seeds = append(seeds, []byte(c.file))
	}
	rastertest.Fuzz(f, Format, seeds...)
}
