package bmp

import (
	"bytes"
	"encoding/binary"
	"image"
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

func TestRefusals(t *testing.T) {
	data := files(3, 2)[4]
	rastertest.RefusesCuts(t, Format, data)
	rastertest.Refuses(t, Format, with(with(data, heightAt-4, 1e9), heightAt, 1e9), raster.Options{}, raster.ErrBroken, "cut short")
	rastertest.Refuses(t, Format, with(data, compressionAt, 4), raster.Options{}, raster.ErrUnsupported, "compression 4")
	if sniff([]byte("BM.................\n")) {
		t.Error("a text is taken for a picture")
	}
}

func FuzzRead(f *testing.F) { rastertest.Fuzz(f, Format, files(3, 2)...) }
