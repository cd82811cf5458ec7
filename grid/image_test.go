package grid_test

import (
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/grid"
)

func TestPartsOfPicturesKeepTheirPixels(t *testing.T) {
	whole, part := image.Rect(-2, -1, 70, 5), image.Rect(1, 2, 68, 4)
	gray, rgba := image.NewGray(whole), image.NewRGBA(whole)
	gray.SetGray(67, 3, color.Gray{Y: 90})
	rgba.Set(67, 3, color.Gray{Y: 90})
	for _, picture := range []image.Image{gray.SubImage(part), rgba.SubImage(part)} {
		g := grid.FromImage(picture)
		m := grid.NonZero(g)
		if g.Bounds() != part.Sub(part.Min) || m.Bounds() != g.Bounds() || m.Count() != 1 ||
			grid.ToImage(g).GrayAt(66, 1).Y != 90 || m.Image().GrayAt(66, 1).Y != 255 || m.Image().GrayAt(65, 1).Y != 0 {
			t.Errorf("a %T gives %+v", picture, g)
		}
	}
	if grid.FromImage(gray).Set(0, 0, 7); gray.GrayAt(-2, -1).Y != 7 {
		t.Error("the grid of a grey picture is a copy")
	}
}

func TestWhereOnSubGrids(t *testing.T) {
	g := grid.New[image.Point](140, 4)
	for i := range g.Cells {
		g.Cells[i] = image.Pt(i%140, i/140)
	}
	picked := func(p image.Point) bool { return (p.X+p.Y)%3 == 0 }
	for _, r := range []image.Rectangle{g.Bounds(), image.Rect(5, 1, 135, 3), image.Rect(70, -9, 999, 9), image.Rect(200, 0, 210, 2), image.Rect(3, 3, 3, 4)} {
		var want []image.Point
		for _, p := range g.Cells {
			if p.In(r) && picked(p) {
				want = append(want, p.Sub(r.Intersect(g.Bounds()).Min))
			}
		}
		if m := grid.Where(g.SubGrid(r), picked); m == nil || !slices.Equal(slices.Collect(m.Cells()), want) {
			t.Errorf("wrong cells within %v", r)
		}
	}
}

func TestAMissingStrideIsNamed(t *testing.T) {
	g := &grid.Grid[uint8]{Cells: make([]uint8, 6), Width: 3, Height: 2}
	all := func(uint8) bool { return true }
	for i, err := range []error{g.Validate(), g.SubGrid(g.Bounds()).Validate(), grid.NonZero(g).Validate(), grid.Where(g, all).Validate()} {
		if err == nil || !strings.Contains(err.Error(), "no Stride") {
			t.Errorf("error %d is %v", i, err)
		}
	}
}

func TestConnString(t *testing.T) {
	if got := grid.Four.String() + " " + grid.Eight.String() + " " + grid.Conn(8).String(); got != "4-connected 8-connected Conn(8)" {
		t.Error(got)
	}
}
