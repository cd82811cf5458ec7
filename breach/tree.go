package breach

import "github.com/gridflood/gridflood/internal/queue"

// greedyTree starts from one terminal and keeps adding the cheapest path to
// another, which is the shortest-path heuristic of Takahashi and Matsuyama. One run
// of Dijkstra's algorithm serves all the paths: the nodes of each go back into it at
// distance 0. At worst it takes a whole run for each terminal.
func greedyTree(m *workMeter, g *graph, start int32) (nodes []int32) {
	n := len(g.weight)
	distance, via, inTree := infinities(nil, n), make([]int32, n), make([]bool, n)
	var heap queue.Heap
	add := func(v int32) {
		inTree[v], distance[v], nodes = true, 0, append(nodes, v)
		heap.Push(0, v)
	}
	add(start)
	for missing := len(g.terminals) - 1; missing > 0; {
		d, u := heap.Pop()
		switch {
		case d > distance[u]:
		case g.isTerminal[u] && !inTree[u]:
			for missing--; !inTree[u]; u = via[u] {
				add(u)
			}
		case !m.spend(len(g.neighbours(u))):
			return nil
		default:
			for _, v := range g.neighbours(u) {
				if further := d + g.weight[v]; further < distance[v] {
					distance[v], via[v] = further, u
					heap.Push(further, v)
				}
			}
		}
	}
	return nodes
}

// tree spans a connected set of nodes, less the branches that hold no terminal.
// Its own numbers for the nodes start with the root's 0, and parents come first.
type tree struct {
	nodes  []int32 // by own number
	parent []int32
	forks  []bool // terminals, hubs, and nodes with more than one child
}

func spanningTree(g *graph, nodes []int32) tree {
	unseen := make([]bool, len(g.weight))
	for _, v := range nodes {
		unseen[v] = true
	}
	order, parent := []int32{g.terminals[0]}, []int32{0}
	unseen[order[0]] = false
	for i := 0; i < len(order); i++ {
		for _, v := range g.neighbours(order[i]) {
			if unseen[v] {
				unseen[v], order, parent = false, append(order, v), append(parent, int32(i))
			}
		}
	}
	children := make([]int32, len(order))
	needed := func(i int) bool { return children[i] > 0 || g.isTerminal[order[i]] }
	for i := len(order) - 1; i > 0; i-- {
		if needed(i) {
			children[parent[i]]++
		}
	}
	var t tree
	number := make([]int32, len(order))
	for i, v := range order {
		if needed(i) {
			number[i] = int32(len(t.nodes))
			t.nodes, t.parent = append(t.nodes, v), append(t.parent, number[parent[i]])
			t.forks = append(t.forks, children[i] > 1 || g.isTerminal[v] || g.isHub(v))
		}
	}
	return t
}
