package gif

import (
	"bytes"
	"image"
	"image/color"
	"image/color/palette"
	"image/gif"
	"math/rand/v2"
	"slices"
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

func TestPalettesTransparencyAndInterlacing(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range 60 {
		colours := slices.Clone(palette.Plan9[:1+rng.IntN(2<<(i%8))])
		if i%3 == 0 {
			colours[rng.IntN(len(colours))] = color.Transparent
		}
		picture := image.NewPaletted(image.Rect(0, 0, 1+rng.IntN(300), 1+i), colours)
		for at := range picture.Pix {
			picture.Pix[at] = uint8(rng.IntN(len(colours)))
		}
		// Without a palette for the screen, the frame gets its own.
		g := &gif.GIF{Image: []*image.Paletted{picture}, Delay: []int{0}}
		var out bytes.Buffer
		gif.EncodeAll(&out, g)
		data := out.Bytes()
		if i%2 == 0 {
			data[bytes.Index(data, []byte(",\x00\x00\x00\x00"))+9] |= 0x40 // interlaced
		}
		want, err := gif.Decode(bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		rastertest.Read(t, Format, data, raster.Options{}).LooksLike(t, want)
	}
}

// The parts of a file of 2×1 cells. The codes are Clear, 0, 1 and End.
const (
	screen      = "GIF89a\x02\x00\x01\x00\x80\x00\x00" + "\x00\x00\x00\xff\xff\xff"
	wholeFrame  = ",\x00\x00\x00\x00\x02\x00\x01\x00\x00"
	halfFrame   = ",\x00\x00\x00\x00\x01\x00\x01\x00\x00"
	blackWhite  = "\x02\x02\x44\x0a\x00;"
	blackAndTwo = "\x02\x02\x84\x0a\x00;"
)

func TestQuirksOfWriters(t *testing.T) {
	for data, want := range map[string]string{
		screen + "!\xfe\x02hi\x01!\x00" + wholeFrame + blackWhite:           "0 255", // a comment
		screen + wholeFrame + "\x02\x01\x44\x01\x0a\x01\x00\x00":            "0 255", // a spare byte, and no end mark
		screen + wholeFrame + "\x07\x03\x80\x00\x01\x00;":                   "0 255", // no End code
		screen + "!\xf9\x04\x01\x00\x00\x02\x00" + wholeFrame + blackAndTwo: "0 1",   // transparent beyond the palette
	} {
		if m := rastertest.Read(t, Format, []byte(data), raster.Options{}); m.String() != want || m.Warnings != nil {
			t.Errorf("%q: got %v and the warnings %q, want %s", data, m, m.Warnings, want)
		}
	}
}

func TestBrokenParts(t *testing.T) {
	for data, cause := range map[string]string{
		"GIF88a" + screen[6:]: "does not start",
		screen + ";":          "missing image data",
		screen + "?":          "unknown block type: 0x3f",
		screen + "!\xf9\x01\x00\x00" + wholeFrame:      "graphic control",
		screen + ",\x01" + wholeFrame[2:] + blackWhite: "frame bounds larger",
		screen + wholeFrame + "\x09":                   "out of range: 9",
		screen + wholeFrame + "\x02\x02\x3c\x0a\x00;":  "invalid code",
		screen + wholeFrame + "\x02\x02\x44\x01\x00;":  "not enough image data",
		screen + halfFrame + blackWhite:                "too much image data",
		screen + wholeFrame + blackAndTwo:              "invalid pixel value",
		screen + halfFrame + "\x02\x02\x54\x01\x00;":   "invalid pixel value",
	} {
		rastertest.Refuses(t, Format, []byte(data), raster.Options{}, raster.ErrBroken, cause)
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
	rastertest.Refuses(t, Format, data, raster.Options{MaxMemory: 5}, raster.ErrTooLarge, "a GIF of 3×2")
	copy(data[6:], "\xff\xff\xff\xff")
	rastertest.Refuses(t, Format, data, raster.Options{}, raster.ErrBroken, "cannot hold 65535×65535")
}

func FuzzRead(f *testing.F) {
	rastertest.Fuzz(f, Format, animation(1), animation(2), []byte(screen+wholeFrame+blackWhite))
}
