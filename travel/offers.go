package travel

import (
	"image"
	"math"
	"math/bits"

	"github.com/gridflood/gridflood/internal/budget"
)

// offer is a distance for a cell that comes from outside its blocks: from a source,
// by a step over a seam, or by a link.
type offer struct {
	distance float64
	cell     int
}

// home returns a block that holds a cell.
func (d *blockDijkstra) home(cell int) int {
	x, y := d.orient(d.query.position(cell))
	return d.index(min(x/windowPitch, d.across-1), min(y/windowPitch, d.down-1))
}

// lower gives a cell the distance on offer if that is less, and queues its blocks. It
// returns false if the offer must wait, since a worker may be holding the cell.
func (d *blockDijkstra) lower(o offer) bool {
	q, f := d.query, &d.field
	if d.busy > 0 && d.blocks[d.home(o.cell)].busyNear > 0 {
		return false
	}
	if o.distance >= f.distance.Cells[o.cell] || o.distance > q.limit {
		return true
	}
	f.distance.Cells[o.cell], f.arrivals[o.cell] = o.distance, 0
	x, y := q.position(o.cell)
	if q.stops != nil && q.stops.At(x, y) {
		d.bound = min(d.bound, o.distance)
	}
	x, y = d.orient(x, y)
	for row := (y - 1) / windowPitch; row <= y/windowPitch; row++ {
		for column := (x - 1) / windowPitch; column <= x/windowPitch; column++ {
			d.wake(column, row, decrease{least: o.distance, rows: 1 << (y - row*windowPitch)})
		}
	}
	return true
}

// offerOverSeams makes the offers of a block, which must be busy.
func (d *blockDijkstra) offerOverSeams(block int) {
	d.eachOverSeams(d.area(block), func(_, _ int, o offer) {
		if budget.Grow(&d.query.memory, &d.offers, 1) {
			d.offers = append(d.offers, o)
		}
	})
}

// markSeams records the tight steps over the seams, once all distances are final.
func (d *blockDijkstra) markSeams() {
	f := &d.field
	d.eachOverSeams(f.distance.Bounds(), func(from, direction int, o offer) {
		if d.isTight(from, o) {
			f.arrivals[o.cell] |= 1 << direction
		}
	})
}

// isTight reports whether the step that makes an offer is tight, and notes in its
// block if it is also free.
func (d *blockDijkstra) isTight(from int, o offer) bool {
	distances := d.field.distance.Cells
	tight := math.Abs(o.distance-distances[o.cell]) <= d.query.slack()
	if tight && distances[from] >= distances[o.cell] {
		d.blocks[d.home(o.cell)].free = true
	}
	return tight
}

// eachOverSeams visits the steps over a seam from the cells of an area that are reached.
func (d *blockDijkstra) eachOverSeams(area image.Rectangle, visit func(from, direction int, o offer)) {
	q := d.query
	q.surface.EachOnSeam(area, func(p image.Point) {
		distance, from := d.field.distance.At(p.X, p.Y), p.Add(q.origin)
		if math.IsInf(distance, 1) {
			return
		}
		for steps := q.surface.Crossings(p) & q.moves.From(from, q.open.At); steps != 0; steps &= steps - 1 {
			direction := bits.TrailingZeros8(steps)
			if next, ok := q.surface.Next(p, direction); ok {
				to := next.Add(q.origin)
				visit(q.cell(from), direction, offer{distance + q.searchStep(from, to, direction), q.cell(to)})
			}
		}
	})
}

// searchStep returns what the search pays for a step.
func (q *fieldQuery) searchStep(from, to image.Point, d int) float64 {
	if q.backward {
		return q.step(to, from, d^1)
	}
	return q.step(from, to, d)
}
