package jpeg

import (
	"bufio"
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
	"github.com/gridflood/gridflood/mapfile/internal/rastertest"
)

var (
	grey   = []image.Point{{1, 1}}
	halved = []image.Point{{2, 2}, {1, 1}, {1, 1}}
)

// libraryError is how far a colour of the standard library's may be from ours:
// its inverse DCT rounds otherwise.
const libraryError = 3

func load(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func samples(t testing.TB) []string {
	names, _ := filepath.Glob("testdata/*.jpg")
	if len(names) == 0 {
		t.Fatal("there are no sample files")
	}
	for i := range names {
		names[i] = filepath.Base(names[i])
	}
	return names
}

func checkRow(t *testing.T, what any, m *rastertest.Map, y, tolerance int, want func(x int) color.Color) {
	t.Helper()
	for x := range m.Width {
		a, b := m.Look(x, y), color.NRGBAModel.Convert(want(x)).(color.NRGBA)
		for _, d := range []int{int(a.R) - int(b.R), int(a.G) - int(b.G), int(a.B) - int(b.B), int(a.A) - int(b.A)} {
			if max(d, -d) > tolerance {
				t.Fatalf("%+v, cell %d,%d: got %v, want %v", what, x, y, a, b)
			}
		}
	}
}

// Each sample is a pattern of random colours that libjpeg-turbo compressed. The
// PNG beside it is what Pillow reads.
func TestMatchesPillow(t *testing.T) {
	testmaps.OnBothKernels(t, func(t *testing.T) {
		for _, name := range samples(t) {
			want, err := png.Decode(bytes.NewReader(load(t, strings.TrimSuffix(name, "jpg")+"png")))
			if err != nil {
				t.Fatal(err)
			}
			m, tolerance := rastertest.Read(t, Format, load(t, name), raster.Options{}), 0
			if strings.HasPrefix(name, "library") {
				tolerance = libraryError
			}
			for y := range want.Bounds().Dy() {
				checkRow(t, name, m, y, tolerance, func(x int) color.Color { return want.At(x, y) })
			}
			if len(m.Warnings) != 0 {
				t.Errorf("%s: warnings: %q", name, m.Warnings)
			}
		}
	})
}

func TestMatchesTheLibrary(t *testing.T) {
	testmaps.OnBothKernels(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 2))
		for i := range 140 {
			s := spec{size: image.Pt(1+rng.IntN(150), 1+rng.IntN(70)), blocks: grey, interval: rng.IntN(3) * rng.IntN(9), density: 1 << rng.IntN(9)}
			if i%7 < 6 {
				s.blocks = []image.Point{{1 << (i % 7 / 2), 1 + i%7%2}, {1, 1}, {1, 1}}
			}
			data := s.build()
			decoded, err := jpeg.Decode(bytes.NewReader(data))
			if err != nil {
				t.Fatalf("%+v: %v", s, err)
			}
			m, pixels := rastertest.Read(t, Format, data, raster.Options{}), libraryPixels(decoded, s.size)
			for y := range s.size.Y {
				row := pixels(y)
				checkRow(t, s, m, y, libraryError, func(x int) color.Color {
					if len(s.blocks) == 1 {
						return color.Gray{row[x]}
					}
					return color.NRGBA{row[4*x], row[4*x+1], row[4*x+2], 255}
				})
			}
			if len(m.Warnings) != 0 {
				t.Errorf("%+v: warnings: %q", s, m.Warnings)
			}
		}
	})
}

func TestATallPictureNeedsLittleMemory(t *testing.T) {
	data := spec{size: image.Pt(16, 4000), blocks: halved}.build()
	if _, err := Format.Open(raster.SourceOf(data), raster.Options{MaxMemory: 4000}); err != nil {
		t.Error(err)
	}
}

// insert puts more before the first place where data has the marker.
func insert(data []byte, marker byte, more string) []byte {
	return slices.Insert(slices.Clone(data), bytes.Index(data, []byte{0xff, marker}), []byte(more)...)
}

// change overwrites data from offset bytes after the start of the marker.
func change(data []byte, marker byte, offset int, with string) []byte {
	data = slices.Clone(data)
	copy(data[bytes.Index(data, []byte{0xff, marker})+offset:], with)
	return data
}

func TestQuirksAndWarnings(t *testing.T) {
	data := spec{size: image.Pt(40, 20), blocks: halved, interval: 2, density: 9}.build()
	exif := func(tiff string) []byte {
		return insert(data, markExtended, string(segment(markExif, []byte("Exif\x00\x00"+tiff)...)))
	}
	want := rastertest.Read(t, Format, data, raster.Options{})
	for i, c := range []struct {
		data    []byte
		warning string
	}{
		{insert(data, markScan, "stray\xff\x00\xff\xff"), ""},
		{insert(data, markRestart, "\x00\x00\xff"), ""},
		{insert(data, markEnd, "\xff\xd2"+string(segment(0xfe, 0xff, markScan))), ""},
		{append(slices.Clone(data), data...), ""},
		{insert(data, markRestart, "x"), "may be damaged"},
		{insert(data, markEnd, strings.Repeat("\x00", 2*inBytes)+"x"), "may be damaged"},
		{exif("MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00"), "orientation 6"},
		{exif("II*\x00\x08\x00\x00\x00\x02\x00another tag.\x12\x01\x03\x00\x01\x00\x00\x00\x03\x00\x00\x00"), "orientation 3"},
		{exif("II*\x00\x08\x00\x00\x00\x01\x00\x12\x01\x03\x00\x01\x00\x00\x00\x01\x00\x00\x00"), ""},
		{exif("II*\x00\x08\x00\x00\x00\xff\x00\x12\x01"), ""},
		{exif("II*\x00\xff\xff\xff\xff"), ""},
	} {
		m := rastertest.Read(t, Format, c.data, raster.Options{})
		if got := strings.Join(m.Warnings, "\n"); !slices.Equal(m.Colours, want.Colours) || !strings.Contains(got, c.warning) || c.warning == "" && got != "" {
			t.Errorf("case %d: the cells differ, or the warnings %q are not %q", i, got, c.warning)
		}
	}
}

func TestRefusesCuts(t *testing.T) {
	for _, name := range samples(t) {
		rastertest.RefusesCuts(t, Format, load(t, name))
	}
}

func TestRefusals(t *testing.T) {
	data := spec{size: image.Pt(40, 20), blocks: halved, interval: 2, density: 9}.build()
	progressive := load(t, "library-progressive.jpg")
	rastertest.Refuses(t, Format, data, raster.Options{Band: 4}, nil, "no band 4")
	rastertest.Refuses(t, Format, data, raster.Options{Page: 2}, nil, "no page 2")
	rastertest.Refuses(t, Format, data, raster.Options{MaxMemory: 1000}, raster.ErrTooLarge, "a row of blocks")
	rastertest.Refuses(t, Format, progressive, raster.Options{MaxMemory: 9000}, raster.ErrTooLarge, "a JPEG of 37×18")
	for cause, data := range map[string][]byte{
		"does not start":                  data[1:],
		"ends before its picture":         insert(data, markScan, "\xff\xd9"),
		"unknown marker FF02":             insert(data, markScan, "\xff\x02\x00\x02"),
		"segment FFDD":                    change(data, markInterval, 3, "\x01"),
		"cannot hold 65535×65535":         change(data, markExtended, 5, "\xff\xff\xff\xff"),
		"no cells":                        change(data, markExtended, 7, "\x00\x00"),
		"frame header":                    change(data, markExtended, 11, "\x02"),
		"lacks a quantisation table":      change(data, markExtended, 12, "\x03"),
		"a quantisation table is":         change(data, markQuantisation, 4, "\x04"),
		"a Huffman table is":              change(data, markHuffman, 5, "\x02\x00\x00"),
		"scan header":                     change(data, markScan, 5, "\x09"),
		"0,0: the coded data is corrupt":  change(data, markScan, 14, "\xff\x00\xff\x00"),
		"32,0: the coded data ends":       change(data, markRestart, 3, "\xff\xd9"),
		"row 16: a restart marker":        change(data, markRestart+1, 1, "\xd2"),
		"cut short in the block at 32,16": data[:len(data)-4],
		"FFDA stands in place of its end": change(data, markEnd, 1, "\xda"),
		"SOS length":                      insert(progressive, markEnd, string(segment(markScan, 2, 1, 0, 0, 0, 0))),
	} {
		rastertest.Refuses(t, Format, data, raster.Options{}, raster.ErrBroken, cause)
	}
	for cause, data := range map[string][]byte{
		"precision of 12":    change(data, markExtended, 4, "\x0c"),
		"arithmetic":         change(data, markExtended, 1, "\xc9"),
		"lossless":           change(data, markExtended, 1, "\xc3"),
		"height":             change(data, markExtended, 5, "\x00\x00"),
		"fraction":           change(data, markExtended, 14, "\x31"),
		"its Huffman tables": change(data, markHuffman, 1, "\xfe"),
		"subsampling ratio":  change(progressive, markProgressive, 11, "\x31"),
		"2 channels":         spec{size: image.Pt(8, 8), blocks: halved[1:]}.build(),
	} {
		rastertest.Refuses(t, Format, data, raster.Options{}, raster.ErrUnsupported, cause)
	}
}

func TestAFaultOfTheDiskIsNotTheFiles(t *testing.T) {
	fault := errors.New("bad disk")
	for _, name := range []string{"420.jpg", "library-progressive.jpg"} {
		data := load(t, name)
		for n := range len(data) {
			src := rastertest.Pipe(data)
			src.Again = func() (*bufio.Reader, error) {
				return bufio.NewReader(io.MultiReader(bytes.NewReader(data[:n]), iotest.ErrReader(fault))), nil
			}
			src.Stream, _ = src.Again()
			if _, err := rastertest.TryRead(Format, src, raster.Options{}, 0); err != fault {
				t.Fatalf("%s, after %d bytes: got the error %v", name, n, err)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	seeds := [][]byte{
		spec{size: image.Pt(9, 9), blocks: grey, interval: 1, density: 99}.build(),
		insert(load(f, "narrow.jpg"), markScan, string(segment(markExif, []byte("Exif\x00\x00II*\x00\x08\x00\x00\x00\x01\x00twelve bytes")...))),
	}
	for _, name := range samples(f) {
		seeds = append(seeds, load(f, name))
	}
	rastertest.Fuzz(f, Format, seeds...)
}
