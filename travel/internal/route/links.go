package route

import (
	"image"
	"math"

	"github.com/gridflood/gridflood/internal/budget"
)

// A link's end stops every scan and sweep, and a route that arrives by a link may go on
// in any direction, as from a start.

// byLink is the direction of a node that a link led to.
const byLink = start + 1

func (m *Map) isLinked(x, y int) bool { return len(m.links.From(int(m.cell(x, y)))) > 0 }

// placeLinks makes the ends of links stops.
func (m *Map) placeLinks(memory *budget.Account) {
	ends := budget.Resize[image.Point](memory, nil, len(m.links.All()))
	for i := range ends {
		x, y := m.point(int32(m.links.End(int(m.links.All()[i] ^ 1))))
		if ends[i] = image.Pt(x, y); m.hasStops() {
			m.rows.pin(m.rows.place(y, x), memory)
			m.columns.pin(m.columns.place(x, y), memory)
		}
	}
	m.linkEnds.cover(ends)
}

// linkLength returns the length over the cheapest ground that costs as much as a link.
// Where ground is free, lengths only decide ties, and a link has none.
func (m *Map) linkLength(step int) float64 {
	if m.prices.Least == 0 {
		return 0
	}
	return min(m.links.Cost(step)/m.prices.Least, math.MaxFloat64/(1<<32))
}

// leastByLinks returns a length that no route is below from where it takes its last link.
// With the way to the nearest link it is a consistent estimate of routes that take any.
func (s *Search) leastByLinks() float64 {
	least := math.Inf(1)
	for _, step := range s.links.All() {
		x, y := s.point(int32(s.links.End(int(step))))
		least = min(least, s.linkLength(int(step))+s.goals.distance(&s.norm, x, y))
	}
	return least
}

// linkFrom takes the links of a node.
func (s *Search) linkFrom(node int32) {
	n := s.tree.Nodes[node]
	for _, step := range s.links.From(int(n.Cell)) {
		cost := s.links.Cost(int(step))
		if s.prices.Around == nil {
			cost = s.linkLength(int(step))
		}
		if x, y := s.point(int32(s.links.End(int(step)))); s.rows.isOpen(s.rows.place(y, x)) {
			s.reach(x, y, node, n.Cost+cost, n.Second, byLink)
		}
	}
}

// linksTaken returns the number and the cost of the links in the route found.
func (s *Search) linksTaken() (count int, cost float64) {
	for n := &s.tree.Nodes[s.end]; s.links.Len() > 0 && n.Direction != start; n = &s.tree.Nodes[n.Parent] {
		if n.Direction == byLink {
			step, _ := s.links.Between(int(s.tree.Nodes[n.Parent].Cell), int(n.Cell))
			count, cost = count+1, cost+s.links.Cost(step)
		}
	}
	return count, cost
}
