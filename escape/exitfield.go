package escape

import (
	"cmp"

	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/moves"
)

// An exitField holds for each cell the quickest way out that may be safe for one of a
// group. Whoever can take it in time has found the best route, and for anybody
// else its time is a lower bound, and so the heuristic of A*. Making one is a pass
// of Dijkstra's algorithm over the map.
type exitField struct {
	ways     []way
	*wayTree // whose next is the direction of each cell's first step, byLink or out
}

type way struct{ time, margin float64 }

// slack returns how far apart two sums near a time can be, and yet be equal but
// for rounding: 0.1+0.2 is as quick as 0.3.
func (g *terrain) slack(time float64) float64 { return float64(g.tolerance / 2 * time) }

// better reports whether a way is quicker than another, or as quick and safer.
func (g *terrain) better(w, other way) bool {
	slack := g.slack(w.time)
	return w.time+slack < other.time || w.time-slack <= other.time && w.margin > other.margin+slack
}

// out and byLink stand where a direction might.
const (
	out    = 8
	byLink = moves.FirstLink
)

// newExitField searches backward from the exits, over the steps that somebody of the
// group can take in time. If earliest is nil, it assumes that they could be
// anywhere as soon as the first of them sets off.
// The field's ways last until the next field is made, and memory pays for the rest.
func (c *crowd) newExitField(earliest []float64, group []person, memory *budget.Account) (*exitField, error) {
	r, w := c.Race, &c.queue
	c.ways = budget.Resize(w.memory, c.ways, r.cells())
	g := &exitField{c.ways, &wayTree{next: budget.Resize[uint8](memory, nil, r.cells())}}
	if r.links.Len() > 0 && memory.Take(2*moves.LinkBytes*int64(r.links.Len())) {
		g.taken = map[int32]int32{}
	}
	if err := cmp.Or(memory.Err(), w.begin(r.newStage(c.ctx, "ways out"))); err != nil {
		return nil, err
	}
	for i := range g.ways {
		g.ways[i] = way{time: never}
	}
	first := never
	for _, p := range group {
		first = min(first, p.wait)
	}
	usable := func(from, to int32, step float64) bool {
		if earliest == nil {
			return r.margins[from] > 0 && r.inTime(r.margins[to], first, 0, 0)
		}
		return earliest[from] < never && r.mayMeet(r.margins[to], earliest[from]+step, first)
	}
	for p := range r.waysOut {
		if cell := r.cell(p); usable(cell, cell, 0) {
			g.ways[cell], g.next[cell] = way{r.stepOut(p), r.arrival[cell]}, out
			w.seed(cell, g.ways[cell].time)
		}
	}
	err := w.run(func(cell int32) {
		onward := g.ways[cell]
		for d := range r.steps(cell) {
			from := r.next(cell, d)
			step, old := r.step(r.length(&r.rounded, from, d^1), from, cell, d), &g.ways[from]
			time := onward.time + step
			if time-r.slack(time) > old.time {
				continue
			}
			margin := min(onward.margin-step, r.arrival[from])
			if r.better(way{time, margin}, *old) && usable(from, cell, step) {
				if time < old.time || !w.waiting[from] {
					w.push(from, time)
				}
				*old, g.next[from] = way{min(time, old.time), margin}, uint8(min(d^1, byLink))
				if d >= byLink {
					g.taken[from] = int32(d ^ 1)
				}
			}
		}
	})
	w.stage.finish()
	return g, err
}

// mayMeet is inTime for the time on the clock of somebody who waited at least so
// long. It errs only toward yes.
func (g *terrain) mayMeet(deadline, clock, wait float64) bool {
	if wait == 0 {
		return deadline > clock
	}
	return g.inTime(deadline, clock, 0, clock)
}

// earliest returns the first time at which any of a group can be in each cell
// and still get out, or +Inf. It returns nil for those who may wait for ever.
func (c *crowd) earliest(group []person) ([]float64, error) {
	if group[0].wait == never {
		return nil, nil
	}
	return c.walkFrom(group, func(p person) float64 { return p.wait }, true)
}

// walkFrom is Dijkstra's algorithm forward from a group, of whom each sets off at
// a time from 0 up. If heedHazard is set, they go only where they can still get
// out. The times last until the next call.
func (c *crowd) walkFrom(group []person, setOff func(person) float64, heedHazard bool) ([]float64, error) {
	r, w := c.Race, &c.queue
	times := budget.Resize(w.memory, c.times, r.cells())
	if err := w.begin(r.newStage(c.ctx, "ways in reach")); err != nil {
		return nil, err
	}
	c.times = times
	for i := range times {
		times[i] = never
	}
	for _, p := range group {
		times[p.cell] = setOff(p)
		w.seed(p.cell, times[p.cell])
	}
	err := w.run(func(cell int32) {
		for d := range r.steps(cell) {
			to := r.next(cell, d)
			time := times[cell] + r.step(r.length(&r.rounded, cell, d), cell, to, d)
			if time < times[to] && (!heedHazard || r.mayMeet(r.margins[to], time, group[0].wait)) {
				times[to] = time
				w.push(to, time)
			}
		}
	})
	w.stage.finish()
	return times, err
}
