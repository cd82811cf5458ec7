package render

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/testmaps"
)

var renderers = map[string]func(*Scene, io.Writer) error{
	"png": (*Scene).WritePNG, "svg": (*Scene).WriteSVG, "gif": (*Scene).WriteGIF,
	"plain":  func(s *Scene, w io.Writer) error { return s.WriteText(w, Terminal{}) },
	"colour": func(s *Scene, w io.Writer) error { return s.WriteText(w, Terminal{80, TrueColour}) },
}

func render(t *testing.T, s *Scene, format string) *bytes.Buffer {
	t.Helper()
	var out bytes.Buffer
	if err := renderers[format](s, &out); err != nil {
		t.Fatalf("%s: %v", format, err)
	}
	return &out
}

func colourAt(m image.Image, p *page, x, y int) rgb {
	centre := p.centre(p.blockOf(image.Pt(x, y)))
	return fromNRGBA(color.NRGBAModel.Convert(m.At(int(centre.x), int(centre.y))).(color.NRGBA))
}

// pngOf draws a scene, and returns the colour at the middle of any cell.
func pngOf(t *testing.T, s *Scene) func(x, y int) rgb {
	t.Helper()
	m, err := png.Decode(render(t, s, "png"))
	if err != nil {
		t.Fatal(err)
	}
	p, _ := newPage(s, stillBudget, s.stillField())
	return func(x, y int) rgb { return colourAt(m, p, x, y) }
}

func TestCellsHaveTheirColours(t *testing.T) {
	s := textScene("#.........")
	s.AddMargin("margin", Of(row(5, -4, 0, 8, math.Inf(1), math.NaN(), 1, 1, 1, 1)))
	s.AddPoints(Door, "door", image.Pt(6, 0))
	s.AddRoute("route", []image.Point{{7, 0}, {8, 0}})
	s.AddPoints(Exit, "exit", image.Pt(8, 0))
	at := pngOf(t, s)
	for x, want := range []rgb{wallColour, lateRamp[3], lateRamp[0], safeRamp[3], unbounded, ground, looks[Door].colour, routeRed, looks[Exit].colour} {
		if got := at(x, 0); got != want {
			t.Errorf("cell %d is %06x, want %06x", x, got, want)
		}
	}
}

func TestReductionKeepsThinThings(t *testing.T) {
	const width, height = 30000, 100
	isWall := func(x, _ int) bool { return x == 1001 || x > 20000 && x != 25003 }
	s := &Scene{Width: width, Height: height}
	s.AddCells(Wall, "wall", testmaps.MaskOf(width, height, isWall))
	s.AddField("steps", func(x, y int) float64 { return 0 })
	s.AddPoints(Door, "door", image.Pt(5003, 50))
	s.AddRoute("route", []image.Point{{9001, 0}, {9001, 99}})
	at := pngOf(t, s)
	const visible = 80 * 80
	for name, pair := range map[string][2]int{"wall": {1001, 1500}, "door": {5003, 1500}, "route": {9001, 1500}, "corridor": {25003, 24000}} {
		if thing, beside := at(pair[0], 50), at(pair[1], 50); thing.distance(beside) < visible {
			t.Errorf("the %s is %06x on %06x", name, thing, beside)
		}
	}

	for _, backdrop := range []uint8{0, 255} {
		s = &Scene{Width: width, Height: height}
		s.Base.Colour = func(x, _ int) color.NRGBA {
			if x == 1001 {
				return color.NRGBA{^backdrop, ^backdrop, ^backdrop, 255}
			}
			return color.NRGBA{backdrop, backdrop, backdrop, 255}
		}
		if at = pngOf(t, s); at(1001, 50).distance(at(1500, 50)) < visible {
			t.Errorf("a line on a backdrop of %d is lost", backdrop)
		}
	}
}

func TestManyFineDoorsAreThickened(t *testing.T) {
	s := &Scene{Width: 1000, Height: 100}
	s.AddCells(Door, "door", testmaps.MaskOf(s.Width, s.Height, func(_, y int) bool { return y == 50 }))
	at := pngOf(t, s)
	if door := looks[Door].colour; at(500, 49) != door || at(500, 51) != door || at(500, 52) != ground {
		t.Errorf("across the doors: %06x, %06x, %06x", at(500, 49), at(500, 51), at(500, 52))
	}
}

// randomScene has every kind of layer, and values of every size.
func randomScene(rng *rand.Rand, width, height int) *Scene {
	s := &Scene{Width: width, Height: height, Title: strings.Repeat("long ", rng.IntN(90))}
	labels, values := grid.New[uint32](width, height), grid.New[float64](width, height)
	choices := []float64{0, 1, 2.5, -1, math.Inf(1), math.Inf(-1), math.NaN(), 1e-320, math.MaxFloat64, -math.MaxFloat64}
	choices = choices[rng.IntN(len(choices)):]
	choices = choices[:1+rng.IntN(len(choices))]
	for i := range labels.Cells {
		labels.Cells[i], values.Cells[i] = rng.Uint32()>>rng.IntN(40), choices[rng.IntN(len(choices))]
	}
	s.Base.Colour = func(x, y int) color.NRGBA { return color.NRGBA{uint8(x), uint8(y), 0, uint8(x % 7)} }
	switch rng.IntN(4) {
	case 0:
		s.AddRegions("region", labels)
	case 1:
		s.AddField("cost", Of(values))
	case 2:
		s.AddMargin("margin", Of(values))
	default:
		s.AddHazard("fire", Of(values))
	}
	for role := range Exit + 1 {
		s.AddCells(role, "cells", testmaps.Random(rng, width, height, 0.03))
	}
	s.AddRoute("route", []image.Point{{0, 0}, {width - 1, height / 2}, {width, height}, {0, height - 1}})
	return s
}

func TestAnySceneIsDrawnAlikeByAnyWorkers(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for _, size := range []image.Point{{0, 0}, {0, 4}, {4, 0}, {1, 1}, {1, 2}, {2, 1}, {3, 3}, {5000, 1}, {1, 1700}, {1700, 9}} {
		s := randomScene(rng, size.X, size.Y)
		for format := range renderers {
			s.Workers = 1
			alone := render(t, s, format)
			s.Workers = 3
			if shared := render(t, s, format); alone.Len() == 0 && s.Title != "" || !bytes.Equal(alone.Bytes(), shared.Bytes()) {
				t.Errorf("%v as %s: %d bytes with one worker, and %d others with three", size, format, alone.Len(), shared.Len())
			}
		}
	}
}

func TestViewsAgreeWithTheirCells(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for range 200 {
		width, height, step := 1+rng.IntN(140), 1+rng.IntN(20), 1+rng.IntN(9)
		s := &Scene{Width: width, Height: height}
		walls, doors := testmaps.Random(rng, width, height, 0.1), testmaps.Random(rng, width, height, 0.02)
		s.AddCells(Wall, "", walls)
		s.AddCells(Door, "", doors)
		s.AddMargin("", func(x, y int) float64 { return float64((x*31+y*17)%23 - 9) })
		v := newView(s, step, s.field, 0)
		for at := range v.bare {
			wall, door, least := false, false, math.Inf(1)
			for i := range step * step {
				x, y := at%v.columns*step+i%step, at/v.columns*step+i/step
				wall, door = wall || walls.At(x, y), door || doors.At(x, y)
				if x < width && y < height && !walls.At(x, y) {
					least = min(least, s.field.values(x, y))
				}
			}
			covered := !math.IsInf(least, 1)
			if wall != (v.flags[at]&hasWall != 0) || door != (v.set[at] != 0) || covered != (v.cover[at] > 0) || covered && v.value[at] != least {
				t.Fatalf("block %d of %d×%d by %d: want wall %t, door %t, margin %g", at, width, height, step, wall, door, least)
			}
		}
	}
}

func TestMemoryFollowsThePicture(t *testing.T) {
	allocated := func(side int) uint64 {
		s := &Scene{Width: side, Height: side}
		s.AddField("cost", func(x, y int) float64 { return float64(x) })
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		render(t, s, "plain")
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	if small, large := allocated(300), allocated(1500); large > 2*small {
		t.Errorf("25 times the cells took %d bytes against %d", large, small)
	}
}

func TestSharedStepsAreDrawnOnce(t *testing.T) {
	s := &Scene{Width: 9, Height: 9}
	s.AddRoute("", []image.Point{{0, 0}, {1, 0}, {2, 0}, {3, 1}, {4, 2}})
	s.AddRoute("", []image.Point{{2, 1}, {2, 0}, {1, 0}, {0, 0}})
	s.AddRoute("", []image.Point{{7, 7}})
	want := [][2]image.Point{{{0, 0}, {2, 0}}, {{0, 0}, {0, 0}}, {{2, 0}, {4, 2}}, {{2, 0}, {2, 1}}, {{2, 1}, {2, 1}}, {{7, 7}, {7, 7}}}
	var got [][2]image.Point
	for from, to := range newView(s, 1, nil, 0).strokes {
		got = append(got, [2]image.Point{from, to})
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// elements parses an SVG, and returns how many of each element it has, and its text.
func elements(t *testing.T, svg io.Reader) (counts map[string]int, text string) {
	t.Helper()
	counts = map[string]int{}
	for d := xml.NewDecoder(svg); ; {
		token, err := d.Token()
		if err == io.EOF {
			return counts, text
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			counts[token.Name.Local]++
		case xml.CharData:
			text += strings.TrimSpace(string(token))
		}
	}
}

func TestSVGKeepsTextAsText(t *testing.T) {
	s := textScene("<&\x00\uffff")
	s.Title, s.Caption = "</title><b>&amp;", "]]>\xff"
	s.AddPoints(Hole, "<i>", image.Pt(0, 0))
	counts, text := elements(t, render(t, s, "svg"))
	if counts["b"]+counts["i"]+counts["image"] != 0 || !strings.Contains(text, s.Title) || !strings.HasSuffix(text, "<i><&??") {
		t.Errorf("got the elements %v and the text %q", counts, text)
	}
}

func TestIntricateSVGEmbedsImages(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	s := &Scene{Width: 700, Height: 150}
	s.AddCells(Wall, "wall", testmaps.Random(rng, s.Width, s.Height, 0.5))
	for y := range 40 {
		zigzag := make([]image.Point, s.Width)
		for x := range zigzag {
			zigzag[x] = image.Pt(x, 3*y+x%2)
		}
		s.AddRoute("route", zigzag)
	}
	svg := render(t, s, "svg")
	size := svg.Len()
	if counts, _ := elements(t, svg); counts["image"] != 2 || size > 100_000 {
		t.Errorf("%d bytes, with the elements %v", size, counts)
	}
}

func TestGIFPlaysTheFireAndTheEscape(t *testing.T) {
	s := textScene("......")
	if still, err := gif.DecodeAll(render(t, s, "gif")); err != nil || len(still.Image) != 1 {
		t.Fatalf("a scene without time is not a still: %v", err)
	}
	arrival, person := row(0, 1, 2, 3, 4, -1), []int{3, 3, 4, 5, -1}
	s.AddHazard("fire", Of(arrival))
	addTimedRoute(s, []image.Point{{3, 0}, {4, 0}, {5, 0}}, []float64{0, 2, 3})
	played, err := gif.DecodeAll(render(t, s, "gif"))
	if err != nil || len(played.Image) != len(person) {
		t.Fatalf("got %v, or not %d frames", err, len(person))
	}
	f, _ := newFilm(s)
	screen := image.NewRGBA(played.Image[0].Rect)
	for time, frame := range played.Image {
		draw.Draw(screen, frame.Rect, frame, frame.Rect.Min, draw.Over)
		for x, reached := range arrival.Cells {
			corner := screen.RGBAAt(f.area.Min.X+x*f.block.X+4, f.area.Min.Y+4)
			if burns := corner.B < 100; burns != (reached >= 0 && reached <= time) {
				t.Errorf("at time %d, cell %d is %v", time, x, corner)
			}
			aboveCentre := screen.RGBAAt(f.area.Min.X+x*f.block.X+f.block.X/2, f.area.Min.Y+f.block.Y/2-12)
			if here := color.NRGBA(aboveCentre) == looks[Person].colour.nrgba(); here != (x == person[time]) {
				t.Errorf("at time %d, the person is in cell %d: %t", time, x, here)
			}
		}
	}
}

func TestFilmEndsWhenTheLastPersonIsCaught(t *testing.T) {
	s := textScene("....")
	s.AddHazard("fire", Of(row(0, 4, 8, 1000)))
	s.AddPoints(Trapped, "trapped", image.Pt(2, 0))
	if f, err := newFilm(s); err != nil || f.end != 9 {
		t.Errorf("got %v, or an end other than 9", err)
	}
}

func TestRampsRunOneWayInLightness(t *testing.T) {
	for _, r := range []ramp{distanceRamp, safeRamp, lateRamp, arrivalRamp, shadeRamp, flameRamp} {
		for i := 2; i < len(r); i++ {
			if (r[i].luma()-r[i-1].luma())*(r[1].luma()-r[0].luma()) <= 0 {
				t.Errorf("%06x turns back at %d", r, i)
			}
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space") }

func TestErrors(t *testing.T) {
	for name, spoil := range map[string]func(s *Scene){
		"negative size": func(s *Scene) { s.Width = -1 },
		"small mask":    func(s *Scene) { s.AddCells(Hole, "", grid.NewMask(1, 1)) },
		"small labels":  func(s *Scene) { s.AddRegions("", row[uint32](1)) },
		"nil labels":    func(s *Scene) { s.AddRegions("", nil) },
		"nil values":    func(s *Scene) { s.AddHazard("", nil) },
		"unknown role":  func(s *Scene) { s.AddPoints(Link+1, "") },
	} {
		for format, write := range renderers {
			s := textScene("..")
			if spoil(s); write(s, io.Discard) == nil {
				t.Errorf("%s as %s: no error", name, format)
			}
		}
	}
	for format, write := range renderers {
		if write(textScene(".."), fullDisk{}) == nil {
			t.Errorf("%s: a failure to write was not reported", format)
		}
	}
}

func BenchmarkPNG(b *testing.B) {
	const side = 8192
	s := &Scene{Width: side, Height: side}
	s.Base.Colour = func(x, y int) color.NRGBA { return color.NRGBA{A: 255} }
	s.AddCells(Wall, "wall", testmaps.MaskOf(side, side, func(x, y int) bool { return (x/50^y/70)%4 == 0 }))
	s.AddField("cost", func(x, y int) float64 { return float64(x + y) })
	b.ReportAllocs()
	for b.Loop() {
		if err := s.WritePNG(io.Discard); err != nil {
			b.Fatal(err)
		}
	}
}

func addTimedRoute(s *Scene, cells []image.Point, times []float64) {
	s.AddRoutes("route", 1, func(int) []image.Point { return cells }, func(int) []float64 { return times })
}

func TestAFilmNeedsATimeForEachCell(t *testing.T) {
	s := textScene("..")
	if addTimedRoute(s, make([]image.Point, 2), []float64{0}); s.WriteGIF(io.Discard) == nil {
		t.Error("no error")
	}
}
