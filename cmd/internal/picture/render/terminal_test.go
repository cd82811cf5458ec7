package render

import (
	"image"
	"image/color"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/rivo/uniseg"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/testmaps"
)

// textScene returns a scene whose base is a drawing, with # for wall.
func textScene(drawing string) *Scene {
	var rows [][]rune
	for row := range strings.SplitSeq(drawing, "/") {
		rows = append(rows, []rune(row))
	}
	s := &Scene{Width: len(rows[0]), Height: len(rows)}
	s.Base.Text = func(x, y int) string { return string(rows[y][x]) }
	s.AddCells(Wall, "wall", testmaps.MaskOf(s.Width, s.Height, func(x, y int) bool { return rows[y][x] == '#' }))
	return s
}

func row[T any](cells ...T) *grid.Grid[T] {
	return &grid.Grid[T]{Cells: cells, Width: len(cells), Height: 1, Stride: len(cells)}
}

func textOf(t *testing.T, s *Scene, terminal Terminal) string {
	t.Helper()
	var out strings.Builder
	if err := s.WriteText(&out, terminal); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestPlainText(t *testing.T) {
	inf := math.Inf(1)
	for _, c := range []struct {
		name, drawing string
		add           func(s *Scene)
		want          string
	}{
		{"regions", "..#.", func(s *Scene) { s.AddRegions("pen", row[uint32](1, 1, 0, 2)) }, "11#2\n1-2 pen 1 to 2\n"},
		{"text that looks like a region", "01", func(s *Scene) { s.AddRegions("pen", row[uint32](1, 0)) }, "1.\n1 pen 1\n"},
		{"steps", "...#.", func(s *Scene) { s.AddField("steps", Of(row(0, 1, 2, -1, -1))) }, "012#.\n0-2 steps\n"},
		{"costs", "....", func(s *Scene) { s.AddField("cost", Of(row(0, 19.5, 170, inf))) }, "008.\n0-8 (×20) cost\n"},
		{"margins", ".....", func(s *Scene) { s.AddMargin("margin", Of(row(-2, 0, 3, inf, math.NaN()))) },
			"xx3~.\nx too late   0-3 margin   ~ never in danger\n"},
		{"route", "..../.##.", func(s *Scene) {
			s.AddPoints(Source, "start", image.Pt(0, 1))
			s.AddRoute("route", []image.Point{{0, 1}, {0, 0}, {3, 0}, {3, 1}})
			s.AddPoints(Goal, "goal", image.Pt(3, 1), image.Pt(9, 9)).Symbol = "@"
			s.AddPoints(Exit, "none")
		}, "****\nS##@\n* route   S start   @ goal\n"},
		{"wide characters", "木.木/.木.", func(*Scene) {}, "木. 木\n. 木.\n"},
		{"control characters", "\x1b\u009b\u202e\u0301", func(s *Scene) { s.Title = "a\x1b[2J\nb" }, "a?[2J?b\n????\n"},
	} {
		s := textScene(c.drawing)
		c.add(s)
		if got := textOf(t, s, Terminal{}); got != c.want {
			t.Errorf("%s: got\n%swant\n%s", c.name, got, c.want)
		}
	}
}

func TestWordsShrinkToFit(t *testing.T) {
	s := &Scene{Width: 3, Height: 1}
	s.Base.Text = func(x, _ int) string { return []string{"W", "DOOR", "W"}[x] }
	for columns, want := range map[int]string{15: "W    DOOR W\n", 14: "WDW\n"} {
		if got := textOf(t, s, Terminal{Columns: columns}); got != want {
			t.Errorf("in %d columns: got %q, want %q", columns, got, want)
		}
	}
}

func TestTextKeepsWithinTheTerminal(t *testing.T) {
	codes := regexp.MustCompile("\x1b\\[[0-9;]*m")
	for _, width := range []int{1, 30, 31, 60, 61, 1000} {
		for _, colours := range []Colours{NoColour, Colours256, TrueColour} {
			s := &Scene{Width: width, Height: 7}
			s.Base.Colour = func(x, y int) color.NRGBA { return Distinct(x + y) }
			s.AddField("cost", func(x, y int) float64 { return float64(x - y) })
			s.AddRoute("route", []image.Point{{0, 3}, {width - 1, 3}})
			text := textOf(t, s, Terminal{Columns: 60, Colours: colours})
			if strings.Contains(text, "\x1b") != (colours != NoColour) {
				t.Errorf("width %d, colours %d: wrong use of escape codes in %q", width, colours, text)
			}
			for line := range strings.Lines(text) {
				if used := codes.FindAllString(line, -1); used != nil && used[len(used)-1] != "\x1b[0m" {
					t.Errorf("colour leaks from %q", line)
				}
				if got := uniseg.StringWidth(codes.ReplaceAllString(line, "")); got > 60 {
					t.Errorf("width %d, colours %d: a line of %d columns", width, colours, got)
				}
			}
		}
	}
}

func TestReducedTextKeepsThinThings(t *testing.T) {
	s := &Scene{Width: 1000, Height: 400}
	s.AddCells(Wall, "wall", testmaps.MaskOf(1000, 400, func(x, y int) bool { return x == 333 || y == 399 }))
	s.AddPoints(Door, "door", image.Pt(333, 17))
	s.AddRoute("route", []image.Point{{950, 0}, {950, 250}})
	want := "   D     *\n▄▄▄█▄▄▄▄▄*\n"
	if got := textOf(t, s, Terminal{Columns: 10}); !strings.HasPrefix(got, want) {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestNearestOf256(t *testing.T) {
	for c, want := range map[rgb]uint32{0x000000: 16, 0xffffff: 231, 0xff0000: 196, 0x5f87af: 67, 0x808080: 244} {
		if got := nearestOf256(c); got != want {
			t.Errorf("%06x: got %d, want %d", c, got, want)
		}
	}
}
