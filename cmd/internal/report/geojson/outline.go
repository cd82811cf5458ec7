package geojson

import (
	"image"
	"io"
	"slices"

	"github.com/gridflood/gridflood/grid"
)

// WriteRegions writes a feature for each label but 0, in rising order. Its
// properties are what properties returns for the label: nil, or a value that
// encoding/json writes as an object. The function may be nil too.
//
// Outlines follow the sides of the cells, and are valid simple features. Since a
// polygon's inside must be connected, a region whose pieces meet only at corners,
// or only across a wrapped edge, is a MultiPolygon. After the transform, outer
// rings run anticlockwise and holes clockwise.
//
// Each cell and each side is visited a fixed number of times. Memory is two bits
// a cell and 20 bytes a run, plus the parts and the longest ring.
func WriteRegions(w io.Writer, place Place, labels *grid.Grid[uint32], properties func(label uint32) any) error {
	if err := labels.Validate(); err != nil {
		return err
	}
	parts, runs, err := findParts(labels)
	if err != nil {
		return err
	}
	c, err := newCollection(w, place)
	if err != nil {
		return err
	}
	o := outliner{
		collection: c, runs: runs,
		inside: grid.NewMask(labels.Width, labels.Height),
		traced: grid.NewMask(labels.Width, labels.Height),
	}
	for len(parts) > 0 {
		label, n := parts[0].label, 1
		for n < len(parts) && parts[n].label == label {
			n++
		}
		var about any
		if properties != nil {
			about = properties(label)
		}
		if err := c.beginFeature(about); err != nil {
			return err
		}
		o.geometry(parts[:n])
		parts = parts[n:]
	}
	return c.finish()
}

type outliner struct {
	*collection
	runs   []run
	inside *grid.Mask // the part in hand, and nothing else
	traced *grid.Mask // the cells whose left side is on a ring already
	ring   []image.Point
}

func (o *outliner) geometry(parts []part) {
	if len(parts) == 1 {
		o.WriteString(`{"type":"Polygon","coordinates":`)
		o.polygon(parts[0])
		o.WriteString("}}")
		return
	}
	o.WriteString(`{"type":"MultiPolygon","coordinates":[`)
	for i, p := range parts {
		if i > 0 {
			o.WriteByte(',')
		}
		o.polygon(p)
	}
	o.WriteString("]}}")
}

// polygon finds the rings at the left ends of the part's runs: every ring passes
// one, and the outer ring passes the first.
func (o *outliner) polygon(p part) {
	o.setInside(p, true)
	o.WriteByte('[')
	for i := p.first; i != none; i = o.runs[i].link {
		start := image.Pt(int(o.runs[i].from), int(o.runs[i].y))
		if o.traced.At(start.X, start.Y) {
			continue
		}
		if i != p.first {
			o.WriteByte(',')
		}
		o.trace(start)
		if o.mirrored {
			slices.Reverse(o.ring)
		}
		o.positions(o.ring, corner)
	}
	o.WriteByte(']')
	o.setInside(p, false)
}

func (o *outliner) setInside(p part, on bool) {
	for i := p.first; i != none; i = o.runs[i].link {
		for r, x := o.runs[i], o.runs[i].from; x < r.to; x++ {
			o.inside.Set(int(x), int(r.y), on)
		}
	}
}

// trace walks up the left side of the cell start and on round the ring, with the
// part on its right as seen on a screen, and keeps the corners.
//
// Where two of the part's cells meet at a corner, it turns left and crosses over.
// Those cells are joined some other way too, so the two outside cells at that
// corner lie on different rings, and no ring touches itself.
func (o *outliner) trace(start image.Point) {
	up := image.Pt(0, -1)
	cell, heading := start, up
	o.ring = o.ring[:0]
	for {
		if heading == up {
			o.traced.Set(cell.X, cell.Y, true)
		}
		left := image.Pt(heading.Y, -heading.X)
		ahead := cell.Add(heading)
		diagonal := ahead.Add(left)
		// The corner that the cell shares with the diagonal one.
		end := image.Pt(max(cell.X, diagonal.X), max(cell.Y, diagonal.Y))
		switch {
		case o.inside.At(diagonal.X, diagonal.Y):
			o.ring = append(o.ring, end)
			cell, heading = diagonal, left
		case o.inside.At(ahead.X, ahead.Y):
			cell = ahead
		default:
			o.ring = append(o.ring, end)
			heading = left.Mul(-1)
		}
		if cell == start && heading == up {
			o.ring = append(o.ring, o.ring[0])
			return
		}
	}
}
