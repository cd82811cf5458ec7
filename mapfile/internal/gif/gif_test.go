package gif

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"testing"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
	"github.com/gridflood/gridflood/mapfile/internal/rastertest"
)

func TestMatchesTheLibrary(t *testing.T) {
	for _, picture := range rastertest.Pictures(37, 20) {
		var out bytes.Buffer
		gif.Encode(&out, picture, nil)
		want, err := gif.Decode(bytes.NewReader(out.Bytes()))
		if err != nil {
			t.Fatal(err)
		}
		m := rastertest.Read(t, Format, out.Bytes(), raster.Options{})
		if m.LooksLike(t, want); m.Warnings != nil {
			t.Errorf("warnings: %q", m.Warnings)
		}
	}
}

// animation has frames of a black and a white cell, on a larger screen.
func animation(frames int) []byte {
	frame := image.NewPaletted(image.Rect(1, 1, 3, 2), color.Palette{color.Black, color.White})
	frame.Pix[1] = 1
	g := &gif.GIF{Config: image.Config{Width: 3, Height: 2}}
	for range frames {
		g.Image, g.Delay = append(g.Image, frame), append(g.Delay, 1)
	}
	var out bytes.Buffer
	gif.EncodeAll(&out, g)
	return out.Bytes()
}

func TestSmallFrameOfAnAnimation(t *testing.T) {
	m := rastertest.Read(t, Format, animation(2), raster.Options{})
	if m.String() != "1 1 1/1 0 255" || m.Look(0, 0).A != 0 || len(m.Warnings) != 1 {
		t.Errorf("got %v with the header %+v and the warnings %q", m, m.Header, m.Warnings)
	}
}

func TestRefusals(t *testing.T) {
	data := animation(1)
	rastertest.RefusesCuts(t, Format, data[:len(data)-2])
	rastertest.Refuses(t, Format, data, raster.Options{Page: 2}, raster.ErrUnsupported, "frames")
	rastertest.Refuses(t, Format, data, raster.Options{MaxMemory: 10}, raster.ErrTooLarge, "a GIF of 3×2")
	copy(data[6:], "\xff\xff\xff\xff")
	rastertest.Refuses(t, Format, data, raster.Options{}, raster.ErrBroken, "cannot hold 65535×65535")
}

func FuzzRead(f *testing.F) { rastertest.Fuzz(f, Format, animation(1), animation(2)) }
