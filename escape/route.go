package escape

import (
	"encoding/binary"
	"image"
	"math/bits"

	"github.com/gridflood/gridflood/internal/budget"
)

// Route is one person's way out.
type Route struct {
	// Found says whether there is a safe route.
	Found bool
	// Time is when the person is out, or +Inf if there is no safe route.
	Time float64
	// Margin is that of the route, and +Inf if the hazard never reaches it. If
	// there is no safe route it is the best of any route, so at most 0, and
	// -Inf if there is none at all.
	Margin float64

	terrain *terrain
	start   image.Point
	// A route takes the steps in own, which are varints, and then those of a tree that it shares
	// with others. joins is its first link there, if the tree has links.
	own    []uint8
	shared *wayTree
	joins  link
	length int32 // in steps
}

// A wayTree holds ways out that run together. It is an exit field's directions,
// whose nodes are cells, or else the links of a Pareto search.
type wayTree struct {
	next  []uint8
	taken map[int32]int32 // the step of each cell whose next is byLink
	links linkList
}

// stepBytes returns the size of a step as a varint.
func stepBytes(d int) int { return (bits.Len(uint(d)|1) + 6) / 7 }

// steps yields each step, after the cell from which it is taken.
func (r *Route) steps(yield func(from int32, d int) bool) {
	g, tree := r.terrain, r.shared
	cell := g.cell(r.start)
	for own, l := r.own, r.joins; ; {
		d := out
		switch {
		case len(own) > 0:
			step, size := binary.Uvarint(own)
			d, own = int(step), own[size:]
		case tree == nil:
		case tree.next != nil:
			if d = int(tree.next[cell]); d == byLink {
				d = int(tree.taken[cell])
			}
		case l != 0:
			d, l = int(l&7), *tree.links.at(l >> 3)
		}
		if d == out || !yield(cell, d) {
			return
		}
		cell = g.next(cell, d)
	}
}

// Path returns the cells from the person's to the exit, both included, or nil
// if there is no safe route. Each call makes a new list: a crowd's routes share
// their storage, and take far more memory as lists.
func (r Route) Path() []image.Point {
	if !r.Found || r.terrain == nil {
		return nil
	}
	path := append(make([]image.Point, 0, r.length+1), r.start)
	for from, d := range r.steps {
		next, _ := r.terrain.moves.Next(path[len(path)-1], d)
		if d >= byLink {
			next = r.terrain.point(r.terrain.next(from, d))
		}
		path = append(path, next)
	}
	return path
}

// Times returns the time at which the person reaches each cell of [Route.Path].
func (r Route) Times() []float64 {
	if !r.Found || r.terrain == nil {
		return nil
	}
	g, times := r.terrain, make([]float64, 1, r.length+1)
	for from, d := range r.steps {
		times = append(times, times[len(times)-1]+g.step(g.length(&g.moves.Set, from, d), from, g.next(from, d), d))
	}
	return times
}

// measure gives a route from a cell its true time and margin.
func (r *Race) measure(start int32, route Route) Route {
	route.terrain, route.start = &r.terrain, r.point(start)
	cell, time, margin := start, 0.0, r.arrival[start]
	for from, d := range route.steps {
		cell = r.next(from, d)
		time += r.step(r.length(&r.moves.Set, from, d), from, cell, d)
		if spare := r.spare(r.arrival[cell], time, time); spare < margin {
			margin = spare
		}
		route.length++
	}
	route.Found, route.Time, route.Margin = margin > 0, time+r.stepOut(r.point(cell)), margin
	return route
}

// unshare gives the routes that use a tree copies of their steps, if those take
// less than the tree's memory, which it then releases.
func (c *crowd) unshare(people []person, tree *wayTree, memory *budget.Account) {
	var steps int64
	for _, p := range people {
		if r := &c.routes[p.index]; r.shared == tree {
			steps += int64(r.length) * int64(stepBytes(byLink+2*c.links.Len()))
		}
	}
	if steps > memory.Held() || c.memory.Take("the routes", steps) != nil {
		return
	}
	all := make([]uint8, 0, steps)
	for _, p := range people {
		if r := &c.routes[p.index]; r.shared == tree {
			for _, d := range r.steps {
				all = binary.AppendUvarint(all, uint64(d))
			}
			c.memory.Return(int64(len(r.own)))
			r.own, r.shared, all = all, nil, all[len(all):]
		}
	}
	release(memory)
}
