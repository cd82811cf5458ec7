package breach

import (
	"math"

	"github.com/gridflood/gridflood/internal/mem"
)

// ascent finds a lower bound by Wong's dual ascent.
//
// Direct a tree away from the root, and let an arc cost the weight of the node
// that it enters. Every tree has an arc into any set of nodes that holds a
// terminal but not the root. So if some amount is taken off every arc into such a
// set, each tree gets cheaper by at least that amount. The bound is the sum of
// the amounts taken, with no arc brought below 0.
//
// One search outward from a terminal deals with a whole nest of sets: the nodes
// within each distance of it. The bound is best when the nests grow evenly, so
// terminals take turns, each turn allowed to reach farther than the last.
type ascent struct {
	*graph
	*meter
	bound float64
	// left is what remains of the cost of each arc into v, in the order of
	// neighbours(v).
	left []float64
	// leader leads from a terminal that has stopped to one that reaches it for
	// nothing, and whose nest therefore lies within its own.
	leader map[int32]int32

	distance         []float64
	touched, settled []int32
	queue            queue
}

// ascend stops early if it has done the given work. Its bound holds all the same.
func ascend(m *meter, g *graph, budget int) *ascent {
	a := &ascent{graph: g, meter: m, left: mem.Make[float64](len(g.links)), leader: map[int32]int32{}}
	a.distance = infinities(nil, len(g.weight))
	for v, weight := range g.weight {
		for i := g.first[v]; i < g.first[v+1]; i++ {
			a.left[i] = weight
		}
	}
	growing, end := append([]int32(nil), g.terminals[1:]...), m.spent+budget
	for allowance := firstAllowance; len(growing) > 0; allowance += allowance * growthPercent / 100 {
		still := growing[:0]
		for _, t := range growing {
			if m.spent > end || m.stopped {
				return a
			}
			if a.grow(t, allowance) {
				still = append(still, t)
			}
		}
		growing = still
	}
	return a
}

// lead returns the root or the growing terminal to which t's leaders lead.
func (a *ascent) lead(t int32) int32 {
	top := t
	for next, ok := a.leader[top]; ok; next, ok = a.leader[top] {
		top = next
	}
	for t != top {
		t, a.leader[t] = a.leader[t], top
	}
	return top
}

// grow gives t a turn, and reports whether it needs another.
func (a *ascent) grow(t int32, allowance int) (again bool) {
	a.queue.reset()
	a.queue.push(0, t)
	a.distance[t], a.touched, a.settled = 0, append(a.touched[:0], t), a.settled[:0]
	radius := 0.0
	for a.queue.more() {
		d, v := a.queue.pop()
		if d > a.distance[v] {
			continue
		}
		radius = d
		if a.isTerminal[v] && a.lead(v) != t {
			a.leader[t] = v
			break
		}
		neighbours := a.neighbours(v)
		if allowance -= len(neighbours); allowance < 0 || !a.spend(len(neighbours)) {
			again = true
			break
		}
		a.settled = append(a.settled, v)
		left := a.left[a.first[v]:][:len(neighbours)]
		for i, u := range neighbours {
			if further := d + left[i]; further < a.distance[u] {
				if math.IsInf(a.distance[u], 1) {
					a.touched = append(a.touched, u)
				}
				a.distance[u] = further
				a.queue.push(further, u)
			}
		}
	}
	if radius > 0 {
		a.take(radius)
	}
	for _, v := range a.touched {
		a.distance[v] = math.Inf(1)
	}
	return again
}

// take lowers each arc by the number of the nest's sets that it enters.
func (a *ascent) take(radius float64) {
	a.bound += radius
	for _, v := range a.settled {
		d, left := a.distance[v], a.left[a.first[v]:a.first[v+1]]
		for i, u := range a.neighbours(v) {
			if outer := min(a.distance[u], radius); outer > d {
				left[i] = d + left[i] - outer // In this order a tight arc comes to exactly 0.
			}
		}
	}
}

// nearRoot lists nodes by their distance from the root over what is left of the
// arcs. A tree through a node costs at least the bound plus that distance, so the
// first nodes are the likeliest. The list ends when it holds every terminal, at
// least count nodes, and all nodes within radius.
func (a *ascent) nearRoot(count int, radius float64) (nodes []int32) {
	root, missing := a.terminals[0], len(a.terminals)
	a.distance = infinities(a.distance, len(a.weight))
	a.distance[root] = 0
	a.queue.reset()
	a.queue.push(0, root)
	for a.queue.more() {
		d, u := a.queue.pop()
		if d > a.distance[u] {
			continue
		}
		if missing == 0 && len(nodes) >= count && d > radius || !a.spend(len(a.neighbours(u))) {
			break
		}
		if nodes = append(nodes, u); a.isTerminal[u] {
			missing--
		}
		for _, v := range a.neighbours(u) {
			if d >= a.distance[v] {
				continue
			}
			if further := d + a.leftOf(u, v); further < a.distance[v] {
				a.distance[v] = further
				a.queue.push(further, v)
			}
		}
	}
	return nodes
}

func (a *ascent) leftOf(from, to int32) float64 {
	if a.weight[to] == 0 {
		return 0
	}
	i := a.first[to]
	for a.links[i] != from {
		i++
	}
	return a.left[i]
}
