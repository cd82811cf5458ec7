package travel

import (
	"image"
	"math"
	"slices"

	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/internal/queue"
)

// thetaStar finds routes at any angle, by Lazy Theta* (Nash, Koenig and Tovey, 2010):
// A* in which a cell may be reached straight from the parent of its neighbour.
type thetaStar struct {
	q     *fieldQuery
	heap  queue.Heap
	goals image.Rectangle // of their centres, so Max is included
	// Nodes are made a page at a time, so that memory follows the ground searched.
	table   []int32 // for each page of the map, 1 + its place in pages, or 0
	pages   []*[pageSide * pageSide]thetaNode
	used    int
	refused thetaNode // stands in for those that there is no room for
	turns   []image.Point
}

type thetaNode struct {
	// cost is exact once the node is done, and hopes for a clear leg while it is queued.
	cost                 float64
	parent               int32
	queued, done, isGoal bool
}

const (
	pageSide  = 32
	pageBytes = pageSide * pageSide * 16
	// longestLeg bounds the work for a cell. Pulling the route tight joins legs afterwards.
	longestLeg = 48
	// lookAround is how far a cell near a wall looks for a parent.
	lookAround = 3
)

// straighten takes the cheapest route on the grid, and puts in its place the turns of one
// at any angle, which is no dearer.
func (s *thetaStar) straighten(q *fieldQuery, path *[]image.Point, cost float64, from, to []image.Point) (float64, error) {
	if len(*path) < 2 {
		return cost, nil
	}
	s.q = q
	if err := s.search(from, to); err != nil {
		return 0, err
	}
	turns, found, err := q.pullTight(s.turns)
	if err != nil {
		return 0, err
	}
	if found >= cost*(1-rounding) {
		*path, found, err = q.pullTight(*path)
		return min(found, cost), err
	}
	if *path = (*path)[:0]; budget.Grow(&q.memory, path, len(turns)) {
		*path = append(*path, turns...)
	}
	return found, q.memory.Err()
}

func (s *thetaStar) node(p image.Point) *thetaNode {
	entry := &s.table[int(uint(p.Y)/pageSide)*(s.q.moves.Width/pageSide+1)+int(uint(p.X)/pageSide)]
	if *entry == 0 {
		if s.used < len(s.pages) {
			clear(s.pages[s.used][:])
		} else if s.q.memory.Take(pageBytes) && budget.Grow(&s.q.memory, &s.pages, 1) {
			s.pages = append(s.pages, new([pageSide * pageSide]thetaNode))
		} else {
			return &s.refused
		}
		s.used++
		*entry = int32(s.used)
	}
	return &s.pages[*entry-1][uint(p.Y)%pageSide*pageSide+uint(p.X)%pageSide]
}

func (s *thetaStar) number(p image.Point) int32 { return int32(p.Y*s.q.moves.Width + p.X) }

func (s *thetaStar) cell(number int32) image.Point {
	width := int32(s.q.moves.Width)
	return image.Pt(int(number%width), int(number/width))
}

// search leaves the turns of a route in s.turns. There must be one.
func (s *thetaStar) search(from, to []image.Point) error {
	q := s.q
	s.table, s.used = budget.Zeroed(&q.memory, s.table, (q.moves.Width/pageSide+1)*(q.moves.Height/pageSide+1)), 0
	if err := q.memory.Err(); err != nil {
		return err
	}
	s.heap.Memory = &q.memory
	s.heap.Reset()
	s.goals, _ = firstBox(to, from)
	s.goals.Max = s.goals.Max.Sub(image.Pt(1, 1))
	for _, p := range to {
		s.node(p).isGoal = true
	}
	for _, p := range from {
		s.offer(p, 0, p)
	}
	for {
		if err := q.check(longestLeg); err != nil {
			return err
		}
		_, number := s.heap.Pop()
		p := s.cell(number)
		n := s.node(p)
		if n.done {
			continue
		}
		steps := q.moves.From(p, q.open.At)
		if s.settle(p, n, steps); n.isGoal {
			return s.trace(p)
		}
		s.expand(p, n, steps)
	}
}

func (s *thetaStar) offer(p image.Point, cost float64, parent image.Point) {
	n := s.node(p)
	if n.done || n.queued && cost >= n.cost {
		return
	}
	n.cost, n.parent, n.queued = cost, s.number(parent), true
	if s.q.links.Len() == 0 { // A link may be a short cut from anywhere.
		box := s.goals
		cost += float64(s.q.least * s.q.span(p, image.Pt(min(max(p.X, box.Min.X), box.Max.X), min(max(p.Y, box.Min.Y), box.Max.Y))))
	}
	s.heap.PushTied(math.Abs(cost), -n.cost, s.number(p))
}

// settle gives a node the best way to it: from a neighbour that is done, from the parent
// of one, or by a link.
func (s *thetaStar) settle(p image.Point, n *thetaNode, steps uint8) {
	if n.done = true; n.parent == s.number(p) { // a start
		return
	}
	q, hoped := s.q, s.cell(n.parent)
	tried := append(make([]image.Point, 0, 64), hoped)
	n.cost = s.node(hoped).cost + q.legOrLink(hoped, p)
	isBlocked := math.IsInf(n.cost, 1)
	try := func(parent image.Point) {
		before := s.node(parent).cost
		if before+float64(q.least*q.span(parent, p)) >= n.cost || !isShortLeg(parent, p) || slices.Contains(tried, parent) {
			return
		}
		tried = append(tried, parent)
		if cost := before + q.leg(parent, p); cost < n.cost {
			n.cost, n.parent = cost, s.number(parent)
		}
	}
	for d := range 8 {
		if beside := p.Add(image.Pt(moves.Delta(d))); steps>>d&1 != 0 && s.node(beside).done {
			try(s.cell(s.node(beside).parent))
			try(beside)
		}
	}
	if isBlocked || steps != 0xff { // Among scattered walls, a narrow view often passes none of the neighbours.
		around := image.Rect(p.X-lookAround, p.Y-lookAround, p.X+lookAround+1, p.Y+lookAround+1).Intersect(q.bounds())
		for y := around.Min.Y; y < around.Max.Y; y++ {
			for x := around.Min.X; x < around.Max.X; x++ {
				if other := image.Pt(x, y); other != p && s.node(other).done {
					try(s.cell(s.node(other).parent))
					try(other)
				}
			}
		}
	}
	for _, step := range q.links.From(int(s.number(p))) {
		other := int32(q.links.End(int(step)))
		if end := s.node(s.cell(other)); end.done && end.cost+q.links.Cost(int(step)) < n.cost {
			n.cost, n.parent = end.cost+q.links.Cost(int(step)), other
		}
	}
}

func isShortLeg(from, to image.Point) bool {
	return to.Sub(from).In(image.Rect(-longestLeg, -longestLeg, longestLeg+1, longestLeg+1))
}

// expand queues the neighbours of a node, in the hope that its last leg can be led on to them.
func (s *thetaStar) expand(p image.Point, n *thetaNode, steps uint8) {
	q, parent := s.q, s.cell(n.parent)
	links := q.links.From(int(s.number(p)))
	if len(links) > 0 { // The last leg may be a link, which cannot be led on.
		parent = p
	}
	here, soFar := q.costs.at(p), q.span(parent, p)
	for d := range 8 {
		next := p.Add(image.Pt(moves.Delta(d)))
		if steps>>d&1 == 0 || s.node(next).done {
			continue
		}
		if isShortLeg(parent, next) {
			s.offer(next, n.cost+moves.Cost(max(q.span(parent, next)-soFar, 0), here, q.costs.at(next), false), parent)
		} else {
			s.offer(next, n.cost+q.moves.Cost(d, here, q.costs.at(next), false), p)
		}
	}
	for _, step := range links {
		if end := s.cell(int32(q.links.End(int(step)))); q.open.At(end.X, end.Y) {
			s.offer(end, n.cost+q.links.Cost(int(step)), p)
		}
	}
}

func (s *thetaStar) trace(p image.Point) error {
	for s.turns = s.turns[:0]; budget.Grow(&s.q.memory, &s.turns, 1); {
		s.turns = append(s.turns, p)
		if p = s.cell(s.node(p).parent); p == s.turns[len(s.turns)-1] {
			break
		}
	}
	slices.Reverse(s.turns)
	return s.q.memory.Err()
}
