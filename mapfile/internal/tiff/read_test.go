package tiff

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"image"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/klauspost/compress/lzw"
	xtiff "golang.org/x/image/tiff"

	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
	"github.com/gridflood/gridflood/mapfile/internal/rastertest"
)

// faxes holds what libtiff made of faxCell.
var faxes = []struct {
	compression, options int
	hex                  string
}{
	{2, 0, "01f9103501f0c80ef7efd80fec505077efdfb01fd818c0e7efdfa01fd81900355efdfb01fd8b18"},
	{3, 0, "00101f9100026a03e1901c007dfbf603fb1414005dfbf7ec07f6063001e7efdfa01fd8190009aaf7efd80fec58c0"},
	{3, 5, "000180fc88000113501f0c80e001fbf7ec07f62828000117625d897625db8001f3f7efd00fec0c800113541861861862e0"},
	{4, 0, "93501f0c80e7d9f67d901fd8a0a5d897625d8976e799f67d9f4e4d50618618618b80080080"},
}

func faxCell(x, y int) bool { return y == 1 || y > 1 && (x < 40 && (x+y*y)%11 < 4 || x >= 2690+y) }

func faxSpec(i int) spec {
	s := plain(2700, 6).with(newTag(tagFaxOptions, typeLong, faxes[i].options))
	s.bits, s.compression = 1, faxes[i].compression
	s.block = func(int, []byte) []byte { data, _ := hex.DecodeString(faxes[i].hex); return data }
	return s
}

func pick[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

func randomSpec(rng *rand.Rand, side int) spec {
	s := plain(1+rng.IntN(side), 1+rng.IntN(side))
	s.word, s.bigEndian, s.planar, s.reversed = pick(rng, 4, 8), rng.IntN(2) == 0, rng.IntN(2) == 0, rng.IntN(4) == 0
	s.channels, s.format = pick(rng, 1, 1, 2, 5), pick(rng, unsignedSamples, signedSamples, floatSamples)
	s.compression = pick(rng, uncompressed, packBits, lzwCoded, deflated, zstdCoded)
	s.blockWidth, s.blockHeight = pick(rng, 0, 0, 16, 48), pick(rng, 3, 16, 100)
	if s.bits = pick(rng, 8, 16, 32, 64, 1+rng.IntN(8), 1+rng.IntN(64)); s.format == floatSamples {
		s.bits = pick(rng, 32, 64)
	}
	if s.compression != uncompressed && s.bits >= 8 && s.bits&(s.bits-1) == 0 {
		s.predictor = pick(rng, noPredictor, differences, max(s.format, differences))
	}
	salt, run := rng.Uint64(), pick(rng, 1, 9)
	s.sample = func(x, y, channel int) uint64 {
		return rand.NewPCG(salt, uint64(x/run+y<<10+channel<<20)).Uint64() >> (64 - s.bits)
	}
	return s
}

func bitsAt(b raster.Band, i int) uint64 {
	size := b.Type.Size()
	return (&file{bigEndian: pixel.NativeIsBig}).uint(b.Bytes[i*size:][:size])
}

func TestRandomLayouts(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 250 {
		s := randomSpec(rng, 60)
		o := raster.Options{Band: 1 + rng.IntN(s.channels)}
		m := rastertest.Read(t, Format, build(s), o)
		for i := range s.width * s.height {
			want := s.sample(i%s.width, i/s.width, o.Band-1)
			if top := uint64(1)<<s.bits - 1; s.format == signedSamples {
				want = uint64(int64(want<<(64-s.bits))>>(64-s.bits)) & (1<<(8*m.Type.Size()) - 1)
			} else if s.bits < 8 {
				want = (want*255 + top/2) / top
			}
			if got := bitsAt(m.Band, i); got != want {
				t.Fatalf("%+v: cell %d is %#x, want %#x", s, i, got, want)
			}
		}
		if picture := s.format == unsignedSamples && s.bits <= 16; picture != (m.Header.Kind == raster.Picture) {
			t.Fatalf("%+v: got the kind %d", s, m.Header.Kind)
		}
	}
}

// With little memory, blocks are too tall for a cache, and cursors are paused.
func TestTallBlocks(t *testing.T) {
	for i, compression := range []int{uncompressed, packBits, lzwCoded, deflated, zstdCoded} {
		s := plain(500, 1300)
		s.bits, s.compression, s.blockWidth, s.blockHeight = 32, compression, i%2*496, 1200
		s.sample = func(x, y, _ int) uint64 { return uint64(x / 50 * (y / 7)) }
		o, data := raster.Options{MaxMemory: 6 << 20}, build(s)
		if r, _ := open(raster.SourceOf(data), o); r.(maskedReader).batch != 0 && compression != uncompressed {
			t.Errorf("compression %d: the blocks are cached", compression)
		}
		for i, got := range raster.View[uint32](rastertest.Read(t, Format, data, o).Band) {
			if want := s.sample(i%500, i/500, 0); uint64(got) != want {
				t.Fatalf("compression %d: cell %d is %d, want %d", compression, i, got, want)
			}
		}
	}
}

func TestOneHugeStripStreams(t *testing.T) {
	s := plain(1, 1).with(newTag(tagWidth, typeLong, 4096), newTag(tagHeight, typeLong, 8192), newTag(tagRowsPerStrip, typeLong, 8192))
	s.compression = deflated
	s.block = func(int, []byte) []byte { return s.compress(make([]byte, 32<<20)) }
	src := raster.SourceOf(build(s))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	r, err := open(src, raster.Options{})
	band := raster.NewBand(&raster.Header{Width: 4096}, 16)
	for y := 0; y < 8192 && err == nil; y += band.Rows {
		err = r.ReadRows(band)
	}
	if runtime.ReadMemStats(&after); err != nil || after.TotalAlloc-before.TotalAlloc > 4<<20 {
		t.Errorf("allocated %d bytes (error: %v)", after.TotalAlloc-before.TotalAlloc, err)
	}
}

type countingReader struct {
	io.ReaderAt
	bytes atomic.Int64
}

func (c *countingReader) ReadAt(p []byte, offset int64) (int, error) {
	c.bytes.Add(int64(len(p)))
	return c.ReaderAt.ReadAt(p, offset)
}

func TestWindowReadsOnlyItsTiles(t *testing.T) {
	s := plain(160, 160)
	s.blockWidth, s.blockHeight = 16, 16
	data := build(s)
	counter := &countingReader{ReaderAt: bytes.NewReader(data)}
	r, err := open(&raster.Source{Random: func() (*io.SectionReader, error) {
		return io.NewSectionReader(counter, 0, int64(len(data))), nil
	}}, raster.Options{})
	if err != nil {
		t.Fatal(err)
	}
	counter.bytes.Store(0)
	r.(raster.Cropper).Crop(image.Rect(40, 40, 50, 50))
	if err := r.ReadRows(raster.NewBand(&raster.Header{Width: 10}, 10)); err != nil || counter.bytes.Load() > 4*16*16 {
		t.Errorf("read %d bytes for four tiles (error: %v)", counter.bytes.Load(), err)
	}
}

func TestFax(t *testing.T) {
	for i := range faxes {
		s := faxSpec(i)
		for cell, got := range rastertest.Read(t, Format, build(s), raster.Options{}).Bytes {
			if (got == 255) != faxCell(cell%2700, cell/2700) {
				t.Fatalf("compression %d: cell %d is %d", s.compression, cell, got)
			}
		}
		whole := s.block(0, nil)
		s.block = func(int, []byte) []byte { return whole[:len(whole)/2] }
		rastertest.Refuses(t, Format, build(s), raster.Options{}, raster.ErrBroken, "cut short in the strip")
		rastertest.Refuses(t, Format, build(faxSpec(i).with(newTag(tagWidth, typeLong, 2600))), raster.Options{}, raster.ErrBroken, "CCITT")
	}
}

func TestPublicFiles(t *testing.T) {
	paths, _ := filepath.Glob(testmaps.Public(t, "*/*.tif*"))
	compared := 0
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			m := rastertest.Read(t, Format, data, raster.Options{Page: 1})
			if m.Warnings != nil {
				t.Errorf("warnings: %q", m.Warnings)
			}
			if _, back := rastertest.RoundTrip(t, Format, m); fmt.Sprint(back.Header.Geo, back.Header.NoData) != fmt.Sprint(m.Header.Geo, m.Header.NoData) {
				t.Errorf("wrote %+v, and read %+v", m.Header, back.Header)
			}
			if want, err := xtiff.Decode(bytes.NewReader(data)); err == nil && m.Header.Kind != raster.Numbers {
				m.Header.HasNoData = false // of which the library knows nothing
				for i := range m.Header.Palette {
					m.Header.Palette[i].A = 255
				}
				m.LooksLike(t, want)
				compared++
			}
		})
	}
	if compared < 8 {
		t.Errorf("only %d of %d files were compared with the library", compared, len(paths))
	}
}

func TestMeanings(t *testing.T) {
	photometric := func(p int) raster.Tag { return newTag(tagPhotometric, typeShort, p) }
	alpha := newTag(tagExtraSamples, typeShort, straightAlpha)
	edit := func(s spec, change func(*spec)) spec { change(&s); return s }
	channels := func(n int) spec { return edit(plain(2, 1), func(s *spec) { s.channels = n }) }
	twoBits := edit(plain(3, 1), func(s *spec) { s.bits = 2 })
	sparse := edit(plain(1, 2), func(s *spec) {
		s.blockHeight, s.block = 1, func(i int, _ []byte) []byte { return bytes.Repeat([]byte{5}, 3*i) }
	})
	oldLZW := edit(plain(2, 1), func(s *spec) {
		var out bytes.Buffer
		w := lzw.NewWriter(&out, lzw.LSB, 8)
		w.Write([]byte{8, 9})
		w.Close()
		s.compression, s.block = lzwCoded, func(int, []byte) []byte { return out.Bytes() }
	})
	for _, c := range []struct {
		spec
		band          int
		want, warning string
		hidden        bool // the first cell
	}{
		{plain(2, 1).with(photometric(whiteIsZero), textTag(tagNoData, "0")), 0, "255 254", "", true},
		{edit(plain(2, 1), func(s *spec) { s.bits = 16 }).with(photometric(whiteIsZero)), 0, "65535 65534", "", false},
		{twoBits.with(photometric(whiteIsZero)), 0, "255 170 85", "", false},
		{twoBits.with(photometric(paletteIndex), newTag(tagColourMap, typeShort, 9, 8, 7, 6, 9, 8, 7, 6, 9, 8, 7, 6)), 0, "9 8 7", "", false},
		{twoBits.with(photometric(paletteIndex), newTag(tagColourMap, typeShort, 0, 65535, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0), textTag(tagNoData, "0")), 0, "0 1 2", "", true},
		{channels(3).with(photometric(rgbColour)), 0, "82 83", "", false},
		{channels(3).with(photometric(rgbColour), textTag(tagNoData, "100")), 2, "100 101", "", true},
		{channels(4).with(photometric(rgbColour)), 0, "82 83", "4 bands", false},
		{channels(4).with(photometric(rgbColour), alpha), 3, "200 201", "", false},
		{channels(4).with(photometric(rgbColour), alpha), 4, "44 45", "", false},
		{channels(4).with(photometric(5)), 2, "100 101", "", false},
		{channels(2), 0, "0 1", "2 bands", false},
		{edit(channels(2), func(s *spec) { s.sample = func(x, _, c int) uint64 { return uint64(x + 7 - 7*c) } }).with(alpha), 0, "7 8", "", true},
		{plain(2, 1).with(newTag(tagOrientation, typeShort, 4)), 0, "0 1", "orientation 4", false},
		{plain(2, 1).with(textTag(tagNoData, "none")), 0, "0 1", "not a number", false},
		{sparse, 0, "0/5", "", false},
		{sparse.with(textTag(tagNoData, "9")), 0, "9/5", "", true},
		{oldLZW, 0, "8 9", "", false},
	} {
		for _, c.planar = range []bool{false, true} {
			m := rastertest.Read(t, Format, build(c.spec), raster.Options{Band: c.band})
			warnings := strings.Join(m.Warnings, "\n")
			if hidden := m.Look(0, 0).A == 0; m.String() != c.want || hidden != c.hidden || !strings.Contains(warnings, c.warning) || (warnings == "") != (c.warning == "") {
				t.Errorf("%+v: got %v, hidden %v and the warnings %q", c, m, hidden, warnings)
			}
		}
	}
}

func TestPages(t *testing.T) {
	overview, mask := plain(1, 1).with(newTag(tagSubfileType, typeLong, isOverview)), plain(4, 1).with(newTag(tagSubfileType, typeLong, isMask))
	data := build(overview, plain(2, 1), overview, plain(3, 1), mask)
	for page, want := range []string{"0 1 [the file has 2 pages", "0 1 []", "0 1 2 []"} {
		m := rastertest.Read(t, Format, data, raster.Options{Page: page})
		if got := fmt.Sprint(m, m.Warnings); !strings.HasPrefix(got, want) {
			t.Errorf("page %d: got %s, want %s", page, got, want)
		}
	}
	rastertest.Refuses(t, Format, data, raster.Options{Page: 3}, nil, "no page 3")
}

func TestRefusals(t *testing.T) {
	rastertest.RefusesCuts(t, Format, build(plain(3, 3)))
	looped := build(plain(3, 3))
	copy(looped[len(looped)-4:], looped[4:8])
	rastertest.Refuses(t, Format, looped, raster.Options{}, raster.ErrBroken, "loop")

	long := func(id uint16, v int) raster.Tag { return newTag(id, typeLong, v) }
	huge := plain(3, 3).with(long(tagWidth, 2e9), long(tagHeight, 2e9), long(tagRowsPerStrip, 2e9))
	stored := func(compression int, change func([]byte) []byte) spec {
		s := plain(3, 3)
		s.compression, s.block = compression, func(_ int, data []byte) []byte { return change(data) }
		return s
	}
	bomb := func(compression int) spec {
		return stored(compression, func([]byte) []byte { return spec{compression: compression}.compress(make([]byte, 1<<24)) })
	}
	changeLast := func(data []byte) []byte { data[len(data)-1]++; return data }
	for _, c := range []struct {
		spec
		kind  error
		cause string
	}{
		{huge, raster.ErrBroken, "cannot hold 2000000000×2000000000"},
		{huge.with(long(tagCompression, deflated)), raster.ErrBroken, "cannot hold"},
		{huge.with(long(tagStripOffsets, 0), long(tagStripByteCounts, 0)), raster.ErrBroken, "cannot hold"},
		{huge.with(long(tagRowsPerStrip, 1)), raster.ErrBroken, "it lists 1"},
		{faxSpec(3).with(long(tagWidth, 2e9)), raster.ErrTooLarge, "2000000000×6"},
		{plain(3, 3).with(long(tagStripByteCounts, 999)), raster.ErrBroken, "cut short: the strip at 0,0"},
		{plain(3, 3).with(long(tagRowsPerStrip, 0)), raster.ErrBroken, "a strip cannot be 3×0"},
		{plain(3, 3).with(long(tagPhotometric, paletteIndex)), raster.ErrBroken, "palette"},
		{bomb(deflated), raster.ErrBroken, "more than the size allows"},
		{bomb(zstdCoded), raster.ErrBroken, "more than the size allows"},
		{stored(deflated, changeLast), raster.ErrBroken, "checksum"},
		{stored(zstdCoded, changeLast), raster.ErrBroken, "corrupt"},
		{stored(lzwCoded, func([]byte) []byte { return []byte{0x80, 0x7f, 0xff, 0xff} }), raster.ErrBroken, "corrupt"},
		{stored(lzwCoded, func(data []byte) []byte { return data[:5] }), raster.ErrBroken, "cut short"},
		{stored(packBits, func(data []byte) []byte { return data[:5] }), raster.ErrBroken, "cut short"},
		{plain(3, 3).with(long(tagCompression, 6), long(tagPhotometric, yCbCr)), raster.ErrUnsupported, "JPEG compression"},
		{plain(3, 3).with(long(tagCompression, jpegCoded)), raster.ErrBroken, "FFD8, in the strip at 0,0"},
		{stored(zstdCoded, func([]byte) []byte { return []byte("\x28\xb5\x2f\xfd\x00\xa0\x4b\x00\x00\x01") }), raster.ErrUnsupported, "window"},
		{plain(3, 3).with(long(tagSampleFormat, 6)), raster.ErrUnsupported, "complex"},
		{plain(3, 3).with(long(tagSamplesPerPixel, 4), long(tagPhotometric, 5)), raster.ErrUnsupported, "Options.Band"},
	} {
		rastertest.Refuses(t, Format, build(c.spec), raster.Options{}, c.kind, c.cause)
	}
}

type failingReader struct {
	io.ReaderAt
	err error
}

func (f *failingReader) ReadAt(p []byte, offset int64) (int, error) {
	if f.err != nil {
		return 0, f.err
	}
	return f.ReaderAt.ReadAt(p, offset)
}

func TestDiskErrorsAreNotCalledBroken(t *testing.T) {
	for _, compression := range []int{uncompressed, packBits, lzwCoded, deflated, zstdCoded, faxGroup4} {
		s := faxSpec(3)
		s.compression, s.block = compression, nil
		data := build(s)
		disk := &failingReader{ReaderAt: bytes.NewReader(data)}
		r, err := open(&raster.Source{Random: func() (*io.SectionReader, error) {
			return io.NewSectionReader(disk, 0, int64(len(data))), nil
		}}, raster.Options{})
		if err != nil {
			t.Fatal(err)
		}
		disk.err = errors.New("the disk failed")
		if err := r.ReadRows(raster.NewBand(r.Header(), 6)); err != disk.err {
			t.Errorf("compression %d: got %v", compression, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	rng := rand.New(rand.NewPCG(3, 4))
	colour := plain(2, 2).with(newTag(tagPhotometric, typeShort, rgbColour), newTag(tagExtraSamples, typeShort, straightAlpha), textTag(tagNoData, "1"))
	colour.channels, colour.planar = 4, true
	indexed := plain(2, 1).with(newTag(tagPhotometric, typeShort, paletteIndex), newTag(tagColourMap, typeShort, 1, 2, 3, 4, 5, 6))
	seeds := [][]byte{build(colour, indexed), build(indexed.with(geoTags(&raster.Geo{Transform: [6]float64{1, 2, 0, 3, 0, -4}, WKT: "x", Unit: "foot"})...))}
	for i := range faxes {
		seeds = append(seeds, build(faxSpec(i)))
	}
	for len(seeds) < 50 {
		if data := build(randomSpec(rng, 5)); len(data) < 1000 {
			seeds = append(seeds, data)
		}
	}
	rastertest.Fuzz(f, Format, seeds...)
}
