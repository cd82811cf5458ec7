package breach

import "slices"

// localSearch makes a tree lighter, in O(3^k·w) for a cut of k branches in a window
// of w nodes. It cuts out a few adjoining branches, and joins the loose ends again in
// the best way, by an exact search of the nodes around the cut. That moves, adds and
// removes junctions alike.
type localSearch struct {
	*graph
	*workMeter
	room   int64 // bytes for a window and its search
	chosen []bool
	// changed holds, for each node, the last pass that changed the tree there.
	changed []int32
	pass    int32

	branches []branch
	atFork   [][]int32 // by the tree's own numbers: the branches that meet there

	tried       map[[maxCut]int32]bool // the cuts of this pass, by their branches
	cut, around []int32
	isAround    []bool
	window      subgraph
	exact       dreyfusWagner
}

// branch is the path between two forks of a tree.
type branch struct {
	forks [2]int32
	nodes []int32 // the forks too
}

const maxCut = 7

// effort is the most branches to cut at once, and how many nodes to search for
// each that is cut.
type effort struct{ branches, breadth int }

// improve goes from small cuts to large ones, and stops early if it has done the
// given work. It leaves alone a tree or a cut that would not fit in room.
func improve(m *workMeter, g *graph, nodes []int32, budget, room int64) []int32 {
	if room -= bytesPerTreeNode * int64(len(nodes)); room < 0 {
		return nodes
	}
	n, end := len(g.weight), m.Done()+budget
	p := &localSearch{graph: g, workMeter: m, room: room, chosen: make([]bool, n), changed: make([]int32, n), isAround: make([]bool, n), tried: map[[maxCut]int32]bool{}}
	for _, e := range []effort{{3, 16}, {5, 16}, {maxCut, 16}, {5, 64}} {
		// The first pass tries every cut, and later ones those near a change.
		for since, gained := int32(0), true; gained && m.Done() < end && !m.stopped(); since = p.pass {
			p.pass++
			p.adopt(spanningTree(g, nodes))
			gained = false
			for b := 0; b < len(p.branches) && m.Done() < end && !m.stopped(); b++ {
				gained = p.chooseCut(int32(b), e.branches, since) && p.rejoin(e) || gained
			}
			nodes = nodes[:0]
			for v, chosen := range p.chosen {
				if chosen {
					nodes = append(nodes, int32(v))
				}
			}
			m.spend(n / 16)
		}
	}
	return spanningTree(g, nodes).nodes
}

func (p *localSearch) adopt(t tree) {
	clear(p.chosen)
	clear(p.tried)
	p.branches, p.atFork = p.branches[:0], resized(p.atFork, len(t.nodes))
	for i, v := range t.nodes {
		p.chosen[v] = true
		if i == 0 || !t.forks[i] {
			continue
		}
		top := t.parent[i]
		nodes := []int32{v, t.nodes[top]}
		for !t.forks[top] {
			top = t.parent[top]
			nodes = append(nodes, t.nodes[top])
		}
		b := branch{[2]int32{int32(i), top}, nodes}
		for _, fork := range b.forks {
			p.atFork[fork] = append(p.atFork[fork], int32(len(p.branches)))
		}
		p.branches = append(p.branches, b)
	}
	p.spend(len(t.nodes))
}

// chooseCut takes the given branch and those nearest to it, up to size in all.
// It reports whether that is a new cut, with a change since the given pass.
func (p *localSearch) chooseCut(first int32, size int, since int32) (fresh bool) {
	var key [maxCut]int32
	taken := append(key[:0], first)
	for i := 0; i < len(taken); i++ {
		for _, fork := range p.branches[taken[i]].forks {
			// A junction can move only if all its branches are cut.
			if len(taken)+len(p.atFork[fork])-1 > size {
				continue
			}
			for _, b := range p.atFork[fork] {
				if !slices.Contains(taken, b) {
					taken = append(taken, b)
				}
			}
		}
	}
	if slices.Sort(taken); p.tried[key] {
		return false
	}
	p.tried[key], p.cut = true, p.cut[:0]
	for _, b := range taken {
		for _, v := range p.branches[b].nodes {
			fresh = fresh || p.changed[v] >= since
			if p.chosen[v] && !p.isTerminal[v] && !p.isHub(v) {
				p.cut = append(p.cut, v)
			}
		}
	}
	return fresh
}

// rejoin replaces the cut by something lighter, if it can. It goes by the nodes
// that are chosen now, so it is safe even if the branches are out of date.
func (p *localSearch) rejoin(e effort) (gained bool) {
	p.around = p.around[:0]
	p.surround(p.cut)
	cut := append(p.cut[:0], p.around...)
	for _, v := range cut {
		p.chosen[v] = false
		p.surround(p.neighbours(v))
	}
	touching := len(p.around)
	for i := len(cut); i < len(p.around) && len(p.around) < e.breadth*(len(cut)+4); i++ {
		if !p.isHub(p.around[i]) {
			p.surround(p.neighbours(p.around[i]))
		}
	}
	for _, v := range p.around {
		p.isAround[v] = false
	}

	tableBytes := p.room - graphBytes(int64(len(p.around)), 0)
	if tableBytes < 0 {
		for _, v := range cut {
			p.chosen[v] = true
		}
		return false
	}
	w := &p.window
	w.take(p.graph, p.around)
	p.spend(len(w.links))
	p.markEnds(p.around[len(cut):touching])
	replacement := cut
	if old := p.weigh(cut); len(w.terminals) == 1 {
		replacement, gained = nil, old > 0
	} else if len(w.terminals) > 1 && len(w.terminals) <= e.branches+1 {
		nodes := p.exact.run(p.workMeter, &w.graph, old, tableBytes)
		slices.Sort(nodes)
		if nodes = slices.Compact(nodes); nodes != nil && w.weigh(nodes)*slack < old {
			replacement, gained = w.lift(nodes), true
		}
	}
	for _, v := range replacement {
		if p.chosen[v] = true; gained {
			p.changed[v] = p.pass
		}
	}
	return gained
}

// surround adds nodes to those around the cut.
func (p *localSearch) surround(nodes []int32) {
	for _, v := range nodes {
		if !p.isAround[v] {
			p.isAround[v], p.around = true, append(p.around, v)
		}
	}
}

// markEnds makes the rest of the tree free within the window, and gives the
// window a terminal for each piece of it that touches the cut.
func (p *localSearch) markEnds(touching []int32) {
	w := &p.window
	unseen := make([]bool, len(w.outer))
	for i, v := range w.outer {
		if p.chosen[v] {
			w.weight[i], unseen[i] = 0, true
		}
	}
	var stack []int32
	for _, v := range touching {
		end := w.inner[v] - 1
		if !unseen[end] {
			continue
		}
		w.addTerminal(end)
		for stack, unseen[end] = append(stack, end), false; len(stack) > 0; {
			u := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			for _, next := range w.neighbours(u) {
				if unseen[next] {
					stack, unseen[next] = append(stack, next), false
				}
			}
		}
	}
}
