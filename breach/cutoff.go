package breach

import (
	"image"

	"github.com/gridflood/gridflood/internal/mem"
)

// cutOff returns the places that no doors can join to the target or, if they
// are to be joined together, to the most groups.
func (l *mapGraph) cutOff(m *workMeter, from []image.Point, together bool) (places []image.Point) {
	hasWalls := l.open.Count()+l.doors.Count() < int64(l.open.Width())*int64(l.open.Height())
	if len(from) == 0 || !hasWalls {
		return nil
	}
	part := l.parts(m)
	chief := part[l.terminals[0]]
	if together {
		groups := map[int32]int{}
		for _, t := range l.terminals {
			groups[part[t]]++
		}
		for _, t := range l.terminals {
			if groups[part[t]] > groups[chief] {
				chief = part[t]
			}
		}
	}
	for _, p := range from {
		if part[l.nodeAt(p.X, p.Y)] != chief {
			places = append(places, p)
		}
	}
	return places
}

// parts returns for each node the lowest in its connected component, by union-find.
func (g *graph) parts(m *workMeter) []int32 {
	part := mem.Make[int32](len(g.weight))
	for v := int32(0); int(v) < len(part) && m.spend(1); v++ {
		lowest := v
		part[v] = v
		for _, u := range g.neighbours(v) {
			if u > v {
				continue
			}
			for ; part[u] != u; u = part[u] {
				part[u] = part[part[u]]
			}
			part[max(u, lowest)], lowest = min(u, lowest), min(u, lowest)
		}
	}
	for v := range part {
		part[v] = part[part[v]]
	}
	return part
}
