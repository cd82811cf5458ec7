package jpeg

import (
	"bytes"
	"image"
	"image/draw"
	"image/jpeg"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
	"github.com/gridflood/gridflood/mapfile/internal/rastertest"
)

func encode(picture image.Image) []byte {
	var out bytes.Buffer
	jpeg.Encode(&out, picture, nil)
	return out.Bytes()
}

func TestMatchesTheLibraryAndWarns(t *testing.T) {
	for _, picture := range rastertest.Pictures(37, 20) {
		decoded, err := jpeg.Decode(bytes.NewReader(encode(picture)))
		if err != nil {
			t.Fatal(err)
		}
		want := image.NewRGBA(decoded.Bounds())
		draw.Draw(want, want.Rect, decoded, image.Point{}, draw.Src)
		m := rastertest.Read(t, Format, encode(picture), raster.Options{})
		if m.LooksLike(t, want); len(m.Warnings) != 1 || !strings.Contains(m.Warnings[0], "specks") {
			t.Errorf("warnings: %q", m.Warnings)
		}
	}
}

func TestRefusals(t *testing.T) {
	data := encode(rastertest.Pictures(9, 9)[2])
	rastertest.RefusesCuts(t, Format, data)
	rastertest.Refuses(t, Format, data, raster.Options{Band: 4}, nil, "no band 4")
	rastertest.Refuses(t, Format, data, raster.Options{MaxMemory: 1000}, raster.ErrTooLarge, "a JPEG of 9×9")
	frame := data[bytes.Index(data, []byte("\xff\xc0")):]
	copy(frame[5:], "\xff\xff\xff\xff")
	rastertest.Refuses(t, Format, data, raster.Options{}, raster.ErrBroken, "cannot hold 65535×65535")
	frame[4] = 12
	rastertest.Refuses(t, Format, data, raster.Options{}, raster.ErrUnsupported, "precision")
}
