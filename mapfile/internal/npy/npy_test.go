package npy

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
	"github.com/gridflood/gridflood/mapfile/internal/rastertest"
)

func withHeader(version byte, header, body string) []byte {
	data := binary.LittleEndian.AppendUint16(append([]byte(magic), version, 0), uint16(len(header)))
	if version > 1 {
		data = append(data, 0, 0)
	}
	return append(data, header+body...)
}

func file(descr, fortran, shape, body string) []byte {
	return withHeader(1, fmt.Sprintf("{'descr': %s, 'fortran_order': %s, 'shape': (%s), }\n", descr, fortran, shape), body)
}

const six = "\x01\x02\x03\x04\x05\x06"

var sound = []struct {
	file []byte
	band int
	want string
}{
	{file("'|u1'", "False", "2, 3", six), 0, "1 2 3/4 5 6"},
	{file("'|u1'", "True", "2, 3", six), 0, "1 3 5/2 4 6"},
	{file("'|u1'", "False", "2L, 3L, 1L", six), 0, "1 2 3/4 5 6"},
	{file("'|u1'", "False", "1, 2, 3", six), 2, "2 5"},
	{file("'|u1'", "True", "1, 2, 3", six), 3, "5 6"},
	{file("'|u1'", "False", "6,", six), 0, "1 2 3 4 5 6"},
	{file("'|b1'", "False", "1, 2", "\x00\x01"), 0, "0 1"},
	{file("'>i2'", "True", "2, 1", "\xff\xfe\x01\x00"), 0, "-2/256"},
	{file("'<u8'", "False", "1, 1", "\xff\xff\xff\xff\xff\xff\xff\xff"), 0, "18446744073709551615"},
	{file("'>f8'", "False", "1, 1", "\xc0\x04\x00\x00\x00\x00\x00\x00"), 0, "-2.5"},
	{file("'<f2'", "False", "1, 5", "\x00\x3c\xff\xfb\x01\x00\x00\x7c\x00\x7e"), 0, "1 -65504 5.9604645e-08 +Inf NaN"},
	{file("'>f2'", "True", "2, 2", "\x3c\x00\x40\x00\x42\x00\x44\x00"), 0, "1 3/2 4"},
	{file("'<f4'", "True", "0, 4", ""), 0, ""},
	{withHeader(2, `{"shape":(1,1),"fortran_order":False,"descr":"i1"}`, "\xff"), 0, "-1"},
	{withHeader(3, `{'descr':'u1','fortran_order':False,'shape':(1,1)}`, "\xff"), 0, "255"},
}

func TestRead(t *testing.T) {
	for _, c := range sound {
		if m := rastertest.Read(t, Format, c.file, raster.Options{Band: c.band}); m.String() != c.want || m.Warnings != nil {
			t.Errorf("%q: got %v and the warnings %q, want %s", c.file, m, m.Warnings, c.want)
		}
		if c.band == 0 {
			rastertest.RefusesCuts(t, Format, c.file)
		}
	}
	m := rastertest.Read(t, Format, file("'|u1'", "False", "1, 2, 3", six), raster.Options{})
	if m.String() != "1 4" || len(m.Warnings) != 1 || !strings.Contains(m.Warnings[0], "Options.Band") {
		t.Errorf("three bands: got %v and the warnings %q", m, m.Warnings)
	}
}

func TestFortranOrderIsTheTranspose(t *testing.T) {
	m := rastertest.Random(1, raster.Header{Width: 150, Height: 21, Type: raster.Uint32})
	turned := rastertest.Read(t, Format, file("'=u4'", "True", "150, 21", string(m.Bytes)), raster.Options{})
	for i, want := range raster.View[uint32](m.Band) {
		if got := raster.View[uint32](turned.Band)[i%150*21+i/150]; got != want {
			t.Fatalf("sample %d: got %d, want %d", i, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		file  []byte
		kind  error
		cause string
	}{
		{file("'|O'", "False", "1, 1", six), raster.ErrUnsupported, "pickle"},
		{file("[('a', '<i4')]", "False", "1, 1", six), raster.ErrUnsupported, "records"},
		{file("'<c8'", "False", "1, 1", six), raster.ErrUnsupported, "<c8"},
		{file("'|u1'", "False", "", six), raster.ErrUnsupported, "0 dimensions"},
		{file("'|u1'", "False", "1, 1, 2, 3", six), raster.ErrUnsupported, "4 dimensions"},
		{file("'|u1'", "False", "-2, 3", six), raster.ErrBroken, "shape"},
		{file("'<f8'", "False", "2000000000, 2000000000", six), raster.ErrBroken, "cut short"},
		{file("'<f8'", "True", "2000000000, 2000000000", six), raster.ErrBroken, "cut short"},
		{withHeader(4, "{}", ""), raster.ErrUnsupported, "version 4"},
		{[]byte(magic + "\x02\x00\xff\xff\xff\xff"), raster.ErrBroken, "4294967295 bytes"},
	} {
		rastertest.Refuses(t, Format, c.file, raster.Options{}, c.kind, c.cause)
	}
}

func TestRoundTrip(t *testing.T) {
	for _, sample := range pixel.AllTypes {
		for _, size := range [][2]int{{0, 4}, {4, 0}, {1, 1}, {601, 300}} {
			m := rastertest.Random(1, raster.Header{Width: size[0], Height: size[1], Type: sample})
			if data, _ := rastertest.RoundTrip(t, Format, m); (len(data)-len(m.Bytes))%alignment != 0 {
				t.Errorf("the samples start at byte %d", len(data)-len(m.Bytes))
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	var seeds [][]byte
	for _, c := range sound {
		seeds = append(seeds, c.file)
	}
	rastertest.Fuzz(f, Format, seeds...)
}

func TestOnlyBoolsAreMarkedAsBools(t *testing.T) {
	for descr, want := range map[string]bool{"'|b1'": true, "'|u1'": false} {
		for _, fortran := range []string{"False", "True"} {
			r, err := open(raster.SourceOf(file(descr, fortran, "1, 2", "\x00\x01")), raster.Options{})
			if err != nil || r.Header().Bool != want {
				t.Errorf("%s, Fortran order %s: Bool is not %v (%v)", descr, fortran, want, err)
			}
		}
	}
}
