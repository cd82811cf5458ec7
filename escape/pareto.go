package escape

import (
	"cmp"
	"context"
	"image"
	"math"
	"math/bits"
	"slices"

	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/internal/queue"
)

// paretoSearch is a label-setting search on two criteria, time and margin, backward
// from the exits. It finds each cell's Pareto front: from the quickest on, every way
// out that has a greater margin than all quicker ones. A person's route is the first
// of these that is in time, so one search serves a whole crowd. Its time is linear in
// the number of such ways, of which most maps have one to three a cell.
//
// It is for maps without costs. With them there can be hundreds. Without them,
// steps have at most three lengths, and a plain queue for each keeps ways in order.
type paretoSearch struct {
	*Race
	cellBounds []cellBound
	classes    []stepClass // from the shortest to the longest
	shortcuts  *shortcutTable
	tree       *wayTree
	count      int // of the ways found, and a dummy before them

	next   level
	gain   float64 // by which a margin must beat another in the next level
	unused [][]label

	wanted []bool            // the cells of waits
	waits  map[int32]float64 // of the people on each cell that has no route yet
	routes map[int32]link

	// A search that finds too many ways turns coarse. It rounds margins down, so
	// that a way's time and margin add up to a multiple of grain, and gives people
	// no routes, but upper bounds on their times.
	grain  float64
	bounds map[int32]float64
	// From those a second search has the longest way from each cell that anybody
	// may need, which is longest-overrun[cell].
	longest float64
	overrun []float64

	memory, treeMemory *budget.Account
}

// A cellBound holds in one cache line what the search asks of a cell.
type cellBound struct {
	toBeat float64 // a little above the best margin so far, lest rounding pass for a gain
	hazard float64
}

// A label is a way out from a cell. Its time is that of its level.
type label struct {
	margin float64
	cell   int32
	link   link
}

// A level is all the ways of one time. They are numbered from first on.
type level struct {
	time  float64
	first int
	ways  []label
}

// A stepClass is the steps of one length, and the levels that have yet to take them.
type stepClass struct {
	length     float64
	directions uint8 // a bit for each
	levels     queue.FIFO[level]
}

// due returns the time of the next ways that the stepClass makes.
func (s *stepClass) due() float64 {
	if s.levels.Len() == 0 {
		return never
	}
	return s.levels.First().time + s.length
}

// A shortcutTable saves offers that must fail. For a way whose first step has
// direction d, and leads to a cell that allows some steps, [d][steps] holds the
// directions of that cell and of the neighbours that reach it sooner in one step.
type shortcutTable [8][256]uint8

func (g *terrain) shortcutTable() *shortcutTable {
	table, length := new(shortcutTable), g.rounded.Length[:g.moves.Count]
	delta := func(d int) image.Point { return image.Pt(moves.Delta(d)) }
	for d := range length {
		var beaten [8]uint8 // by each step
		for step := range length {
			for to := range length {
				if delta(d).Add(delta(step)) == delta(to) && length[step] < 0.999*(length[d]+length[to]) {
					beaten[step] = 1 << to
				}
			}
		}
		table[d][0] = 1 << d
		for steps := uint(1); steps < 256; steps++ {
			table[d][steps] = table[d][steps&(steps-1)] | beaten[bits.TrailingZeros(steps)]
		}
	}
	return table
}

// newParetoSearch returns nil if there is no room for one.
func (r *Race) newParetoSearch(people []person) *paretoSearch {
	t := &paretoSearch{
		Race: r, memory: r.scratch("the ways out"), treeMemory: r.scratch("the ways out"), tree: new(wayTree),
		shortcuts: r.shortcutTable(),
		waits:     map[int32]float64{}, routes: map[int32]link{}, bounds: map[int32]float64{},
	}
	t.cellBounds, t.wanted = budget.Zeroed(t.memory, t.cellBounds, r.cells()), budget.Zeroed(t.memory, t.wanted, r.cells())
	if t.memory.Err() != nil {
		release(t.memory)
		return nil
	}
	t.addLink(0)
	for cell, time := range r.arrival {
		t.cellBounds[cell].hazard = time
	}
	for _, p := range people {
		t.wanted[p.cell], t.waits[p.cell] = true, p.wait
	}
	for d, length := range r.rounded.Length[:r.moves.Count] {
		i, found := slices.BinarySearchFunc(t.classes, length, func(s stepClass, length float64) int { return cmp.Compare(s.length, length) })
		if !found {
			t.classes = slices.Insert(t.classes, i, stepClass{length: length})
		}
		t.classes[i].directions |= 1 << d
	}
	return t
}

const (
	// mostWays keeps the links within a gigabyte.
	mostWays = 1 << 28
	// usualWays is so many for each cell that few maps have more.
	usualWays = 8
	// A search's grain is this share of the time at which it turns coarse.
	grainShare = 1.0 / 20
)

// budget returns the number of ways past which those who wait are served more
// cheaply by exit fields and searches of their own.
func (t *paretoSearch) budget() int {
	return int(min(int64(t.cells())*int64(min(usualWays+len(t.waits)/2, 256)), mostWays))
}

func (t *paretoSearch) refused() bool { return t.memory.Err() != nil || t.treeMemory.Err() != nil }

// run searches until everybody is served, or its budget of ways or memory is spent.
func (t *paretoSearch) run(ctx context.Context) error {
	stepsOut := []float64{0, 1} // the times of exits, and of the border
	goals, most, nextCheck := len(t.waits), t.budget(), 0
	for len(t.waits) > 0 && !t.refused() {
		if t.count >= nextCheck {
			nextCheck += 1 << 15
			if t.report("trade-offs", goals-len(t.waits), goals); ctx.Err() != nil {
				return ctx.Err()
			}
			if t.overrun == nil && t.grain == 0 {
				if most = t.budget(); t.count/usualWays > t.cells() && len(t.waits) > 2*fewPeople {
					t.grain = grainShare * t.next.time
				}
			}
		}
		time := never
		if len(stepsOut) > 0 {
			time = stepsOut[0]
		}
		for i := range t.classes {
			time = min(time, t.classes[i].due())
		}
		if time == never {
			break
		}
		t.start(time)
		tie := time + t.slack(time)
		for ; len(stepsOut) > 0 && stepsOut[0] <= tie; stepsOut = stepsOut[1:] {
			for p := range t.waysOut {
				s := &t.cellBounds[t.cell(p)]
				if t.stepOut(p) == stepsOut[0] && s.beatenBy(never) && budget.Grow(t.memory, &t.next.ways, 1) {
					t.take(label{never, t.cell(p), 0}, s)
				}
			}
		}
		for i := range t.classes {
			if s := &t.classes[i]; s.due() <= tie {
				onward := s.levels.Pop()
				t.extend(onward, s)
				if i == len(t.classes)-1 { // The longest step is the last to need a level.
					t.unused = append(t.unused, onward.ways)
				}
			}
		}
		if t.count+len(t.next.ways) > most {
			break
		}
		t.accept()
	}
	t.report("trade-offs", goals, goals)
	return nil
}

// start begins the level of a time.
func (t *paretoSearch) start(time float64) {
	t.next, t.gain = level{time: time, first: t.count}, t.slack(time)/2
	if last := len(t.unused) - 1; last >= 0 {
		t.next.ways, t.unused = t.unused[last][:0], t.unused[:last]
	}
}

// beatenBy reports whether a way is safer than all before it. The margin is that
// of the way's other cells.
func (s *cellBound) beatenBy(margin float64) bool { return margin > s.toBeat && s.hazard > s.toBeat }

// take adds such a way to the next level, which must have room.
func (t *paretoSearch) take(w label, s *cellBound) {
	w.margin = min(w.margin, s.hazard)
	// A cell's safest way stays as it is, so that everybody gets a bound.
	if t.grain > 0 && w.margin < t.margins[w.cell]*(1-t.tolerance)-t.tolerance*t.next.time {
		grains := math.Floor((t.next.time+w.margin)/t.grain + 1e-3)
		if w.margin = min(w.margin, float64(grains*t.grain)-t.next.time); w.margin <= s.toBeat {
			return
		}
	}
	s.toBeat, t.next.ways = w.margin+t.gain, append(t.next.ways, w)
}

// doubt is far more than the relative error of any sum.
func (t *paretoSearch) doubt() float64 { return 16 * t.tolerance }

// extend offers the ways that lead by a stepClass to those of a level.
func (t *paretoSearch) extend(onward level, s *stepClass) {
	for i, w := range onward.ways {
		if cap(t.next.ways)-len(t.next.ways) < 8 && !budget.Grow(t.memory, &t.next.ways, 8) {
			return
		}
		next, margin, to := t.allowed[w.cell]&s.directions, w.margin-s.length, link(onward.first+i)<<3
		if d := w.link & 7; w.link != 0 {
			next &^= t.shortcuts[d][t.allowed[w.cell+t.offsets[d]]]
		}
		for ; next != 0; next &= next - 1 {
			d := bits.TrailingZeros8(next)
			if cell := w.cell + t.offsets[d&7]; t.cellBounds[cell].beatenBy(margin) {
				t.take(label{margin, cell, to | link(d^1)}, &t.cellBounds[cell])
			}
		}
	}
}

// accept ends a level, keeping the best of its ways from each cell.
func (t *paretoSearch) accept() {
	kept := t.next.ways[:0]
	for _, w := range t.next.ways {
		bound := &t.cellBounds[w.cell]
		if w.margin+t.gain < bound.toBeat {
			continue
		}
		if t.overrun != nil && t.next.time > t.longest-t.overrun[w.cell] {
			bound.toBeat = never
			continue
		}
		if kept = append(kept, w); t.grain > 0 {
			t.count++
		} else {
			t.addLink(w.link)
		}
		if t.wanted[w.cell] && t.inTime(w.margin, t.waits[w.cell], 0, t.next.time) {
			if t.wanted[w.cell] = false; t.grain > 0 {
				t.bounds[w.cell] = t.next.time
			} else if t.overrun == nil || t.next.time <= t.bounds[w.cell]+t.doubt()*t.longest {
				t.routes[w.cell] = w.link
			}
			delete(t.waits, w.cell)
		}
	}
	if t.next.ways = kept; len(kept) == 0 {
		t.unused = append(t.unused, kept)
		return
	}
	for i := range t.classes {
		t.classes[i].levels.Push(t.next)
	}
}

func (t *paretoSearch) addLink(l link) {
	links := &t.tree.links
	if t.count%linksPerChunk == 0 {
		*links = append(*links, budget.Resize[link](t.treeMemory, nil, linksPerChunk))
	}
	if chunk := (*links)[len(*links)-1]; len(chunk) > 0 {
		chunk[t.count%linksPerChunk] = l
	}
	t.count++
}

// keepRoutes drops the links that are on nobody's route, and returns their memory.
func (t *paretoSearch) keepRoutes() {
	if !t.memory.Take(int64(t.count) / 5) {
		return
	}
	chunks := len(t.tree.links)
	t.tree.links = t.tree.links.compact(t.routes)
	t.treeMemory.Return(int64(chunks-len(t.tree.links)) * 4 * linksPerChunk)
}

// route returns a person's route, which is not Found if the search ended too soon.
func (t *paretoSearch) route(_ *aStar, p person) Route {
	l, found := t.routes[p.cell]
	if !found {
		return Route{}
	}
	return t.measure(p.cell, Route{shared: t.tree, joins: l})
}
