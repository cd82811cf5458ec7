package escape

import (
	"context"
	"math"

	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/queue"
	"github.com/gridflood/gridflood/internal/tiles"
)

// ticksEvenly reports whether the race runs in whole ticks, a person's step
// taking one and the hazard's a whole number.
func (r *Race) ticksEvenly() bool {
	o := &r.options
	return r.plain && r.moves.Count == 4 && r.moves.Length[0] == r.moves.Length[3] && o.Costs == nil && o.Arrival == nil &&
		o.Pace == math.Trunc(o.Pace) && o.Pace <= 1<<20
}

// A reverseBFS finds margins in O(cells) by playing a race in whole ticks backward.
// Its front holds the cells of one margin, and moves a step for each tick less, over
// the cells from which the hazard has retreated. A cell that the hazard leaves joins
// the front at once if it is a way out, or lies beside a cell that the front has taken.
type reverseBFS struct {
	*Race
	bfs     *tiles.Front // has the cells that the hazard has left and the front has not taken
	taken   []uint64     // the cells of each tile that the front has taken
	exits   exitTable
	log     hazardLog
	account *budget.Account

	// Fronts are numbered from 0, and a visit's Steps is the number of its front.
	ofFronts []float64     // their margins
	visits   []tiles.Visit // visits that the painter has yet to get
}

// marginsByTiles is marginsByCells for a race in whole ticks.
func (r *Race) marginsByTiles(ctx context.Context, memory *budget.Account) (margins []float64, err error) {
	w, err := r.newReverseBFS(memory)
	if err != nil {
		return nil, err
	}
	f, watched := w.bfs, make([]uint64, len(w.bfs.Tiles))
	for at, t := range f.Tiles {
		// A hazard as quick as people has left all but the exits before the front comes.
		if watched[at] = w.exits[t.Tag]; r.options.Pace > 1 {
			watched[at] = t.Left
		}
	}
	margins, w.log = sharedMemory(r.cells())
	if w.log, err = r.logHazard(ctx, w.log, watched, memory); err != nil {
		return nil, err
	}
	for at, cells := range watched {
		f.Tiles[at].Left &^= cells
		if untouched := w.exits[f.Tiles[at].Tag] &^ cells; untouched != 0 {
			f.Reach(at, untouched, w.nextKey())
		}
	}
	painter, stage := newMarginPainter(r.width, r.height, r.options.Moves.Workers), r.newStage(ctx, "margins")
	defer painter.stop()
	if err := w.run(painter, stage); err != nil {
		return nil, err
	}
	for at, t := range f.Tiles { // The cells that are cut off make a last front.
		if t.Left != 0 && memory.Err() == nil && budget.Grow(memory, &w.visits, 1) {
			w.visits = append(w.visits, tiles.Visit{Cells: t.Left, Key: w.nextKey() | uint64(at)})
		}
	}
	if !budget.Grow(memory, &w.ofFronts, 2) || memory.Err() != nil {
		return nil, memory.Err()
	}
	painter.handIn(w.visits)
	painter.finish(margins, append(w.ofFronts, -never))
	stage.finish()
	return margins, nil
}

func (r *Race) newReverseBFS(memory *budget.Account) (*reverseBFS, error) {
	// The painter, and two words for each tile.
	memory.Take(r.bytes(4) + budget.Bytes(tiles.Bytes(r.width, r.height, false)))
	f := new(tiles.Front)
	if f.Reset(r.walkable, nil, memory); memory.Err() != nil {
		return nil, memory.Err()
	}
	w := &reverseBFS{Race: r, bfs: f, taken: make([]uint64, len(f.Tiles)), exits: newExitTable(), account: memory}
	for p := range r.waysOut {
		tile, cell := f.Locate(p.X, p.Y)
		w.exits.add(f, tile, cell, memory)
	}
	return w, memory.Err()
}

// nextKey returns the key of the next front's visits.
func (w *reverseBFS) nextKey() uint64 { return uint64(len(w.ofFronts)) * tiles.OneStep }

// neverTick stands for +Inf. Counting down from it never reaches a real tick.
const neverTick = 1 << 62

func (w *reverseBFS) run(painter *marginPainter, stage *stage) error {
	f, pace := w.bfs, int64(w.options.Pace)
	for tick := int64(neverTick); len(w.log) > 0 || len(f.Waiting()) > 0; tick-- {
		if len(w.log) > 0 {
			next := int64(w.log[len(w.log)-1].Steps()) * pace
			if len(f.Waiting()) == 0 {
				tick = next // Nothing happens before that.
			}
			if tick == next {
				w.retreat(w.log.pop())
			}
		}
		front := f.Waiting()
		if len(front) == 0 {
			continue
		}
		if !budget.Grow(w.account, &w.visits, len(front)) || !budget.Grow(w.account, &w.ofFronts, 1) || w.account.Err() != nil {
			return w.account.Err()
		}
		if w.record(front, w.marginAt(tick)); len(w.visits) >= painter.load {
			if err := stage.Add(countCells(w.visits)); err != nil {
				return err
			}
			w.visits = painter.handIn(w.visits)
		}
		for left := len(front); left > 0; {
			left -= len(f.Spread(min(left, visitsPerBatch)))
		}
	}
	return nil
}

// record marks the front's cells as taken, and gives them a margin. Its lists
// must have room.
func (w *reverseBFS) record(front []tiles.Visit, margin float64) {
	visits, taken := w.visits, w.taken
	added := visits[len(visits) : len(visits)+len(front)]
	for i, v := range front {
		taken[v.Tile()] |= v.Cells
		added[i] = v
	}
	w.visits, w.ofFronts = visits[:len(visits)+len(front)], append(w.ofFronts, margin)
}

func (w *reverseBFS) marginAt(tick int64) float64 {
	if tick > neverTick/2 {
		return never
	}
	delay := w.options.Delay
	return w.spare(float64(float64(tick)*w.moves.Length[0]), -delay, math.Abs(delay))
}

// retreat undoes visits of the hazard, which it overwrites. Their cells join the
// front, or are left for it to reach.
func (w *reverseBFS) retreat(visits []tiles.Visit) {
	f, taken, key, joining := w.bfs, w.taken, w.nextKey(), 0
	for _, v := range visits {
		at := int(v.Tile())
		t, row := &f.Tiles[at], (*[3]uint64)(taken[at-1:])
		beside := tiles.Neighbours(row[1]) | row[0]&tiles.LastColumn>>7 | row[2]&tiles.FirstColumn<<7 | taken[at-f.Stride]>>56 | taken[at+f.Stride]<<56
		cells := v.Cells & (beside | w.exits[t.Tag])
		t.Left |= v.Cells ^ cells
		visits[joining] = tiles.Visit{Cells: cells, Key: key | uint64(at)}
		joining += queue.Bit(cells != 0)
	}
	f.Push(visits[:joining])
}
