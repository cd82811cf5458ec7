package breach

import (
	"math"
	"unsafe"

	"github.com/gridflood/gridflood/internal/mem"
)

// dreyfusWagner is the dynamic programme for exact Steiner trees. For each set of
// terminals other than the root it finds, for each node, the lightest tree that joins
// the set to the node. Such a tree either forks at the node into the trees of two
// smaller sets, or goes on to a neighbour, which is one run of Dijkstra's algorithm.
//
// That search stops at the first terminal outside the set. A branch of the best
// tree is never heavier than the way found there, or that way could replace it.
// So each table covers only the surroundings of its terminals, and many are empty.
//
// With k terminals and n nodes it takes O(3^k·n) steps and 2^k such runs.
// The zero value is ready, and keeps its scratch memory from one run to the next.
type dreyfusWagner struct {
	*graph
	*workMeter
	// rest, if not nil, rules out the labels that lead to no tree within limit.
	rest   *completionBound
	limit  float64
	tables [][]label // by set: bit i stands for terminals[i+1]

	// The table in the making, by node, and the nodes that it holds.
	cost    []float64
	via     []int32
	touched []int32

	half  []float64 // another table, by node
	queue radixHeap
}

// label is the lightest tree that joins a set of terminals to a node.
type label struct {
	cost float64 // without the node's own weight, so that trees add up at a fork
	node int32
	via  int32 // the next node; or ^part, if the tree forks into part and the rest
}

// slack keeps rounding from pruning one of two equal trees.
const slack = 1 + 1e-9

// run returns the nodes of the lightest tree, some perhaps twice. It returns nil
// if that tree weighs more than limit, or the tables would take more than memory.
func (s *dreyfusWagner) run(m *workMeter, g *graph, limit float64, memory int64) []int32 {
	s.graph, s.workMeter, s.limit = g, m, limit*slack
	n, all := len(g.weight), 1<<(len(g.terminals)-1)-1
	s.cost, s.half, s.via = infinities(s.cost, n), infinities(s.half, n), mem.Resize(s.via, n)
	s.tables = resized(s.tables, all+1)
	for set := 1; set <= all; set++ {
		if s.rest != nil {
			s.rest.choose(set)
		}
		s.seed(set)
		if memory -= s.store(set, s.spread(set), memory); memory < 0 || m.stopped() {
			return nil
		}
	}
	for _, l := range s.tables[all] {
		if l.node == g.terminals[0] {
			return s.trace(nil, all, l.node)
		}
	}
	return nil
}

// offer takes a tree that is lighter than v's.
func (s *dreyfusWagner) offer(v int32, cost float64, via int32) {
	if math.IsInf(s.cost[v], 1) {
		s.touched = append(s.touched, v)
	}
	s.cost[v], s.via[v] = cost, via
}

// hopeless reports whether a tree at v cannot be part of one within the limit.
func (s *dreyfusWagner) hopeless(v int32, cost float64) bool {
	return s.rest != nil && cost+s.rest.at(v) > s.limit
}

// keep forgets the trees of the table in the making that fail a test. It puts a
// large table in the order of the nodes, so that later passes read memory in order.
func (s *dreyfusWagner) keep(test func(v int32, cost float64) bool) {
	if len(s.touched) > max(1<<14, len(s.cost)/64) {
		s.touched = s.touched[:0]
		for v, cost := range s.cost {
			if cost <= math.MaxFloat64 {
				s.touched = append(s.touched, int32(v))
			}
		}
	}
	kept := s.touched[:0]
	for _, v := range s.touched {
		if test(v, s.cost[v]) {
			kept = append(kept, v)
		} else {
			s.cost[v] = math.Inf(1)
		}
	}
	s.touched = kept
}

// seed starts the table of set with the trees that fork at their node.
func (s *dreyfusWagner) seed(set int) {
	s.touched = s.touched[:0]
	for i, t := range s.terminals[1:] {
		if set == 1<<i {
			s.offer(t, 0, ^0)
		}
	}
	rest := set & (set - 1)
	for part := rest; part > 0; part = (part - 1) & rest {
		small, large := s.tables[part], s.tables[set^part]
		if len(small) > len(large) {
			small, large = large, small
		}
		if len(small) == 0 || !s.spend(len(large)) {
			continue
		}
		for _, l := range small {
			s.half[l.node] = l.cost
		}
		for _, l := range large {
			if cost := l.cost + s.half[l.node]; cost <= s.limit && cost < s.cost[l.node] {
				s.offer(l.node, cost, ^int32(part))
			}
		}
		for _, l := range small {
			s.half[l.node] = math.Inf(1)
		}
	}
	s.keep(func(v int32, cost float64) bool { return !s.hopeless(v, cost) })
}

// spread completes the table of set, and returns the cost up to which it holds.
func (s *dreyfusWagner) spread(set int) float64 {
	limit := s.limit
	s.queue.reset(s.whole)
	for _, v := range s.touched {
		s.queue.push(s.cost[v]+s.weight[v], v)
	}
	for cost, u := range s.queue.all {
		if cost > limit {
			break
		}
		if cost > s.cost[u]+s.weight[u] {
			continue
		}
		if s.isTerminal[u] && !s.holds(set, u) {
			limit = min(limit, cost*slack)
			if u == s.terminals[0] {
				continue // Nothing lies beyond the root.
			}
		}
		neighbours := s.neighbours(u)
		if !s.spend(len(neighbours)) {
			break
		}
		for _, v := range neighbours {
			if old := s.cost[v]; cost < old && (old <= math.MaxFloat64 || !s.hopeless(v, cost)) {
				s.offer(v, cost, u)
				s.queue.push(cost+s.weight[v], v)
			}
		}
	}
	return limit
}

func (s *dreyfusWagner) holds(set int, terminal int32) bool {
	for i, t := range s.terminals[1:] {
		if t == terminal {
			return set>>i&1 != 0
		}
	}
	return false
}

// store files the table in the making, if it fits in memory, and returns its size.
func (s *dreyfusWagner) store(set int, reach float64, memory int64) int64 {
	s.keep(func(_ int32, cost float64) bool { return cost <= reach })
	kept := s.touched
	size := int64(len(kept)) * int64(unsafe.Sizeof(label{}))
	if size > memory {
		return size
	}
	s.tables[set] = mem.Make[label](len(kept))
	for i, v := range kept {
		s.tables[set][i] = label{s.cost[v], v, s.via[v]}
		s.cost[v] = math.Inf(1)
	}
	return size
}

// trace appends the tree that joins set to v. It recurses only at forks.
func (s *dreyfusWagner) trace(nodes []int32, set int, v int32) []int32 {
	for _, l := range s.tables[set] {
		s.via[l.node] = l.via
	}
	for nodes = append(nodes, v); s.via[v] >= 0; nodes = append(nodes, v) {
		v = s.via[v]
	}
	if part := int(^s.via[v]); part != 0 {
		return s.trace(s.trace(nodes, part, v), set^part, v)
	}
	return nodes
}
