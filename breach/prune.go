package breach

// The reduced costs that the dual ascent leaves say where the best tree can lie.

// nearRoot lists nodes by their distance from the root over what is left of the
// arcs. A tree through a node costs at least the bound plus that distance, so the
// first nodes are the likeliest. The list ends when it holds every terminal and
// all nodes within radius. It leaves the distances in a.distance.
func (a *dualAscent) nearRoot(radius float64) (nodes []int32) {
	root, missing := a.terminals[0], len(a.terminals)
	a.distance = infinities(a.distance, len(a.weight))
	a.distance[root] = 0
	a.queue.reset(a.whole)
	a.queue.push(0, root)
	for d, u := range a.queue.all {
		if d > a.distance[u] {
			continue
		}
		if missing == 0 && d > radius || !a.spend(len(a.neighbours(u))) {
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

func (a *dualAscent) leftOf(from, to int32) float64 {
	if a.weight[to] == 0 {
		return 0
	}
	i := a.first[to]
	for a.links[i] != from {
		i++
	}
	return float64(a.left[i])
}

// completionBound is a lower bound on the rest of a tree, once the branch that joins a
// set of terminals to a node is taken away. The rest leads from the root to that
// node and to the other terminals, so it pays for each of the ascent's sets that
// holds one of them, and for what is left of the arcs on its way to the node.
//
// It needs a.joined, and the distances of nearRoot.
type completionBound struct {
	*dualAscent
	// unpaid is, for each moat, what it took before it held any of the other terminals.
	unpaid []float64
}

func (r *completionBound) joinedBy(v int32) []float64 {
	moats := len(r.terminals) - 1
	return r.joined[int(v)*moats:][:moats]
}

func (r *completionBound) choose(set int) {
	r.unpaid = r.unpaid[:0]
	for i, t := range r.terminals[1:] {
		unpaid := r.moats[t].taken
		for j, other := range r.terminals[1:] {
			if set>>j&1 == 0 {
				unpaid = min(unpaid, r.joinedBy(other)[i])
			}
		}
		r.unpaid = append(r.unpaid, unpaid)
	}
}

// at includes the weight of v.
func (r *completionBound) at(v int32) float64 {
	least := r.bound + r.distance[v]
	for i, joined := range r.joinedBy(v) {
		least -= lesser(joined, r.unpaid[i])
	}
	return least
}
