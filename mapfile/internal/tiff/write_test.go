package tiff

import (
	"bytes"
	"image/color"
	"io"
	"math"
	"reflect"
	"slices"
	"testing"

	xtiff "golang.org/x/image/tiff"

	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
	"github.com/gridflood/gridflood/mapfile/internal/rastertest"
)

func TestRoundTrip(t *testing.T) {
	headers := []raster.Header{
		{Width: 1, Height: 1},
		{Width: 300_000, Height: 3},
		{Width: widestStrips + 1, Height: 2*tileSide + 1, Type: raster.Uint16},
		{Width: 500, Height: 1100, Kind: raster.Picture, Coloured: true},
		{Width: 50, Height: 9, Kind: raster.Palette, Palette: []color.NRGBA{{1, 2, 3, 255}, {200, 5, 6, 255}}},
	}
	for _, sample := range pixel.AllTypes {
		headers = append(headers, raster.Header{Width: 70, Height: 50, Type: sample})
	}
	for i, h := range headers {
		data, back := rastertest.RoundTrip(t, Format, rastertest.Random(uint64(i), h))
		if !slices.Equal(back.Header.Palette[:len(h.Palette)], h.Palette) {
			t.Errorf("the palette reads back as %v", back.Header.Palette)
		}
		if back.Header.Kind != raster.Numbers {
			picture, err := xtiff.Decode(bytes.NewReader(data))
			if err != nil {
				t.Fatal(err)
			}
			back.LooksLike(t, picture)
		}
	}
}

func TestLittleMemoryMakesLowerTiles(t *testing.T) {
	m := rastertest.Random(1, raster.Header{Width: 3000, Height: 300})
	data, err := rastertest.TryWrite(Format, m, raster.Options{MaxMemory: 500_000}, 7)
	if err != nil {
		t.Fatal(err)
	}
	r, _ := open(raster.SourceOf(data), raster.Options{})
	if back := rastertest.Read(t, Format, data, raster.Options{}); !bytes.Equal(back.Bytes, m.Bytes) || r.(maskedReader).blockHeight != 32 {
		t.Errorf("tiles of %d rows read back as other cells, or are not 32 high", r.(maskedReader).blockHeight)
	}
}

// holed is a file whose bytes after the header lie so far on.
type holed struct {
	data []byte
	hole int64
}

func (h holed) ReadAt(p []byte, offset int64) (int, error) {
	if offset >= headerRoom {
		offset -= h.hole
	}
	return bytes.NewReader(h.data).ReadAt(p, offset)
}

func TestBigTIFFOnlyWhenNeeded(t *testing.T) {
	for hole, magic := range map[int64]byte{1<<32 - 1000: 42, 1<<32 - 100: 43, 1 << 33: 43} {
		far := *Format
		far.Create = func(dst io.WriteSeeker, h *raster.Header, o raster.Options) (raster.Writer, error) {
			w, err := create(dst, h, o)
			w.(*writer).end += uint64(hole)
			return w, err
		}
		data := rastertest.Write(t, &far, rastertest.Of(raster.Header{Width: 2, Height: 1}, 7, 8))
		m, err := rastertest.TryRead(Format, &raster.Source{Random: func() (*io.SectionReader, error) {
			return io.NewSectionReader(holed{data, hole}, 0, hole+int64(len(data))), nil
		}}, raster.Options{}, 0)
		if err != nil || m.String() != "7 8" || data[2]|data[3] != magic {
			t.Errorf("after %d bytes: got %v and the header %q (error: %v)", hole, m, data[:4], err)
		}
	}
}

func TestNoData(t *testing.T) {
	for _, c := range []struct {
		text         string
		format, bits int
		want         string // as it is written back, or "" if no sample can hold it
	}{
		{"255", unsignedSamples, 8, "255"},
		{"256", unsignedSamples, 8, ""},
		{"-9999", unsignedSamples, 16, ""},
		{"nan", signedSamples, 16, ""},
		{"0.5", signedSamples, 16, ""},
		{" -128.000 ", signedSamples, 8, "-128"},
		{"128", signedSamples, 8, ""},
		{"4.294967295e+09", unsignedSamples, 32, "4294967295"},
		{"18446744073709551615", unsignedSamples, 64, "18446744073709551615"},
		{"-9223372036854775807", signedSamples, 64, "-9223372036854775807"},
		{"-3.39999999999999996e+38", floatSamples, 32, "-3.3999999521443642e+38"},
		{"-3.4028235e+38", floatSamples, 32, "-3.4028234663852886e+38"},
		{"-1.7e+308", floatSamples, 32, ""},
		{"-1.79769313486232e+308", floatSamples, 64, "-1.7976931348623157e+308"},
		{"-9999,5", floatSamples, 64, "-9999.5"},
		{"-1.#QNAN", floatSamples, 32, "nan"},
		{"1.#INF", floatSamples, 32, "inf"},
	} {
		s := plain(1, 1).with(textTag(tagNoData, c.text))
		s.format, s.bits = c.format, c.bits
		m, got := rastertest.Read(t, Format, build(s), raster.Options{}), ""
		if _, back := rastertest.RoundTrip(t, Format, m); back.Header.HasNoData {
			got = formatNoData(back.Header.NoData, back.Type)
		}
		if got != c.want {
			t.Errorf("%q in %v: got %q, want %q", c.text, m.Type, got, c.want)
		}
	}
}

func geoRoundTrip(t *testing.T, g *raster.Geo) *raster.Geo {
	t.Helper()
	_, back := rastertest.RoundTrip(t, Format, rastertest.Of(raster.Header{Width: 1, Height: 1, Geo: g}))
	return back.Header.Geo
}

func TestGeoIsMadeFromItsFields(t *testing.T) {
	northUp, turned := [6]float64{500, 30, 0, 900, 0, -20}, [6]float64{10, 0, 1, 20, 1, 0}
	for _, want := range []raster.Geo{
		{Transform: northUp},
		{Transform: turned, Unit: "metre"},
		{Transform: [6]float64{0, 1, 0, 0, 0, 1}, Unit: "degree"},
		{Transform: northUp, Unit: "degree", EPSG: 4326},
		{Transform: northUp, Unit: "metre", EPSG: 32632},
		{Transform: northUp, Unit: "foot", WKT: `PROJCS["a"]`},
		{Transform: northUp, Unit: "degree", WKT: `GEOGCS["b"]`},
	} {
		got := geoRoundTrip(t, &want)
		if got.Tags = nil; !reflect.DeepEqual(*got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestPixelIsPoint(t *testing.T) {
	s := plain(1, 1).with(
		newTag(raster.TagPixelScale, typeDouble, 10, 20, 0), newTag(raster.TagTiepoint, typeDouble, 1, 2, 0, 1000, 5000, 0),
		newTag(tagGeoKeys, typeShort, 1, 1, 0, 3, keyModel, 0, 1, geographicModel, keyRasterType, 0, 1, pixelIsPoint, keyGeographic, 0, 1, 4269))
	s.bigEndian = true
	g := rastertest.Read(t, Format, build(s), raster.Options{}).Header.Geo
	if want := (raster.Geo{Transform: [6]float64{985, 10, 0, 5050, 0, -20}, Unit: "degree", EPSG: 4269, Tags: s.extra}); !reflect.DeepEqual(*g, want) {
		t.Errorf("got %+v, want %+v", g, want)
	}
	if back := geoRoundTrip(t, g); !reflect.DeepEqual(back, g) {
		t.Errorf("the tags were not copied: got %+v", back)
	}
	if back := geoRoundTrip(t, g.Moved(3, 1)); back.Transform != [6]float64{1015, 10, 0, 5030, 0, -20} || back.EPSG != 4269 {
		t.Errorf("a window reads back as %+v", back)
	}
	m := rastertest.Read(t, Format, build(s.with(newTag(raster.TagPixelScale, typeDouble, math.NaN(), 1))), raster.Options{})
	if m.Header.Geo.IsPlaced() || len(m.Warnings) != 1 {
		t.Errorf("a scale of NaN gives %+v and the warnings %q", m.Header.Geo, m.Warnings)
	}
}
