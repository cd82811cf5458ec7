package route

import (
	"context"
	"errors"
	"image"
	"math"
	"slices"

	"github.com/gridflood/gridflood/internal/bestfirst"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/internal/progress"
)

// Search is the memory of one query at a time on one map. A query takes
// O(n log n) for the n cells that it queues, beside the scans of its jumps.
type Search struct {
	*Map
	memory *budget.Account
	tree   bestfirst.Search
	goals  goals
	costs  [9]float64
	guide  landmarkGuide
	// afterLinks is what [Search.leastByLinks] returned.
	afterLinks float64
	bends      int // that the jump in hand has passed

	from, to []image.Point // that are not cut off from each other
	seen     []bool        // by region

	// bound is the greatest cost that still matters: the cap, or a goal's.
	bound float64
	end   int32 // the node of the goal that was reached
}

// Init makes s a search of m, which allocates at the expense of memory. Once that
// has refused anything, every query fails.
func (s *Search) Init(m *Map, memory *budget.Account) {
	*s = Search{Map: m, memory: memory}
	s.goals.init(m, memory)
}

// start is the direction of a node that no move led to.
const start = 8

// nodeWork is what a node counts for between looks at the context: it may take
// long scans.
const nodeWork = 128

// ErrTooManyNodes ends a search that has reached too many cells.
var ErrTooManyNodes = errors.New("the search has too many nodes")

// Run returns the cost of the cheapest route from one of from to one of to, or
// +Inf if there is none within limit. All those cells must be open. It gives up
// once it has reached more cells than mostNodes.
func (s *Search) Run(ctx context.Context, from, to []image.Point, limit float64, mostNodes int) (float64, error) {
	s.from, s.to = budget.Resize(s.memory, s.from, len(from)), budget.Resize(s.memory, s.to, len(to))
	s.seen, s.tree.Nodes = budget.Resize(s.memory, s.seen, s.regions.count), s.tree.Nodes[:0]
	if err := s.memory.Err(); err != nil {
		return 0, err
	}
	s.from = s.regions.sharing(s.from, from, to, s.seen)
	s.to = s.regions.sharing(s.to, to, s.from, s.seen)
	if len(s.to) == 0 {
		return math.Inf(1), ctx.Err()
	}
	if err := s.tree.Reset(s.width*s.height, s.memory); err != nil {
		return 0, err
	}
	s.goals.set(s.Map, s.to)
	defer s.goals.unset(s.Map, s.to)
	if s.afterLinks = s.leastByLinks(); s.HasLandmarks() {
		s.guide.aim(s.Map, s.to)
	}
	// An estimate is summed in another order than a cost, so it may round higher.
	s.bound = limit * (1 + slack)
	if s.prices.Around == nil {
		s.bound = math.Inf(1) // Uniform ground is searched by length.
		if s.prices.Least > 0 {
			s.bound = limit / s.prices.Least * (1 + slack)
		}
	}
	if len(s.from) > mostNodes {
		return 0, ErrTooManyNodes
	}
	for _, p := range s.from {
		s.reach(p.X, p.Y, bestfirst.None, 0, 0, start)
	}
	for work := progress.New(ctx, nil); ; {
		if err := work.Add(nodeWork); err != nil {
			return 0, err
		}
		if err := s.memory.Err(); err != nil {
			return 0, err
		}
		if len(s.tree.Nodes) > mostNodes {
			return 0, ErrTooManyNodes
		}
		if s.end = s.tree.Take(); s.end == bestfirst.None {
			return math.Inf(1), nil
		}
		x, y := s.point(s.tree.Nodes[s.end].Cell)
		switch {
		case s.goals.has(s.Map, x, y):
			if cost := s.cost(); cost <= limit {
				return cost, nil
			}
			return math.Inf(1), nil
		case s.jumps:
			s.jumpFrom(s.end, x, y)
		default:
			s.stepFrom(s.end, x, y)
		}
		if s.links.Len() > 0 {
			s.linkFrom(s.end)
		}
	}
}

// Nodes returns how many cells the last query reached.
func (s *Search) Nodes() int { return len(s.tree.Nodes) }

// slack is more than the relative rounding error of any sum along a route.
const slack = 1e-6

// reach offers a way to x, y. Among equal estimates the node nearest to a goal
// goes first, which crosses open ground in a line. Where some ground is free
// the shortest way goes first, or the route would wander there.
func (s *Search) reach(x, y int, parent int32, cost, length float64, direction int) {
	cell := s.cell(x, y)
	if known := s.tree.Find(cell); known != bestfirst.None && cost > s.tree.Nodes[known].Cost {
		return // before the estimate, which is dear
	}
	if s.jumps && s.bends < mostBends && direction < start && s.isBend(x, y) {
		if node := s.tree.Improve(cell, parent, cost, length, uint8(direction)); node != bestfirst.None {
			s.bends++
			s.jumpFrom(node, x, y)
			s.bends--
		}
		return
	}
	left := s.goals.distance(&s.norm, x, y)
	if s.links.Len() > 0 {
		left = min(left, s.linkEnds.distance(&s.norm, x, y)+s.afterLinks)
	}
	if s.HasLandmarks() {
		left = max(left, s.guide.distance(&s.landmarks.cells[cell]))
	}
	estimate, tie := cost+left, left
	if s.prices.Around != nil {
		estimate = cost + float64(left*s.prices.Least)
		if s.prices.Least == 0 {
			tie += length
		}
	}
	if estimate > s.bound {
		return
	}
	if node := s.tree.Improve(cell, parent, cost, length, uint8(direction)); node != bestfirst.None {
		s.tree.Queue(node, estimate, tie)
		if left == 0 && s.goals.has(s.Map, x, y) {
			s.bound = cost * (1 + slack)
		}
	}
}

// stepFrom is the expansion of plain A*.
func (s *Search) stepFrom(node int32, x, y int) {
	cost, length := s.tree.Nodes[node].Cost, s.tree.Nodes[node].Second
	allowed := s.moves.Allowed(s.rows.around(s.rows.place(y, x)))
	if s.prices.Around != nil {
		s.prices.Around(&s.costs, x, y, allowed)
	}
	for d := range s.moves.Count {
		if allowed>>d&1 == 0 {
			continue
		}
		step := s.moves.Length[d]
		if s.prices.Around != nil {
			step = s.moves.Cost(d, s.costs[8], s.costs[d], s.prices.Enter)
		}
		dx, dy := moves.Delta(d)
		s.reach(x+dx, y+dy, node, cost+step, length+s.moves.Length[d], d)
	}
}

// cost returns the cost of the route found. On uniform ground it comes from the
// number of steps of each kind, and so does not drift on a long route.
func (s *Search) cost() float64 {
	if s.prices.Around != nil {
		return s.tree.Nodes[s.end].Cost
	}
	across, down, diagonal := s.countSteps()
	length := &s.moves.Length
	_, links := s.linksTaken()
	return float64(s.prices.Least*(times(across, length[moves.East])+times(down, length[moves.South])+times(diagonal, length[moves.SouthEast]))) + links
}

// countSteps returns the steps of each kind in the route found, but for links.
func (s *Search) countSteps() (across, down, diagonal int) {
	nodes := s.tree.Nodes
	for n := &nodes[s.end]; n.Parent != bestfirst.None; n = &nodes[n.Parent] {
		if n.Direction == byLink {
			continue
		}
		x, y := s.point(n.Cell)
		px, py := s.point(nodes[n.Parent].Cell)
		w, h, both := abs(x-px), abs(y-py), 0
		if s.moves.Count == 8 {
			both = min(w, h)
		}
		across, down, diagonal = across+w-both, down+h-both, diagonal+both
	}
	return across, down, diagonal
}

// times forbids a fused multiply-add, which only some CPUs have.
func times(n int, length float64) float64 { return float64(float64(n) * length) }

func abs(n int) int { return max(n, -n) }

func sign(n int) int { return min(max(n, -1), 1) }

// Path returns every cell of the route that Run found, in the memory of path.
func (s *Search) Path(path []image.Point) ([]image.Point, error) {
	across, down, diagonal := s.countSteps()
	links, _ := s.linksTaken()
	if path = budget.Resize(s.memory, path, across+down+diagonal+links+1); len(path) == 0 {
		return path, s.memory.Err()
	}
	nodes := s.tree.Nodes
	x, y := s.point(nodes[s.end].Cell)
	path = append(path[:0], image.Pt(x, y))
	for n := &nodes[s.end]; n.Parent != bestfirst.None; n = &nodes[n.Parent] {
		// A jump ends with its straight part, so the way back starts with it.
		for px, py := s.point(nodes[n.Parent].Cell); x != px || y != py; {
			w, h := abs(px-x), abs(py-y)
			switch {
			case n.Direction == byLink:
				x, y = px, py
			case w > h || w > 0 && s.moves.Count == 4:
				x += sign(px - x)
			case w < h:
				y += sign(py - y)
			default:
				x, y = x+sign(px-x), y+sign(py-y)
			}
			path = append(path, image.Pt(x, y))
		}
	}
	slices.Reverse(path)
	return path, nil
}
