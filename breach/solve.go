package breach

import (
	"cmp"
	"math"
)

const (
	maxExactGroups    = 8
	defaultTableBytes = 2 << 30
	// By these factors the dual ascent's moats grow in a turn.
	quickGrowth, evenGrowth = 8, 1.2
	greedyStarts            = 4
	// baseBudget is work that any graph may take, however small: some tens of
	// milliseconds. Larger graphs get more for each link.
	baseBudget = 1 << 21
)

// solution is a tree, and a weight that no tree goes below.
type solution struct {
	nodes                []int32
	bound                float64
	optimal, outOfMemory bool
}

// solve needs the terminals to be connected. free is the memory that is left beside
// graphBytes.
func solve(m *workMeter, g *graph, o Options, free int64) solution {
	groups, memory := len(g.terminals)-1, min(free, cmp.Or(o.MaxMemory, o.MaxTotalMemory, defaultTableBytes))
	if groups < 1 {
		return solution{optimal: true}
	}
	links := int64(len(g.links))
	exact := groups <= maxExactGroups && !o.Heuristic
	if exact && groups <= 2 {
		// Three searches at most, which is less than finding bounds would take.
		m.stage(0.9, int64(groups)*links)
		if nodes := new(dreyfusWagner).run(m, g, math.MaxFloat64/2, memory); nodes != nil {
			return solution{nodes: spanningTree(g, nodes).nodes, optimal: true}
		}
		memory = 0
	}
	var joined []float64
	if memory -= 8 * int64(groups) * int64(len(g.weight)); exact && memory > 0 {
		joined = infinities(nil, groups*len(g.weight))
	}

	m.stage(0.5, 3*links)
	a := ascend(m, g, quickGrowth, baseBudget+12*links, joined)
	m.stage(0.7, baseBudget+2*links)
	room := min(free, 1<<60) - 8*int64(len(joined)) + localSearchShare*int64(len(g.weight))
	nodes := heuristicTree(m, g, a.nearRoot(0), room)
	weight := g.weigh(nodes)
	if a.bound >= weight {
		return solution{nodes: nodes, optimal: true}
	}
	bound := a.bound
	if joined != nil {
		m.stage(1, links<<groups/32)
		if groups >= 7 && links > baseBudget/8 && a.bound < 0.93*weight {
			// So wide a gap would make the tables huge. Slower growth often narrows it.
			a = ascend(m, g, evenGrowth, baseBudget+24*links, infinities(joined, len(joined)))
			if other := heuristicTree(m, g, a.nearRoot(0), room); !m.stopped() && g.weigh(other) < weight {
				nodes, weight = other, g.weigh(other)
			}
			bound = max(bound, a.bound)
		}
		a.nearRoot(weight*slack - a.bound)
		search := dreyfusWagner{rest: &completionBound{dualAscent: a}}
		if best := search.run(m, g, weight, memory); best != nil {
			return solution{nodes: spanningTree(g, best).nodes, optimal: true}
		}
	}
	if !g.whole {
		bound /= slack
	}
	return solution{nodes: nodes, bound: bound, outOfMemory: exact}
}

// heuristicTree builds a tree on the likely nodes, where search is cheap and
// sees far, and then lets it stray from them. room is memory for the local search.
func heuristicTree(m *workMeter, g *graph, likely []int32, room int64) (best []int32) {
	if m.stopped() {
		return nil
	}
	core := g.narrowed(likely)
	starts, end := min(greedyStarts, len(core.terminals)), m.Done()+baseBudget/2
	for i := 0; i < starts && m.Done() < end; i++ {
		nodes := spanningTree(&core.graph, greedyTree(m, &core.graph, core.terminals[i*len(core.terminals)/starts])).nodes
		if i == 0 || core.weigh(nodes) < core.weigh(best) {
			best = nodes
		}
	}
	budget := max(baseBudget, int64(len(g.links))/2)
	return improve(m, g, core.lift(improve(m, &core.graph, best, budget, room)), budget, room)
}
