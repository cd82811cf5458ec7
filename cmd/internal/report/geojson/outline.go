package geojson

import (
	"image"
	"io"
	"math"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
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
// Each cell and each side is visited a fixed number of times. It takes two bits
// a cell and 32 bytes a run from memory, and gives them back.
func WriteRegions(w io.Writer, place Place, labels *grid.Grid[uint32], memory *budget.Budget, properties func(label uint32) any) error {
	if err := labels.Validate(); err != nil {
		return err
	}
	count := countRuns(labels)
	if max(count, labels.Width, labels.Height) > math.MaxInt32 {
		return errTooIntricate
	}
	bytes := 32*int64(count) + 16*int64((labels.Width+63)/64)*int64(labels.Height)
	if err := memory.Take("the outlines", bytes); err != nil {
		return err
	}
	defer memory.Return(bytes)
	parts, runs := findParts(labels, count)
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

// trace writes the corners of the ring that has the left side of the cell start.
// It walks with the part on its right as seen on a screen, or on its left if the
// transform mirrors.
//
// Where two of the part's cells meet at a corner, it turns outward and crosses
// over. Those cells are joined some other way too, so the two outside cells at
// that corner lie on different rings, and no ring touches itself.
func (o *outliner) trace(start image.Point) {
	hand := 1
	if o.mirrored {
		hand = -1
	}
	alongLeftSide := image.Pt(0, -hand)
	cell, heading := start, alongLeftSide
	// Since start is the first such cell, its top left corner is one of the ring's.
	o.WriteByte('[')
	o.position(start, corner)
	o.WriteByte(',')
	for {
		if heading == alongLeftSide {
			o.traced.Set(cell.X, cell.Y, true)
		}
		outward := image.Pt(heading.Y, -heading.X).Mul(hand)
		ahead := cell.Add(heading)
		diagonal := ahead.Add(outward)
		// The corner that the cell shares with the diagonal one.
		end, before := image.Pt(max(cell.X, diagonal.X), max(cell.Y, diagonal.Y)), heading
		switch {
		case o.inside.At(diagonal.X, diagonal.Y):
			cell, heading = diagonal, outward
		case o.inside.At(ahead.X, ahead.Y):
			cell = ahead
		default:
			heading = outward.Mul(-1)
		}
		if heading != before && end != start {
			o.position(end, corner)
			o.WriteByte(',')
		}
		if cell == start && heading == alongLeftSide {
			o.position(start, corner)
			o.WriteByte(']')
			return
		}
	}
}
