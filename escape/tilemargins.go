package escape

import (
	"context"
	"math"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/mem"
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
	board  *board // has the cells that the hazard has left and the front has not taken
	marks  []tileMarks
	log    hazardLog
	canvas *canvas
}

type tileMarks struct{ taken, waysOut uint64 }

// marginsByTiles is marginsByCells for a race in whole ticks.
func (r *Race) marginsByTiles(ctx context.Context) (margins []float64, err error) {
	b := newWideBoard(r.walkable)
	w := rewind{Race: r, board: b, marks: mem.Make[tileMarks](len(b.tiles))}
	for _, p := range r.waysOut() {
		exit := b.patchOf(p.X, p.Y)
		w.marks[exit.tile].waysOut |= exit.cells
	}
	// A hazard as quick as people has left any other cell before the front comes.
	watched := make([]uint64, len(b.tiles))
	for at := range watched {
		if watched[at] = w.marks[at].waysOut; r.options.Pace > 1 {
			watched[at] = b.tiles[at].Left
		}
	}
	margins, log := sharedMemory(r.cells())
	if w.log, err = r.logHazard(ctx, log, watched); err != nil {
		return nil, err
	}
	for at, cells := range watched {
		b.tiles[at].Left &^= cells
		if never := w.marks[at].waysOut &^ cells; never != 0 {
			b.take(patch{never, at}, 0)
		}
	}
	w.canvas = newCanvas(b, r.width, r.height)
	stage := r.newStage(ctx, "margins")
	if err := w.run(stage); err != nil {
		return nil, err
	}
	w.canvas.finish(margins, r.options.Moves.Workers)
	stage.finish()
	return margins, nil
}

// neverTick stands for +Inf. Counting down from it never reaches a real tick.
const neverTick = 1 << 62

func (w *rewind) run(stage *stage) error {
	b, pace := w.board, int64(w.options.Pace)
	for tick := int64(neverTick); len(w.log) > 0 || b.head < b.tail; tick-- {
		if log := w.log; len(log) > 0 {
			steps := log[len(log)-1].Value()
			if b.head == b.tail {
				tick = int64(steps) * pace // Nothing happens before that.
			}
			if tick == int64(steps)*pace {
				w.retreat(w.log.pop())
			}
		}
		front := b.waiting()
		if len(front) == 0 {
			continue
		}
		if w.record(front, w.marginAt(tick)); len(w.canvas.stamps) >= 256 {
			if err := stage.advance(w.canvas.paint()); err != nil {
				return err
			}
		}
		for left := len(front); left > 0; {
			left -= len(b.spread(min(left, visitsPerBatch)))
		}
	}
	return nil
}

// record marks the front's cells as taken, and gives them a margin.
func (w *rewind) record(front []simd.Stamp, margin float64) {
	c, marks := w.canvas, w.marks
	stamps := slices.Grow(c.stamps, len(front))
	added := stamps[len(stamps) : len(stamps)+len(front)]
	for i, v := range front {
		marks[v.Tile()].taken |= v.Cells
		added[i] = v
	}
	c.stamps, c.palette = stamps[:len(stamps)+len(front)], append(c.palette, margin)
}

func (w *rewind) marginAt(tick int64) float64 {
	if tick > neverTick/2 {
		return never
	}
	delay := w.options.Delay
	return w.spare(float64(float64(tick)*w.moves.Length[0]), -delay, math.Abs(delay))
}

// retreat undoes visits of the hazard.
func (w *rewind) retreat(visits []simd.Stamp) {
	b := w.board
	b.makeRoom(len(visits))
	b.tail += release(b.visits[b.tail:], visits, b.tiles, w.marks, b.stride, w.canvas.nextKey())
}

// release writes to front the cells of the visits that join it, and returns how
// many visits that makes. The other cells are left on their tiles.
func release(front, visits []simd.Stamp, tiles []simd.BitTile, marks []tileMarks, stride int, key uint64) (n int) {
	for _, v := range visits {
		at := int(v.Tile())
		row := (*[3]tileMarks)(marks[at-1:])
		joined := v.Cells & (row[1].waysOut | within(row[1].taken) |
			row[0].taken&lastColumn>>7 | row[2].taken&firstColumn<<7 | marks[at-stride].taken>>56 | marks[at+stride].taken<<56)
		tiles[at].Left |= v.Cells ^ joined
		front[n] = simd.Stamp{Cells: joined, Key: key | uint64(at)}
		n += queue.Bit(joined != 0)
	}
	return n
}

// newWideBoard is newBoard with a stride of 2 modulo 4. The tiles of a straight
// front are a stride apart, or one more or less. Were that a power of two, they
// would all compete for one set of the cache.
func newWideBoard(open *grid.Mask) *board {
	b := &board{stride: ((open.Width()+7)/8+2)&^3 + 2}
	b.tiles = mem.Make[simd.BitTile](((open.Height()+7)/8 + 2) * b.stride)
	b.eachTile(open, func(at int, cells uint64) { b.tiles[at].Left = cells })
	return b
}
