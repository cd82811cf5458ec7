package png

import (
	"bytes"
	stdzlib "compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"image/color"
	stdpng "image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
	"github.com/gridflood/gridflood/mapfile/internal/rastertest"
)

// spec describes a file to build. Its rows start with their filters.
type spec struct {
	width, height                int
	depth, colourType, interlace byte
	palette, transparency, rows  []byte
}

func (s spec) file() []byte {
	size := binary.BigEndian.AppendUint64(nil, uint64(s.width)<<32|uint64(s.height))
	data := appendChunk([]byte(signature), "IHDR", append(size, s.depth, s.colourType, 0, 0, s.interlace))
	data = appendChunk(data, "tEXt", []byte("a\x00b"))
	if s.palette != nil {
		data = appendChunk(data, "PLTE", s.palette)
	}
	if s.transparency != nil {
		data = appendChunk(data, "tRNS", s.transparency)
	}
	var packed bytes.Buffer
	w, _ := stdzlib.NewWriterLevel(&packed, stdzlib.BestSpeed)
	w.Write(s.rows)
	w.Close()
	for part := range slices.Chunk(packed.Bytes(), 1+packed.Len()/3) {
		data = appendChunk(data, "IDAT", part)
	}
	return appendChunk(data, "IEND", nil)
}

// everyKind returns noise under random filters, in each depth and colour type,
// with and without interlacing and transparency.
func everyKind(width, height int) (files [][]byte) {
	source := rand.NewChaCha8([32]byte{byte(width)})
	noise := func(n int) []byte { p := make([]byte, n); source.Read(p); return p }
	for _, colourType := range []byte{grey, rgb, indexed, greyAlpha, rgbAlpha} {
		t := colourTypes[colourType]
		for _, depth := range t.depths {
			for variant := range 4 {
				s := spec{width: width, height: height, depth: byte(depth), colourType: colourType, interlace: byte(variant & 1)}
				passes := []struct{ x, y, dx, dy int }{{0, 0, 1, 1}}
				if s.interlace == 1 {
					passes = adam7[:]
				}
				for _, pass := range passes {
					for y := pass.y; y < height && pass.x < width; y += pass.dy {
						cells := (width - pass.x + pass.dx - 1) / pass.dx
						s.rows = append(append(s.rows, noise(1)[0]%5), noise((cells*t.channels*depth+7)/8)...)
					}
				}
				if colourType == indexed {
					s.palette = noise(3 << depth)
				}
				if variant >= 2 && colourType == indexed {
					s.transparency = []byte{9, 0}
				} else if variant >= 2 && t.channels%2 == 1 {
					s.transparency = bytes.Repeat([]byte{0, 1}, t.channels)
				}
				files = append(files, s.file())
			}
		}
	}
	return files
}

func checkAgainstLibrary(t *testing.T, data []byte) *rastertest.Map {
	t.Helper()
	want, err := stdpng.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	m := rastertest.Read(t, Format, data, raster.Options{})
	m.LooksLike(t, want)
	return m
}

func TestEveryKindMatchesTheLibrary(t *testing.T) {
	for _, size := range [][2]int{{1, 1}, {3, 2}, {37, 19}, {4200, 4}} {
		for _, data := range everyKind(size[0], size[1]) {
			checkAgainstLibrary(t, data)
		}
	}
}

func TestPublicFilesMatchTheLibrary(t *testing.T) {
	paths, _ := filepath.Glob(testmaps.Public(t, "*/*.png"))
	if len(paths) == 0 {
		t.Fatal("found no PNG")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			checkAgainstLibrary(t, data)
		})
	}
}

func TestPaeth(t *testing.T) {
	for left := range 256 {
		for up := range 256 {
			for corner := left % 3; corner < 256; corner += 3 {
				away := func(v int) int { return max(left+up-corner-v, v-(left+up-corner)) }
				want := corner
				if away(left) <= away(up) && away(left) <= away(corner) {
					want = left
				} else if away(up) <= away(corner) {
					want = up
				}
				if got := paeth(left, up, corner); got != want {
					t.Fatalf("paeth(%d, %d, %d) = %d, want %d", left, up, corner, got, want)
				}
			}
		}
	}
}

func TestPalettes(t *testing.T) {
	s := spec{width: 3, height: 1, depth: 8, colourType: indexed, rows: []byte{0, 0, 1, 2}}
	s.palette = []byte{255, 255, 255, 255, 0, 0, 255, 0, 0}
	if m := checkAgainstLibrary(t, s.file()); m.Header.Kind != raster.Palette || m.String() != "0 1 2" {
		t.Errorf("colours: got %v of kind %d, want the indices", m, m.Header.Kind)
	}
	s.palette = []byte{255, 255, 255, 7, 7, 7, 7, 7, 7}
	if m := checkAgainstLibrary(t, s.file()); m.Header.Kind != raster.Picture || m.String() != "255 7 7" {
		t.Errorf("greys: got %v of kind %d, want the brightness", m, m.Header.Kind)
	}
	s.transparency = []byte{255, 0}
	if m := checkAgainstLibrary(t, s.file()); m.String() != "255 8 7" {
		t.Errorf("a grey that is both shown and hidden: got %v", m)
	}
}

func TestBands(t *testing.T) {
	s := spec{width: 2, height: 1, depth: 8, colourType: rgbAlpha, rows: []byte{0, 1, 2, 3, 0, 5, 6, 7, 8}}
	for band, want := range map[int]string{1: "1 5", 3: "3 7", 4: "0 8"} {
		m := rastertest.Read(t, Format, s.file(), raster.Options{Band: band})
		if hidden := m.Look(0, 0).A == 0; m.String() != want || hidden != (band != 4) {
			t.Errorf("band %d: got %v with the first cell hidden %v, want %s", band, m, hidden, want)
		}
	}
	rastertest.Refuses(t, Format, s.file(), raster.Options{Band: 5}, nil, "no band 5")
}

func TestRefusals(t *testing.T) {
	sound := spec{width: 2, height: 2, depth: 8, colourType: indexed, palette: []byte{1, 2, 3, 4, 5, 6}, rows: []byte{0, 0, 1, 0, 1, 0}}
	rastertest.RefusesCuts(t, Format, sound.file())
	for i := range sound.file() {
		data := sound.file()
		data[i] ^= 0x10
		if _, err := rastertest.TryRead(Format, raster.SourceOf(data), raster.Options{}, 0); err == nil {
			t.Errorf("a changed bit in byte %d goes unnoticed", i)
		}
	}
	for cause, change := range map[string]func(*spec){
		"cannot hold 2000000000×2000000000": func(s *spec) { s.width, s.height = 2e9, 2e9 },
		"has no cells":                      func(s *spec) { s.width = 0 },
		"more than the size allows":         func(s *spec) { s.rows = make([]byte, 1<<24) },
		"cut short in its compressed rows":  func(s *spec) { s.rows = s.rows[:5] },
		"row 1: there is no filter 5":       func(s *spec) { s.rows = []byte{0, 0, 0, 5, 0, 0} },
		"row 0: there is no filter 9":       func(s *spec) { s.width, s.height, s.rows = 999, 999, append([]byte{9}, make([]byte, 999999)...) },
		"index 2 is beyond a palette of 2":  func(s *spec) { s.rows = []byte{0, 0, 0, 0, 0, 2} },
		"palette is missing":                func(s *spec) { s.palette = nil },
		"no colour type 3 of 16 bits":       func(s *spec) { s.depth = 16 },
	} {
		s := sound
		change(&s)
		rastertest.Refuses(t, Format, s.file(), raster.Options{}, raster.ErrBroken, cause)
	}
	data := sound.file()
	data[len(data)-17]++
	rastertest.Refuses(t, Format, withRightCRCs(data), raster.Options{}, raster.ErrBroken, "checksum of the compressed data")

	large := spec{width: 1000, height: 1000, depth: 1, interlace: 1, rows: make([]byte, 200000)}
	rastertest.Refuses(t, Format, large.file(), raster.Options{MaxMemory: 1e5}, raster.ErrTooLarge, "interlaced")
}

func TestRoundTrip(t *testing.T) {
	for i, h := range []raster.Header{
		{Width: 1, Height: 1},
		{Width: 1500, Height: 900, Type: raster.Uint16, HasNoData: true, NoData: raster.SampleOf[uint16](258)},
		{Width: 90, Height: 70, HasNoData: true, NoData: raster.SampleOf[uint8](7)},
		{Width: 90, Height: 70, Kind: raster.Palette, Palette: []color.NRGBA{{1, 2, 3, 255}, {4, 5, 6, 0}, {7, 8, 9, 99}}},
		{Width: 91, Height: 70, Kind: raster.Picture, Coloured: true},
	} {
		data, back := rastertest.RoundTrip(t, Format, rastertest.Random(uint64(i), h))
		checkAgainstLibrary(t, data)
		if got := back.Header; got.HasNoData != h.HasNoData || got.NoData != h.NoData || !slices.Equal(got.Palette, h.Palette) {
			t.Errorf("wrote %+v, and read %+v", h, got)
		}
	}
}

// withRightCRCs lets a changed file get past the first check.
func withRightCRCs(data []byte) []byte {
	data = slices.Clone(data)
	for rest := data[min(len(data), len(signature)):]; len(rest) >= 12; {
		n := binary.BigEndian.Uint32(rest)
		if uint64(n) > uint64(len(rest)-12) {
			break
		}
		binary.BigEndian.PutUint32(rest[8+n:], crc32.ChecksumIEEE(rest[4:8+n]))
		rest = rest[12+n:]
	}
	return data
}

func FuzzRead(f *testing.F) {
	mended := *Format
	mended.Open = func(src *raster.Source, o raster.Options) (raster.Reader, error) {
		var data bytes.Buffer
		data.ReadFrom(src.Stream)
		src.Stream.Reset(bytes.NewReader(withRightCRCs(data.Bytes())))
		return open(src, o)
	}
	rastertest.Fuzz(f, &mended, everyKind(5, 3)...)
}
