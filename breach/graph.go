package breach

import "slices"

// graph is the problem in its plain form, a Steiner tree with weights on nodes:
// find the lightest connected set of nodes that holds every terminal.
//
// Terminals weigh 0. A node that weighs more is a door, and so has few neighbours.
type graph struct {
	weight []float64
	// The neighbours of v are links[first[v]:first[v+1]].
	first, links []int32
	// terminals[0] is the root.
	terminals  []int32
	isTerminal []bool
	// whole is true if sums of weights are whole numbers, free of rounding.
	whole bool
}

func (g *graph) neighbours(v int32) []int32 { return g.links[g.first[v]:g.first[v+1]] }

// isHub reports whether v has too many neighbours to list in every local search.
// Only open areas do, and no two of those are neighbours.
func (g *graph) isHub(v int32) bool { return g.first[v+1]-g.first[v] > 512 }

func (g *graph) addTerminal(v int32) {
	if !g.isTerminal[v] {
		g.isTerminal[v] = true
		g.terminals = append(g.terminals, v)
	}
}

func (g *graph) weigh(nodes []int32) (sum float64) {
	for _, v := range nodes {
		sum += g.weight[v]
	}
	return sum
}

// linkBack completes a graph in which only the nodes below listed have their
// neighbours, and the others have none among themselves.
func (g *graph) linkBack(listed int32) {
	end := g.first[listed]
	fill := g.first[listed+1:]
	clear(fill)
	for _, v := range g.links {
		if v >= listed {
			fill[v-listed]++
		}
	}
	for i, count := range fill {
		fill[i], end = end, end+count
	}
	g.links = slices.Grow(g.links, int(end)-len(g.links))[:end]
	for u := range listed {
		for _, v := range g.neighbours(u) {
			if v >= listed {
				g.links[fill[v-listed]] = u
				fill[v-listed]++
			}
		}
	}
}

// subgraph is some nodes of a graph, numbered afresh, and the links among them.
type subgraph struct {
	graph
	outer []int32 // each node's number in the whole graph
	inner []int32 // the reverse, plus 1; 0 for a node that is not here
}

// take makes s the given nodes of g, without terminals, in its old memory. The
// time follows the number of nodes, even if some are hubs.
func (s *subgraph) take(g *graph, nodes []int32) {
	if s.inner == nil {
		s.inner = make([]int32, len(g.weight))
	}
	for _, v := range s.outer {
		s.inner[v] = 0
	}
	n := len(nodes)
	s.outer, s.weight, s.first = resized(s.outer, n), resized(s.weight, n), resized(s.first, n+1)
	listed, firstHub := 0, n
	for _, v := range nodes {
		i := listed
		if g.isHub(v) {
			firstHub--
			i = firstHub
		} else {
			listed++
		}
		s.outer[i], s.inner[v], s.weight[i] = v, int32(i+1), g.weight[v]
	}
	s.links = s.links[:0]
	for i, u := range s.outer[:listed] {
		for _, v := range g.neighbours(u) {
			if s.inner[v] != 0 {
				s.links = append(s.links, s.inner[v]-1)
			}
		}
		s.first[i+1] = int32(len(s.links))
	}
	s.linkBack(int32(listed))
	s.terminals, s.isTerminal, s.whole = s.terminals[:0], resized(s.isTerminal, n), g.whole
}

// narrowed returns the problem of g on some nodes, which include its terminals.
func (g *graph) narrowed(nodes []int32) *subgraph {
	s := new(subgraph)
	s.take(g, nodes)
	for _, t := range g.terminals {
		s.addTerminal(s.inner[t] - 1)
	}
	return s
}

// lift renumbers nodes of s, in place, as nodes of the whole graph.
func (s *subgraph) lift(nodes []int32) []int32 {
	for i, v := range nodes {
		nodes[i] = s.outer[v]
	}
	return nodes
}

// resized returns n zeros, in the memory of s if they fit.
func resized[T any](s []T, n int) []T {
	return append(s[:0], make([]T, n)...)
}
