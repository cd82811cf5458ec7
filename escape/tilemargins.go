package escape

import (
	"context"
	"math"
	"slices"

	"github.com/gridflood/gridflood/internal/queue"
	"github.com/gridflood/gridflood/internal/simd"
)

// ticksEvenly reports whether the race runs in whole ticks, a person's step
// taking one and the hazard's a whole number.
func (r *Race) ticksEvenly() bool {
	o := &r.options
	return r.moves.Count == 4 && r.moves.Length[0] == r.moves.Length[3] && o.Costs == nil && o.Arrival == nil &&
		o.Pace == math.Trunc(o.Pace) && o.Pace <= 1<<20
}

// A rewind plays a race in whole ticks backward. Its front holds the cells of one
// margin, and moves a step for each tick less, over the cells from which the
// hazard has retreated. A cell that the hazard leaves joins the front at once if
// it is a way out, or lies beside a cell that the front has taken.
type rewind struct {
	*Race
	board *board   // has the cells that the hazard has left and the front has not taken
	taken []uint64 // the cells of each tile that the front has taken
	exits exitTable
	log   hazardLog

	// Fronts are numbered from 0, and a visit's value is the number of its front.
	ofFronts []float64    // their margins
	stamps   []simd.Stamp // visits that the canvas has yet to get
}

// marginsByTiles is marginsByCells for a race in whole ticks.
func (r *Race) marginsByTiles(ctx context.Context) (margins []float64, err error) {
	w := r.newRewind()
	b, watched := w.board, make([]uint64, len(w.board.tiles))
	for at, t := range b.tiles {
		// A hazard as quick as people has left all but the exits before the front comes.
		if watched[at] = w.exits[t.Corner]; r.options.Pace > 1 {
			watched[at] = t.Left
		}
	}
	margins, w.log = sharedMemory(r.cells())
	if w.log, err = r.logHazard(ctx, w.log, watched); err != nil {
		return nil, err
	}
	for at, cells := range watched {
		b.tiles[at].Left &^= cells
		if untouched := w.exits[b.tiles[at].Corner] &^ cells; untouched != 0 {
			b.take(patch{untouched, at}, w.nextKey())
		}
	}
	canvas, stage := newCanvas(b, r.width, r.height, r.options.Moves.Workers), r.newStage(ctx, "margins")
	defer canvas.stop()
	if err := w.run(canvas, stage); err != nil {
		return nil, err
	}
	for at, t := range b.tiles { // The cells that are cut off make a last front.
		if t.Left != 0 {
			w.stamps = append(w.stamps, simd.Stamp{Cells: t.Left, Key: w.nextKey() | uint64(at)})
		}
	}
	canvas.handIn(w.stamps)
	canvas.finish(margins, append(w.ofFronts, -never))
	stage.finish()
	return margins, nil
}

func (r *Race) newRewind() *rewind {
	b := newBoard(r.walkable)
	w := &rewind{Race: r, board: b, taken: make([]uint64, len(b.tiles)), exits: newExitTable()}
	for _, p := range r.waysOut() {
		w.exits.add(b, b.patchOf(p.X, p.Y))
	}
	return w
}

// nextKey returns the key of the next front's visits.
func (w *rewind) nextKey() uint64 { return uint64(len(w.ofFronts)) * simd.OneStep }

// neverTick stands for +Inf. Counting down from it never reaches a real tick.
const neverTick = 1 << 62

func (w *rewind) run(canvas *canvas, stage *stage) error {
	b, pace := w.board, int64(w.options.Pace)
	for tick := int64(neverTick); len(w.log) > 0 || b.head < b.tail; tick-- {
		if len(w.log) > 0 {
			next := int64(w.log[len(w.log)-1].Value()) * pace
			if b.head == b.tail {
				tick = next // Nothing happens before that.
			}
			if tick == next {
				w.retreat(w.log.pop())
			}
		}
		front := b.waiting()
		if len(front) == 0 {
			continue
		}
		if w.record(front, w.marginAt(tick)); len(w.stamps) >= canvas.load {
			if err := stage.Add(countCells(w.stamps)); err != nil {
				return err
			}
			w.stamps = canvas.handIn(w.stamps)
		}
		for left := len(front); left > 0; {
			left -= len(b.spread(min(left, visitsPerBatch)))
		}
	}
	return nil
}

// record marks the front's cells as taken, and gives them a margin.
func (w *rewind) record(front []simd.Stamp, margin float64) {
	stamps, taken := slices.Grow(w.stamps, len(front)), w.taken
	added := stamps[len(stamps) : len(stamps)+len(front)]
	for i, v := range front {
		taken[v.Tile()] |= v.Cells
		added[i] = v
	}
	if len(w.ofFronts) == cap(w.ofFronts) { // A maze has millions, for which append grows too slowly.
		w.ofFronts = slices.Grow(w.ofFronts, 3*len(w.ofFronts))
	}
	w.stamps, w.ofFronts = stamps[:len(stamps)+len(front)], append(w.ofFronts, margin)
}

func (w *rewind) marginAt(tick int64) float64 {
	if tick > neverTick/2 {
		return never
	}
	delay := w.options.Delay
	return w.spare(float64(float64(tick)*w.moves.Length[0]), -delay, math.Abs(delay))
}

// retreat undoes visits of the hazard. Their cells join the front or the board.
func (w *rewind) retreat(visits []simd.Stamp) {
	b, taken, key, joining := w.board, w.taken, w.nextKey(), 0
	b.makeRoom(len(visits))
	front := b.visits[b.tail:]
	for _, v := range visits {
		at := int(v.Tile())
		t, row := &b.tiles[at], (*[3]uint64)(taken[at-1:])
		beside := within(row[1]) | row[0]&lastColumn>>7 | row[2]&firstColumn<<7 | taken[at-b.stride]>>56 | taken[at+b.stride]<<56
		cells := v.Cells & (beside | w.exits[t.Corner])
		t.Left |= v.Cells ^ cells
		front[joining] = simd.Stamp{Cells: cells, Key: key | uint64(at)}
		joining += queue.Bit(cells != 0)
	}
	b.tail += joining
}
