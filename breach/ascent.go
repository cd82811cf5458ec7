package breach

import (
	"math"
	"math/bits"
	"slices"

	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/queue"
)

// dualAscent finds a lower bound by Wong's method. A turn is one run of Dijkstra's
// algorithm, and a terminal has O(log n) turns on n nodes.
//
// Direct a tree away from the root, and let an arc cost the weight of the node
// that it enters. Every tree has an arc into any set of nodes that holds a
// terminal but not the root. So if some amount is taken off every arc into such a
// set, each tree gets cheaper by at least that amount. The bound is the sum of
// the amounts taken, with no arc brought below 0.
//
// One search outward from a terminal deals with a whole nest of sets, its moat: the
// nodes within each distance of it. The bound is best when the moats grow evenly,
// so terminals take turns, each turn allowed some times the nodes of the last.
type dualAscent struct {
	*graph
	*workMeter
	bound float64
	// left is what remains of the cost of each arc into v, in the order of
	// neighbours(v). The searches wait on this memory, so it is kept small, and
	// rounded down, which keeps the bound true.
	left []float32
	// moats holds each terminal's moat, and for a hub that of a terminal which
	// reaches it for nothing, once one is known.
	moats   map[int32]*moat
	hasMoat []bool
	// joined, if not nil, is what a moat had taken when a node joined it, or +Inf.
	// It has a row for each node, and in that an entry for each moat's number.
	joined []float64

	distance []float64
	// touched are the nodes with a distance (some twice), other than those in skipped, whose
	// arcs need no look. settled are the nodes whose arcs have had one.
	touched, skipped, settled []int32
	queue                     radixHeap
	found                     []entry
	marks                     []uint64 // a bit for each node
}

// moat is the nodes that reach a terminal for nothing. A search goes on from
// its rim, since every neighbour of an inner node is in the moat.
type moat struct {
	inner, rim []int32
	number     int     // its terminal's, from 0 for the first after the root
	taken      float64 // its share of the bound
	// leader, once the moat has stopped growing, is that of a terminal within it.
	// Whatever the leader takes from then on does for both.
	leader *moat
}

// head returns the root's moat, or the growing one to which n's leaders lead.
func (n *moat) head() *moat {
	for ; n.leader != nil; n = n.leader {
		if n.leader.leader != nil {
			n.leader = n.leader.leader
		}
	}
	return n
}

// ascend lets the moats grow by a factor in each turn. It stops early if it has
// done the given work, and its bound holds all the same.
func ascend(m *workMeter, g *graph, growth float64, budget int64, joined []float64) *dualAscent {
	a := &dualAscent{graph: g, workMeter: m, left: mem.Make[float32](len(g.links)), moats: map[int32]*moat{}, hasMoat: slices.Clone(g.isTerminal), joined: joined}
	n := len(g.weight)
	a.distance, a.touched, a.settled = infinities(nil, n), mem.Make[int32](n), mem.Make[int32](n)
	a.marks = make([]uint64, n/64+1)
	for v, weight := range g.weight {
		if weight < 1e-30 {
			continue // Nearer to 0, a float32 has too few digits for roundDown.
		}
		cost, arcs := roundDown(lesser(weight, math.MaxFloat32)), a.left[g.first[v]:g.first[v+1]]
		for i := range arcs {
			arcs[i] = cost
		}
	}
	var growing []*moat
	for i, t := range g.terminals {
		if a.moats[t] = (&moat{rim: []int32{t}, number: i - 1}); i > 0 {
			growing = append(growing, a.moats[t])
		}
	}
	end := m.Done() + budget
	for size := 16; len(growing) > 0 && m.Done() < end && !m.stopped(); size = int(min(growth*float64(size), math.MaxInt32)) {
		growing = slices.DeleteFunc(growing, func(n *moat) bool {
			if len(n.inner)+len(n.rim) < size && m.Done() < end {
				a.grow(n, size)
			}
			return n.leader != nil
		})
	}
	return a
}

// grow widens n until it has the given size, or meets a terminal that it does not
// lead. Once it has crossed a hub, only the meeting stops it.
func (a *dualAscent) grow(n *moat, size int) {
	a.queue.reset(a.whole)
	a.touched, a.skipped, a.settled = a.touched[:0], n.inner[:0], a.settled[:0]
	a.absorb(n, 0)
	for crossedHub := false; ; {
		d, batch := a.queue.next()
		if d > 0 && len(a.skipped)+len(a.touched) > size && !crossedHub || a.stopped() {
			a.take(n, d)
			return
		}
		before, arcs := len(a.settled), 0
		for _, e := range batch {
			v := e.node
			if d > a.distance[v] {
				continue
			}
			if a.hasMoat[v] && a.moats[v].head() != n {
				if n.leader, a.settled = a.moats[v], a.settled[:before]; crossedHub {
					a.claimHubs(v)
				}
				a.take(n, d)
				return
			}
			if a.hasMoat[v] {
				a.absorb(a.moats[v], d)
			}
			crossedHub = crossedHub || a.isHub(v)
			a.settled, arcs = append(a.settled, v), arcs+len(a.neighbours(v))
		}
		a.relax(a.settled[before:], arcs, d)
	}
}

// relax follows the arcs into nodes that lie at distance d. Its inner loop has no
// branch on the data, so that its reads from memory overlap.
func (a *dualAscent) relax(nodes []int32, arcs int, d float64) {
	a.spend(arcs)
	a.found = mem.Resize(a.found, arcs+1)
	distance, found, count := a.distance, a.found, 0
	for _, v := range nodes {
		neighbours := a.neighbours(v)
		for i, left := range a.left[a.first[v]:][:len(neighbours)] {
			u := neighbours[i]
			further, old := math.Float64bits(d+float64(left)), math.Float64bits(distance[u])
			distance[u], found[count] = math.Float64frombits(min(further, old)), entry{further, u}
			count += queue.Bit(further < old)
		}
	}
	for _, e := range found[:count] {
		a.touched = append(a.touched, e.node)
		a.queue.push(math.Float64frombits(e.key), e.node)
	}
}

// claimHubs gives the moat of v to the hubs on the search's shortest ways from v,
// which are about to become free. Other terminals can then stop at those hubs,
// where each would otherwise go through all the doors of a great hall.
func (a *dualAscent) claimHubs(v int32) {
	seen := map[int32]bool{v: true}
	for stack := []int32{v}; len(stack) > 0; {
		u := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !a.spend(len(a.neighbours(u))) {
			return
		}
		for _, next := range a.neighbours(u) {
			if seen[next] || a.distance[next]+a.leftOf(u, next) != a.distance[u] {
				continue
			}
			if seen[next] = true; !a.isHub(next) {
				stack = append(stack, next)
			} else if !a.hasMoat[next] {
				a.hasMoat[next], a.moats[next] = true, a.moats[v]
			}
		}
	}
}

// absorb empties n into the search, which has reached its terminal at that distance.
func (a *dualAscent) absorb(n *moat, distance float64) {
	for _, v := range n.inner {
		if distance < a.distance[v] {
			a.distance[v], a.skipped = distance, append(a.skipped, v)
		}
	}
	for _, v := range n.rim {
		if distance < a.distance[v] {
			a.distance[v], a.touched = distance, append(a.touched, v)
			a.queue.push(distance, v)
		}
	}
	a.spend(len(n.inner)/8 + len(n.rim))
	n.inner, n.rim = nil, nil
}

// take lowers each arc by the number of sets that it enters, of those within
// radius, and makes the largest of them n.
func (a *dualAscent) take(n *moat, radius float64) {
	a.sortSettled()
	if a.joined != nil {
		a.noteJoining(n, a.skipped)
		a.noteJoining(n, a.settled)
	}
	a.bound, n.taken = a.bound+radius, n.taken+radius
	distance, limit, inner := a.distance, math.Float64bits(radius), 0
	for _, v := range a.settled {
		d, neighbours, farthest := distance[v], a.neighbours(v), uint64(0)
		left := a.left[a.first[v]:][:len(neighbours)]
		for i, u := range neighbours {
			outer := math.Float64bits(distance[u])
			was := float64(left[i])
			// In this order a tight arc comes to exactly 0.
			left[i] = roundDown(lesser(was, d+was-math.Float64frombits(min(outer, limit))))
			farthest = max(farthest, outer)
		}
		a.settled[inner] = v
		inner += queue.Bit(farthest <= limit)
	}
	n.inner = append(a.skipped, a.settled[:inner]...)
	for _, v := range n.inner {
		a.distance[v] = math.Inf(1)
	}
	for _, v := range a.touched {
		if a.distance[v] <= radius {
			n.rim = append(n.rim, v)
		}
		a.distance[v] = math.Inf(1)
	}
}

// sortSettled puts a long list in the order of memory, which every later pass
// over those nodes then follows.
func (a *dualAscent) sortSettled() {
	if len(a.settled) < len(a.marks)/8 {
		return
	}
	for _, v := range a.settled {
		a.marks[v>>6] |= 1 << (v & 63)
	}
	sorted := a.settled[:0]
	for i, word := range a.marks {
		for ; word != 0; word &= word - 1 {
			sorted = append(sorted, int32(64*i+bits.TrailingZeros64(word)))
		}
	}
	clear(a.marks)
}

func (a *dualAscent) noteJoining(n *moat, nodes []int32) {
	for _, v := range nodes {
		at := &a.joined[int(v)*(len(a.terminals)-1)+n.number]
		*at = lesser(*at, n.taken+a.distance[v])
	}
}
