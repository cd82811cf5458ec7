package main

import (
	"image"
	"math"

	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/travel"
)

// links reads the argument "links": rows of two positions and a cost. Their ends must be
// open, unless the map may change.
func (c *call) links(g *ground) []travel.Link {
	if !c.has("links") {
		return nil
	}
	rows := c.floats(c.array("links"))
	links := allocate[travel.Link](c, "the links", rows.Height)
	for i := range links {
		row := rows.Row(i)
		l := travel.Link{From: linkEnd(row[:c.axes]), To: linkEnd(row[c.axes : 2*c.axes]), Cost: row[2*c.axes]}
		if links[i] = l; !c.flag("may_change") {
			check(moves.CheckPlaces("link's end", []image.Point{l.From, l.To}, g.shape.width, g.shape.height, g.open(c)().At))
		}
	}
	return links
}

func linkEnd(coordinates []float64) (p image.Point) {
	for _, n := range coordinates {
		p = image.Pt(coordinate("links", n), p.X)
	}
	return p
}

func coordinate(name string, n float64) int {
	if n != math.Floor(n) || math.Abs(n) > math.MaxInt32 {
		refuse("ValueError", "%s holds %v, which is no coordinate of a cell", name, n)
	}
	return int(n)
}
