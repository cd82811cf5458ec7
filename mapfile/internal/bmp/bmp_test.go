package bmp

import (
	"bytes"
	"encoding/binary"
	"image"
	"maps"
	"slices"
	"testing"

	"golang.org/x/image/bmp"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
	"github.com/gridflood/gridflood/mapfile/internal/rastertest"
)

func files(width, height int) (all [][]byte) {
	pictures := rastertest.Pictures(width, height)
	translucent := image.NewNRGBA(pictures[0].Bounds())
	copy(translucent.Pix, "some colours")
	for _, picture := range append(pictures, translucent) {
		var out bytes.Buffer
		bmp.Encode(&out, picture)
		all = append(all, out.Bytes(), with(out.Bytes(), heightAt, -height))
	}
	return all
}

func with(data []byte, at, value int) []byte {
	data = bytes.Clone(data)
	binary.LittleEndian.PutUint32(data[at:], uint32(value))
	return data
}

func checkAgainstLibrary(t *testing.T, data []byte) {
	t.Helper()
	want, err := bmp.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	rastertest.Read(t, Format, data, raster.Options{}).LooksLike(t, want)
}

func TestMatchesTheLibrary(t *testing.T) {
	for _, data := range append(files(37, 20), files(4, 1)...) {
		checkAgainstLibrary(t, data)
	}
}

func TestPublicFile(t *testing.T) { checkAgainstLibrary(t, rastertest.Public(t, "images/test1.bmp")) }

// build returns a file with a header of infoSize bytes. after follows the first 40
// of those, or all 12.
func build(infoSize, width, height, bits, compression, colours int, after, pixels string) []byte {
	fields := []any{[2]int32{int32(width), int32(height)}, [2]uint16{1, uint16(bits)}, [6]uint32{uint32(compression), 4: uint32(colours)}}
	if infoSize == oldInfoSize {
		fields = []any{[4]uint16{uint16(width), uint16(height), 1, uint16(bits)}}
	}
	data := with(append([]byte("BM"), make([]byte, 16)...), infoSizeAt, infoSize)
	for _, field := range fields {
		data, _ = binary.Append(data, binary.LittleEndian, field)
	}
	data = append(data, after...)
	return append(with(data, pixelsAt, len(data)), pixels...)
}

const (
	greys = "\x00\x00\x00\x00\x05\x05\x05\x00\x09\x09\x09\x00"
	masks = "\x00\x00\xff\x00\x00\xff\x00\x00\xff\x00\x00\x00"
)

// beyondTheLibrary are files that x/image/bmp does not read.
var beyondTheLibrary = map[string][]byte{
	"7 3":                 build(oldInfoSize, 2, 1, 1, plain, 0, "\x03\x03\x03\x07\x07\x07", "\x80\x00\x00\x00"),
	"9 5":                 build(40, 2, 1, 4, plain, 3, greys+"a gap", "\x21\x00\x00\x00"),
	"76":                  build(40, 1, 1, 32, bitFields, 0, masks, "\x00\x00\xff\x00"),
	"29":                  build(56, 1, 1, 32, bitFields, 0, masks+"\x00\x00\x00\xff", "\xff\x00\x00\x01"),
	"0 0 9 0/5 9 5 5":     build(40, 4, 2, 8, runs8, 3, greys, "\x00\x03\x01\x02\x01\x00\x01\x01\x00\x00\x00\x02\x02\x00\x01\x02\x00\x01"),
	"5 9 5 0 9/9 5 9 5 9": build(40, 5, 2, 4, runs4, 3, greys, "\x06\x21\x00\x00\x00\x05\x12\x10\x20\x00\x00\x01"),
}

func TestOtherHeadersAndRuns(t *testing.T) {
	for want, data := range beyondTheLibrary {
		if m := rastertest.Read(t, Format, data, raster.Options{}); m.String() != want || m.Look(0, 0).A == 0 {
			t.Errorf("got %v, whose first cell shows %v; want %s", m, m.Look(0, 0), want)
		}
		rastertest.RefusesCuts(t, Format, data)
	}
}

func TestRefusals(t *testing.T) {
	data := files(3, 2)[4]
	rastertest.RefusesCuts(t, Format, data)
	rastertest.Refuses(t, Format, with(with(data, widthAt, 1e9), heightAt, 1e9), raster.Options{}, raster.ErrBroken, "cut short")
	rastertest.Refuses(t, Format, with(data, compressionAt, 4), raster.Options{}, raster.ErrUnsupported, "compression 4")
	rastertest.Refuses(t, Format, build(40, 1, 1, 16, plain, 0, "", "1234"), raster.Options{}, raster.ErrUnsupported, "16 bits")
	rastertest.Refuses(t, Format, build(40, 2e9, 2e9, 8, runs8, 3, greys, "\x00\x01"), raster.Options{}, raster.ErrTooLarge, "2000000000×2000000000")
	rastertest.Refuses(t, Format, build(40, 2, 1, 8, runs8, 3, greys, "\x09\x01\x00\x01"), raster.Options{}, raster.ErrBroken, "beyond")
	if sniff([]byte("BM.................\n")) {
		t.Error("a text is taken for a picture")
	}
}

func FuzzRead(f *testing.F) {
	rastertest.Fuzz(f, Format, slices.AppendSeq(files(3, 2), maps.Values(beyondTheLibrary))...)
}
