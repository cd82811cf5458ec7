package render

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/png"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/grid"
)

// tintedSlices returns a volume each of whose slices has a colour of its own.
func tintedSlices(width, height, depth int) *Scene {
	return &Scene{Width: width, Height: height * depth, Depth: depth, Base: Base{Colour: func(_, y int) color.NRGBA {
		return color.NRGBA{uint8(y / height * 40), 90, 200, 255}
	}}}
}

func TestSlicesLieSideBySide(t *testing.T) {
	for _, size := range [][3]int{{9, 7, 5}, {1, 1, 1}, {3, 2, 200}, {900, 2, 3}} {
		s := tintedSlices(size[0], size[1], size[2])
		m, err := png.Decode(render(t, s, "png"))
		if err != nil {
			t.Fatal(err)
		}
		p, _ := s.stillPage()
		if n := len(p.sheet.slices); n > stillSlices || n < min(s.Depth, stillSlices/2) {
			t.Errorf("%v: %d slices are shown", size, n)
		}
		for i, z := range p.sheet.slices {
			at := p.sheet.corner(i).Add(p.sheet.tile.Div(2))
			if got, want := colourAt(m, p, at.X, at.Y), fromNRGBA(s.Base.Colour(0, z*size[1])).toned(); got != want {
				t.Errorf("%v: slice %d is %v, want %v", size, z, got, want)
			}
		}
	}
}

func TestAFilmGoesThroughTheSlices(t *testing.T) {
	s := tintedSlices(40, 30, 5)
	film, err := gif.DecodeAll(render(t, s, "gif"))
	if err != nil || len(film.Image) != s.Depth {
		t.Fatalf("got %+v, %v", film, err)
	}
	screen := image.NewRGBA(film.Image[0].Rect)
	for z, frame := range film.Image {
		draw.Draw(screen, frame.Rect, frame, frame.Rect.Min, draw.Over)
		want := fromNRGBA(s.Base.Colour(0, z*30)).toned().nrgba()
		if pixels := bytes.Count(screen.Pix, []byte{want.R, want.G, want.B, want.A}); pixels < len(screen.Pix)/4/3 {
			t.Errorf("frame %d has only %d pixels of %v", z, pixels, want)
		}
	}
}

func TestTheSlicesOfADeepVolumeKeepWithinTheTerminal(t *testing.T) {
	s := tintedSlices(70, 50, 40)
	cells := grid.NewMask(s.Width, s.Height)
	cells.Invert()
	s.AddCells(Hole, "filled", cells)
	text := textOf(t, s, Terminal{Columns: 60})
	for line := range strings.Lines(text) {
		if len([]rune(line)) > 61 {
			t.Errorf("%q is too long", line)
		}
	}
	if !strings.Contains(text, "10 of 40 slices") || !strings.Contains(text, "+++") {
		t.Error(text)
	}
}
