package escape

import (
	"cmp"
	"context"
	"slices"

	"github.com/gridflood/gridflood/internal/mem"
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
	links      []link      // of each way found; the first is a dummy

	next   level
	gain   float64 // by which a margin must beat another in the next level
	unused [][]label

	wanted []bool            // the cells of waits
	waits  map[int32]float64 // of the people on each cell that has no route yet
	routes map[int32]link
}

// A cellBound holds in one cache line what the search asks of a cell.
type cellBound struct {
	toBeat float64 // a little above the best margin so far, lest rounding pass for a gain
	hazard float64
}

// A link holds a way's first step, and above its three bits the number of the
// way that this leads to. It is 0 for a way that starts at an exit.
type link uint32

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
	directions []int
	levels     queue.FIFO[level]
}

// due returns the time of the next ways that the stepClass makes.
func (s *stepClass) due() float64 {
	if s.levels.Len() == 0 {
		return never
	}
	return s.levels.First().time + s.length
}

func (r *Race) newParetoSearch(people []person) *paretoSearch {
	t := &paretoSearch{
		Race: r, cellBounds: mem.Make[cellBound](r.cells()), links: mem.Make[link](4*min(r.cells(), mostWays/4) + 1)[:1],
		wanted: make([]bool, r.cells()), waits: map[int32]float64{}, routes: map[int32]link{},
	}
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
		t.classes[i].directions = append(t.classes[i].directions, d)
	}
	return t
}

// mostWays keeps the links within a gigabyte.
const mostWays = 1 << 28

// budget returns the number of ways past which those who still wait are served
// more cheaply by an exit field and searches of their own.
func (t *paretoSearch) budget() int {
	return int(min(int64(t.cells())*int64(min(8+len(t.waits)/2, 48)), mostWays))
}

// run searches until everybody has a route, or the budget is spent.
func (t *paretoSearch) run(ctx context.Context) error {
	exits := t.waysOut() // the quickest first
	goals, nextCheck := len(t.waits), 0
	for len(t.waits) > 0 {
		if len(t.links) >= nextCheck {
			nextCheck += 1 << 15
			if t.report("trade-offs", goals-len(t.waits), goals); ctx.Err() != nil {
				return ctx.Err()
			}
		}
		time := never
		if len(exits) > 0 {
			time = t.stepOut(exits[0])
		}
		for i := range t.classes {
			time = min(time, t.classes[i].due())
		}
		if time == never {
			break
		}
		t.start(time)
		tie := time + t.slack(time)
		for ; len(exits) > 0 && t.stepOut(exits[0]) <= tie; exits = exits[1:] {
			t.offer(t.cell(exits[0]), never, 0)
		}
		for i := range t.classes {
			if s := &t.classes[i]; s.due() <= tie {
				onward := s.levels.Pop()
				t.extend(onward, s)
				if i == len(t.classes)-1 { // The longest stepClass is the last to need a level.
					t.unused = append(t.unused, onward.ways)
				}
			}
		}
		if len(t.links)+len(t.next.ways) > t.budget() {
			break
		}
		t.accept()
	}
	t.report("trade-offs", goals, goals)
	return nil
}

// start begins the level of a time.
func (t *paretoSearch) start(time float64) {
	t.next, t.gain = level{time: time, first: len(t.links)}, t.slack(time)/2
	if last := len(t.unused) - 1; last >= 0 {
		t.next.ways, t.unused = t.unused[last][:0], t.unused[:last]
	}
}

// offer adds a way to the next level if it beats all before it. The margin is
// that of the way's other cells.
func (t *paretoSearch) offer(cell int32, margin float64, l link) {
	if s := &t.cellBounds[cell]; margin > s.toBeat && s.hazard > s.toBeat {
		margin = min(margin, s.hazard)
		s.toBeat, t.next.ways = margin+t.gain, append(t.next.ways, label{margin, cell, l})
	}
}

// extend offers the ways that lead by a stepClass to those of a level.
func (t *paretoSearch) extend(onward level, s *stepClass) {
	for i, w := range onward.ways {
		allowed, margin, to := t.allowed[w.cell], w.margin-s.length, link(onward.first+i)<<3
		for _, d := range s.directions {
			if allowed>>(d&7)&1 != 0 {
				t.offer(w.cell+t.offsets[d&7], margin, to|link(d^1))
			}
		}
	}
}

// accept ends a level, keeping the best of its ways from each cell.
func (t *paretoSearch) accept() {
	kept := t.next.ways[:0]
	for _, w := range t.next.ways {
		if w.margin+t.gain < t.cellBounds[w.cell].toBeat {
			continue
		}
		kept, t.links = append(kept, w), append(t.links, w.link)
		if t.wanted[w.cell] && t.inTime(w.margin, t.waits[w.cell], 0, t.next.time) {
			t.wanted[w.cell], t.routes[w.cell] = false, w.link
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

// route returns a person's route, which is not Found if the search ended too soon.
func (t *paretoSearch) route(s *aStar, p person) Route {
	l, found := t.routes[p.cell]
	if !found {
		return Route{}
	}
	for s.steps = s.steps[:0]; l != 0; l = t.links[l>>3] {
		s.steps = append(s.steps, uint8(l&7))
	}
	return t.measure(p.cell, slices.Clone(s.steps))
}
