package breach

import (
	"cmp"
	"math"
)

const (
	maxExactGroups = 8
	defaultMemory  = 2 << 30
)

// Efforts. Budgets count passes over all links.
const (
	firstAllowance = 16
	growthPercent  = 100
	ascentBudget   = 40
	coreShare      = 16
	greedyStarts   = 4
	improveBudget  = 10
	windowBase     = 64
	windowPerNode  = 16
)

// solution is a tree, and a weight that no tree goes below.
type solution struct {
	nodes   []int32
	bound   float64
	optimal bool
}

// solve needs the terminals to be connected.
func solve(m *meter, g *graph, o Options) solution {
	groups, memory := len(g.terminals)-1, cmp.Or(o.MaxMemory, defaultMemory)
	if groups < 1 {
		return solution{optimal: true}
	}
	if groups <= 2 && !o.Heuristic {
		if nodes := new(exactSearch).run(m, g, math.MaxFloat64/2, memory); nodes != nil {
			return solution{nodes: span(g, nodes).nodes, optimal: true}
		}
	}
	size := len(g.links) + 1<<16
	a := ascend(m, g, ascentBudget*size)
	likely := a.nearRoot(len(g.weight)/coreShare+4096, 0)
	if m.stopped {
		return solution{}
	}
	core := g.narrowed(likely)
	var best []int32
	starts := min(greedyStarts, len(core.terminals))
	for i := range starts {
		nodes := span(&core.graph, greedyTree(m, &core.graph, core.terminals[i*len(core.terminals)/starts])).nodes
		if best == nil || core.weigh(nodes) < core.weigh(best) {
			best = nodes
		}
	}
	best = core.lift(improve(m, &core.graph, best, improveBudget*size))
	s := solution{best, a.bound, a.bound >= g.weigh(best)}
	if s.optimal || o.Heuristic || groups > maxExactGroups {
		return s
	}
	likely = a.nearRoot(0, g.weigh(best)*slack-a.bound)
	if m.stopped {
		return solution{}
	}
	core = g.narrowed(likely)
	if nodes := new(exactSearch).run(m, &core.graph, g.weigh(best), memory); nodes != nil {
		s = solution{nodes: span(g, core.lift(nodes)).nodes, optimal: true}
	}
	return s
}
