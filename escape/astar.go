package escape

import (
	"encoding/binary"

	"github.com/gridflood/gridflood/internal/bestfirst"
	"github.com/gridflood/gridflood/internal/budget"
)

// An aStar searches for one person's route: by A* if it has an exit field, and by
// Dijkstra's algorithm if not, in O(n log n) for the n cells that it reaches.
// Coming earlier to a cell is never worse, so each keeps one way: the quickest, and
// of those the one of greatest margin so far, whose negative is its node's Second.
type aStar struct {
	tree   bestfirst.Search
	memory *budget.Account
	err    error // for lack of memory
}

// ending is a whole route: the way to a node, and on from there.
type ending struct {
	way
	node    int32
	byField bool // or it steps out at the node
}

// keep gives a way to a cell a node, unless the cell has as good a way. The tree's
// Improve would take a rounding error for a quicker way.
func (s *aStar) keep(g *terrain, n bestfirst.Node) (node int32, kept bool) {
	if old := s.tree.Find(n.Cell); old != bestfirst.None {
		if o := &s.tree.Nodes[old]; !g.better(way{n.Cost, -n.Second}, way{o.Cost, -o.Second}) {
			return 0, false
		}
	}
	node = s.tree.Add(n)
	return node, node != bestfirst.None
}

// search returns a route that is not Found if it had to look at more than most
// cells, if the context ended, or if it set s.err. The exit field may be nil.
func (s *aStar) search(c *crowd, p person, g *exitField, most int) Route {
	deadlines := c.arrival
	if g != nil {
		if w := g.ways[p.cell]; w.time < never && c.inTime(w.margin, p.wait, 0, w.time) {
			return s.follow(c, p, nil, g)
		}
		deadlines = c.margins // Past its margin a cell leads nowhere.
	}
	ahead := func(cell int32) float64 {
		if g == nil {
			return 0
		}
		return g.ways[cell].time
	}
	reach := func(cell, parent int32, time, margin float64, d int) {
		if left := ahead(cell); left < never && c.inTime(deadlines[cell], p.wait, time, time) {
			margin = min(margin, c.arrival[cell]-time)
			if node, kept := s.keep(&c.terrain, bestfirst.Node{Cost: time, Second: -margin, Cell: cell, Parent: parent, Direction: uint8(min(d, byLink))}); kept {
				s.tree.Queue(node, time+left, -margin)
			}
		}
	}
	if s.err = s.tree.Reset(c.cells(), s.memory); s.err != nil {
		return Route{}
	}
	reach(p.cell, bestfirst.None, 0, never, 0)
	best := ending{way: way{never, never}, node: bestfirst.None}
	offer := func(e ending) {
		if c.better(e.way, best.way) {
			best = e
		}
	}
	for taken := 0; s.memory.Err() == nil; {
		node := s.tree.Take()
		if node == bestfirst.None {
			break
		}
		n := &s.tree.Nodes[node]
		cell, time, margin := n.Cell, n.Cost, -n.Second
		estimate := time + ahead(cell)
		// Nobody who waits for the whole of the best margin can do better than it.
		if slack := c.slack(estimate); estimate-slack > best.time || estimate+slack >= best.time && p.wait > 0 {
			break
		}
		if s.tree.Find(cell) != node || !c.better(way{estimate, margin}, best.way) {
			continue
		}
		if taken++; taken > most || taken%1024 == 0 && c.ctx.Err() != nil {
			return Route{}
		}
		if g != nil && c.inTime(g.ways[cell].margin, p.wait, time, estimate) {
			offer(ending{way{estimate, min(margin, g.ways[cell].margin-time)}, node, true})
			continue
		}
		offer(ending{way{time + c.stepOut(c.point(cell)), margin}, node, false})
		for d := range c.steps(cell) {
			to := c.next(cell, d)
			reach(to, node, time+c.step(c.length(&c.rounded, cell, d), cell, to, d), margin, d)
		}
	}
	c.searched.Add(int64(len(s.tree.Nodes)))
	if s.err = s.memory.Err(); s.err != nil || best.node == bestfirst.None {
		return Route{}
	}
	if !best.byField {
		g = nil
	}
	return s.follow(c, p, &s.tree.Nodes[best.node], g)
}

// follow returns the route that leads to a node, and goes on by an exit field.
// Either may be nil.
func (s *aStar) follow(c *crowd, p person, n *bestfirst.Node, g *exitField) (route Route) {
	backward := func(yield func(d int) bool) {
		for m := n; m != nil && m.Parent != bestfirst.None; m = &s.tree.Nodes[m.Parent] {
			d := int(m.Direction)
			if d == byLink {
				d, _ = c.links.Between(int(s.tree.Nodes[m.Parent].Cell), int(m.Cell))
			}
			if !yield(d) {
				return
			}
		}
	}
	size := 0
	for d := range backward {
		size += stepBytes(d)
	}
	if s.err = c.memory.Take("the routes", int64(size)); s.err != nil {
		return Route{}
	}
	route.own = make([]uint8, size)
	for d := range backward {
		size -= stepBytes(d)
		binary.PutUvarint(route.own[size:], uint64(d))
	}
	if g != nil {
		route.shared = g.wayTree
	}
	return c.measure(p.cell, route)
}
