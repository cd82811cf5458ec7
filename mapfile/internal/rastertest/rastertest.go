// Package rastertest drives a format the way package mapfile does, for tests.
package rastertest

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// Map is a whole map.
type Map struct {
	Header *raster.Header
	raster.Band
	Warnings []string
}

// Pipe returns a source that does not know its size.
func Pipe(data []byte) *raster.Source {
	src := raster.SourceOf(data)
	src.Size = -1
	return src
}

// Public returns the contents of a public test file.
func Public(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(testmaps.Public(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// TryRead reads a map in bands of so many rows, or in one if rows is 0.
func TryRead(f *raster.Format, src *raster.Source, o raster.Options, rows int) (*Map, error) {
	m := new(Map)
	o.Warnings = func(line string) { m.Warnings = append(m.Warnings, line) }
	r, err := f.Open(src, o)
	if err != nil {
		return nil, err
	}
	h := r.Header()
	if err := o.Reserve(float64(max(h.Width, 1))*float64(h.Height)*float64(h.CellBytes()), "the map"); err != nil {
		return nil, err
	}
	m.Header, m.Band = h, dirtyBand(h, h.Height)
	return m, inBands(m.Band, rows, r.ReadRows)
}

// dirtyBand shows up a reader that counts on zeros.
func dirtyBand(h *raster.Header, rows int) raster.Band {
	b := raster.NewBand(h, rows)
	for i := range b.Bytes {
		b.Bytes[i] = 0xa5
	}
	return b
}

func inBands(b raster.Band, rows int, do func(raster.Band) error) error {
	if rows == 0 {
		return do(b)
	}
	for y := 0; y < b.Rows; y += rows {
		if err := do(b.Slice(y, min(y+rows, b.Rows))); err != nil {
			return err
		}
	}
	return nil
}

// Read reads a sound file. It fails the test unless the file is recognised, and
// reads the same from a pipe, in bands, with other workers and through windows.
func Read(t testing.TB, f *raster.Format, data []byte, o raster.Options) *Map {
	t.Helper()
	if !f.Sniff(data[:min(len(data), 512)]) {
		t.Fatalf("the file is not recognised as %s", f.Name)
	}
	whole, err := TryRead(f, raster.SourceOf(data), o, 0)
	if err != nil {
		t.Fatal(err)
	}
	heights := []int{1, 2, 7, 100}
	if len(whole.Bytes) > 1<<20 {
		heights = []int{1, 100}
	}
	for i, rows := range heights {
		src := raster.SourceOf(data)
		if o.Workers = i + 1; i%2 == 0 {
			src = Pipe(data)
		}
		m, err := TryRead(f, src, o, rows)
		if err != nil || !reflect.DeepEqual(m.Header, whole.Header) || !sameCells(m.Band, whole.Band) {
			t.Fatalf("bands of %d rows differ from the whole map (error: %v)", rows, err)
		}
	}
	if len(whole.Bytes) > 0 {
		rng := rand.New(rand.NewPCG(1, uint64(len(data))))
		for rows := range 3 {
			x, y := rng.IntN(whole.Width), rng.IntN(whole.Rows)
			window := image.Rect(x, y, x+1+rng.IntN(whole.Width-x), y+1+rng.IntN(whole.Rows-y))
			checkWindow(t, f, data, o, whole, window, rows)
		}
	}
	return whole
}

func sameCells(a, b raster.Band) bool {
	return a.Width == b.Width && a.Type == b.Type && bytes.Equal(a.Bytes, b.Bytes) && slices.Equal(a.Colours, b.Colours)
}

func checkWindow(t testing.TB, f *raster.Format, data []byte, o raster.Options, whole *Map, window image.Rectangle, rows int) {
	t.Helper()
	r, err := f.Open(raster.SourceOf(data), o)
	if err != nil {
		t.Fatal(err)
	}
	cropper, ok := r.(raster.Cropper)
	if !ok {
		return
	}
	cropper.Crop(window)
	h := *r.Header()
	h.Width = window.Dx()
	got, want, size := dirtyBand(&h, window.Dy()), raster.NewBand(&h, window.Dy()), h.Type.Size()
	for y := range want.Rows {
		row, at := want.Slice(y, y+1), (window.Min.Y+y)*whole.Width+window.Min.X
		if copy(row.Bytes, whole.Bytes[at*size:]); h.Coloured {
			copy(row.Colours, whole.Colours[at:])
		}
	}
	if err := inBands(got, rows, r.ReadRows); err != nil || !sameCells(got, want) {
		t.Fatalf("the window %v differs from the whole map (error: %v)", window, err)
	}
}

// Refuses fails the test unless reading gives one line, of the kind of error
// that is wanted (any if nil), which mentions cause.
func Refuses(t testing.TB, f *raster.Format, data []byte, o raster.Options, want error, cause string) {
	t.Helper()
	if o.MaxMemory == 0 {
		o.MaxMemory = 256 << 20
	}
	_, err := TryRead(f, raster.SourceOf(data), o, 0)
	if err == nil || want != nil && !errors.Is(err, want) || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "\n") {
		t.Errorf("%.60q: got the error %v, want %v with %q", data, err, want, cause)
	}
	if _, err := TryRead(f, Pipe(data), o, 1); err == nil {
		t.Errorf("%.60q: no error from a pipe", data)
	}
}

// RefusesCuts fails the test unless every proper prefix of data is called broken.
func RefusesCuts(t testing.TB, f *raster.Format, data []byte) {
	t.Helper()
	for n := range len(data) {
		for _, src := range []*raster.Source{raster.SourceOf(data[:n]), Pipe(data[:n])} {
			if _, err := TryRead(f, src, raster.Options{}, 0); !errors.Is(err, raster.ErrBroken) {
				t.Fatalf("the first %d of %d bytes: got the error %v", n, len(data), err)
			}
		}
	}
}

// Fuzz checks that any input is either refused in one line or read, and that a
// pipe read row by row agrees with a file read whole.
func Fuzz(f *testing.F, format *raster.Format, seeds ...[]byte) {
	for _, seed := range seeds {
		f.Add(seed, uint8(0))
		f.Add(seed, uint8(8)) // as a volume
	}
	f.Fuzz(func(t *testing.T, data []byte, choice uint8) {
		format.Sniff(data)
		o := raster.Options{MaxMemory: 1 << 20, Workers: 1, Band: int(choice & 7), Page: int(choice >> 6), Time: int(choice >> 4 & 3)}
		if o.Volume = choice&8 != 0; o.Volume {
			o.Page = 0
		}
		whole, err := TryRead(format, raster.SourceOf(data), o, 0)
		banded, bandedErr := TryRead(format, Pipe(data), o, 1)
		if err != nil {
			if strings.ContainsAny(err.Error(), "\r\n\x1b") || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
				t.Fatalf("unclear error: %q", err)
			}
		} else if bandedErr != nil || !sameCells(whole.Band, banded.Band) {
			t.Fatalf("rows from a pipe differ from the whole map (error: %v)", bandedErr)
		}
	})
}

// String draws the samples with spaces between cells and "/" between rows.
func (m *Map) String() string {
	values := [...]func(raster.Band) []string{
		words[uint8], words[int8], words[uint16], words[int16], words[uint32],
		words[int32], words[uint64], words[int64], words[float32], words[float64],
	}[m.Type](m.Band)
	var rows []string
	for row := range slices.Chunk(values, max(m.Width, 1)) {
		rows = append(rows, strings.Join(row, " "))
	}
	return strings.Join(rows, "/")
}

func words[T grid.Number](b raster.Band) []string {
	return strings.Fields(strings.Trim(fmt.Sprint(raster.View[T](b)), "[]"))
}

// Look returns the colour that a cell of a picture shows. All no-data is the
// zero colour.
func (m *Map) Look(x, y int) (c color.NRGBA) {
	i, h := y*m.Width+x, m.Header
	v, sample := uint32(m.Bytes[i]), raster.SampleOf(m.Bytes[i])
	if m.Type == raster.Uint16 {
		wide := raster.View[uint16](m.Band)[i]
		v, sample = uint32(wide), raster.SampleOf(wide)
	}
	switch {
	case h.Coloured:
		argb := m.Colours[i]
		c = color.NRGBA{uint8(argb >> 16), uint8(argb >> 8), uint8(argb), uint8(argb >> 24)}
	case h.Kind == raster.Palette:
		c = h.Palette[v]
	default:
		grey := uint8((v*255 + h.White/2) / h.White)
		c = color.NRGBA{grey, grey, grey, 255}
	}
	if c.A == 0 || h.HasNoData && sample == h.NoData {
		return color.NRGBA{}
	}
	return c
}

// LooksLike fails the test unless the map has the colours, the brightness and
// the holes of the picture that another decoder made.
func (m *Map) LooksLike(t testing.TB, picture image.Image) {
	t.Helper()
	if size := picture.Bounds().Size(); size != image.Pt(m.Width, m.Rows) {
		t.Fatalf("got %d×%d cells, want %v", m.Width, m.Rows, size)
	}
	for i := range m.Width * m.Rows {
		x, y := i%m.Width, i/m.Width
		c := straight(picture.At(x, y))
		narrow := func(v uint16) uint8 { return uint8((uint32(v) + 128) / 257) }
		got, want := m.Look(x, y), color.NRGBA{narrow(c.R), narrow(c.G), narrow(c.B), 0}
		if (got.A == 0) != (c.A == 0) || c.A != 0 && (got.R != want.R || got.G != want.G || got.B != want.B) {
			t.Fatalf("cell %d,%d: got %v, want %v", x, y, got, c)
		}
		if m.Header.Kind != raster.Picture || c.A == 0 {
			continue
		}
		if m.Type == raster.Uint8 && uint32(m.Bytes[i]) != raster.Luma(uint32(want.R), uint32(want.G), uint32(want.B)) ||
			m.Type == raster.Uint16 && uint32(raster.View[uint16](m.Band)[i]) != raster.Luma(uint32(c.R), uint32(c.G), uint32(c.B)) {
			t.Fatalf("cell %d,%d: the brightness is not that of %v", x, y, c)
		}
	}
}

// straight avoids the rounding of a detour through premultiplied alpha.
func straight(c color.Color) color.NRGBA64 {
	if c, ok := c.(color.NRGBA); ok {
		return color.NRGBA64{257 * uint16(c.R), 257 * uint16(c.G), 257 * uint16(c.B), 257 * uint16(c.A)}
	}
	return color.NRGBA64Model.Convert(c).(color.NRGBA64)
}
