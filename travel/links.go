package travel

import (
	"image"
	"math"

	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/moves"
)

// Link is a step, in either direction, between any two cells: stairs, a lift, a portal.
// It is out of use while one of them is closed.
type Link struct {
	From, To image.Point
	// Cost is that of the whole step, whatever the ground costs. It may be 0.
	Cost float64
}

// A field with links covers the whole map, so its cells have the map's numbers.

// offerByLinks makes the offers of a block, which must be busy.
func (d *blockDijkstra) offerByLinks(block int) {
	q, area := d.query, d.area(block)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for _, step := range q.links.Within(y*q.width+area.Min.X, y*q.width+area.Max.X-1) {
			if o, ok := d.offerBy(int(step)); ok && budget.Grow(&q.memory, &d.offers, 1) {
				d.offers = append(d.offers, o)
			}
		}
	}
}

// offerBy returns the offer of a step, if that leads from a reached cell to an open one.
func (d *blockDijkstra) offerBy(step int) (offer, bool) {
	q := d.query
	distance, to := d.field.distance.Cells[q.links.End(step^1)], q.links.End(step)
	return offer{distance + q.links.Cost(step), to}, !math.IsInf(distance, 1) && q.open.At(q.position(to))
}

// markLinks records the tight steps by links, once all distances are final.
func (d *blockDijkstra) markLinks() {
	f := &d.field
	for _, step := range f.links.All() {
		if o, ok := d.offerBy(int(step)); ok && d.isTight(f.links.End(int(step^1)), o) {
			f.tightLinks.add(int(step))
		}
	}
}

// claimByLinks claims the cells that a tight link leads to from r.
func (l *sourceLabeller) claimByLinks(f *layout, r claimedRun) {
	row := int(r.y) * l.width
	for _, step := range f.links.Within(row+int(r.first), row+int(r.last)) {
		if to := f.links.End(int(step)); l.nearest[to] == 0 && f.tightLinks.has(int(step)) {
			l.claim(to%l.width, to/l.width)
		}
	}
}

// dropLinksInto makes no link into a cell tight.
func (f *layout) dropLinksInto(cell int) {
	for _, step := range f.links.From(cell) {
		f.tightLinks.remove(int(step ^ 1))
	}
}

// between returns the cost from one cell of a route to the next. A link may join
// neighbours, and then the route has taken the cheaper way.
func (t *terrain) between(from, to image.Point) float64 {
	if t.anyAngle {
		return t.legOrLink(from, to)
	}
	d := moves.Direction(from, to)
	link, linked := t.links.Between(from.Y*t.moves.Width+from.X, to.Y*t.moves.Width+to.X)
	if !linked {
		return t.step(from, to, d)
	}
	if next, _ := t.moves.Next(from, d); next == to && t.moves.From(from, t.open.At)>>d&1 != 0 {
		return min(t.links.Cost(link), t.step(from, to, d))
	}
	return t.links.Cost(link)
}
