package render

import (
	"image"
	"math"
	"testing"
)

func TestNoCharacterMeansTwoThings(t *testing.T) {
	at := func(x int) image.Point { return image.Pt(x, 0) }
	for _, c := range []struct {
		drawing string
		add     func(s *Scene)
		want    string
	}{
		{"..*o", func(s *Scene) { s.AddRoute("route", []image.Point{at(0), at(1)}) }, "@@*o\n@ route\n"},
		{"S.S", func(s *Scene) { s.AddPoints(Source, "start", at(0)) }, "S.S\nS start\n"},
		{"..S", func(s *Scene) { s.AddPoints(Source, "start", at(0)) }, "o.S\no start\n"},
		{"D.D", func(s *Scene) { s.AddPoints(Door, "to open", at(0)) }, "o.D\no to open\n"},
		{"+.+", func(s *Scene) { s.AddPoints(Hole, "filled", at(0), at(2)) }, "+.+\n+ filled\n"},
		{"..x~", func(s *Scene) { s.AddMargin("margin", Of(row(0, math.Inf(1), math.NaN(), math.NaN()))) }, "o@x~\no too late 0   @ never in danger\n"},
	} {
		s := textScene(c.drawing)
		c.add(s)
		if got := textOf(t, s, Terminal{}); got != c.want {
			t.Errorf("%s: got\n%swant\n%s", c.drawing, got, c.want)
		}
	}
}
