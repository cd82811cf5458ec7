package escape

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/gridflood/gridflood/internal/simd"
	"github.com/gridflood/gridflood/travel"
)

// ticksEvenly reports whether the race runs in whole ticks, a person's step
// taking one and the hazard's a whole number.
func (r *Race) ticksEvenly() bool {
	o := &r.options
	return r.moves.Count == 4 && r.moves.Length[0] == r.moves.Length[3] && o.Costs == nil && o.Arrival == nil &&
		o.Pace == math.Trunc(o.Pace) && o.Pace <= 1<<20
}

// marginsByTiles is marginsByCells for a race in whole ticks. Its front holds
// the cells of one margin, and moves a step for each tick less.
func (r *Race) marginsByTiles(ctx context.Context) ([]float64, error) {
	r.report("hazard", 0, 1)
	field, err := new(travel.Searcher).Steps(ctx, r.open, slices.Collect(r.options.Hazard.Cells()), r.hazardMoves())
	if err != nil {
		return nil, err
	}
	r.report("hazard", 1, 1)
	t := tileMargins{Race: r, board: newBoard(r.walkable), stage: r.newStage(ctx, "margins"), pace: int64(r.options.Pace)}
	t.hazard.steps, t.canvas = field.Grid().Cells, newCanvas(t.board, r.walkable)
	if t.pace > 1 {
		t.hazard.tile(t.board, r.width, r.height, r.options.Moves.Workers)
	}
	for _, p := range r.waysOut() {
		t.exits = append(t.exits, lateCells{t.board.patchOf(p.X, p.Y), t.tickOf(t.hazard.steps[r.cell(p)])})
	}
	slices.SortFunc(t.exits, func(a, b lateCells) int { return cmp.Compare(b.tick, a.tick) })
	for len(t.exits) > 0 {
		if err := t.flood(); err != nil {
			return nil, err
		}
	}
	defer t.stage.finish()
	return t.canvas.finish(r.options.Moves.Workers), nil
}

type tileMargins struct {
	*Race
	board  *board
	stage  *stage
	canvas *canvas
	hazard hazardSteps
	pace   int64
	key    uint64 // of the front's visits

	exits []lateCells // that the front has yet to take in, the latest first
	// held is cells that the front met before its margin had fallen to the
	// hazard's time there. That is less than a step of the hazard away, so all
	// wait for the same tick.
	held     []patch
	heldTick int64
}

// lateCells join the front when it has come down to their tick.
type lateCells struct {
	patch
	tick int64
}

// neverTick stands for +Inf. Counting down from it never reaches a real tick.
const neverTick = 1 << 62

func (t *tileMargins) tickOf(steps int32) int64 {
	if steps < 0 {
		return neverTick
	}
	return int64(steps) * t.pace
}

// flood runs from the next exit until the front dies out.
func (t *tileMargins) flood() error {
	b := t.board
	for tick := t.exits[0].tick; ; tick-- {
		for left := len(b.waiting()); left > 0; {
			left -= len(b.spread(min(left, visitsPerBatch)))
		}
		t.key += simd.OneStep
		for ; len(t.exits) > 0 && t.exits[0].tick == tick; t.exits = t.exits[1:] {
			b.take(t.exits[0].patch, t.key)
		}
		if tick == t.heldTick {
			for _, p := range t.held {
				b.tiles[p.tile].Left |= p.cells
				b.take(p, t.key)
			}
			t.held = t.held[:0]
		}
		if len(b.waiting()) == 0 {
			if len(t.held) == 0 {
				return nil
			}
			tick = t.heldTick + 1 // Nothing happens before that: see held.
		}
		if err := t.stage.advance(t.write(tick)); err != nil {
			return err
		}
	}
}

// write gives the front its margin, and returns the number of its cells.
func (t *tileMargins) write(tick int64) int {
	if tick > neverTick/2 {
		return t.canvas.paint(t.board.waiting(), never)
	}
	// The hazard comes at most one of its steps sooner to a neighbour. So on a
	// tick at which it steps, no new cell of the front is early.
	if t.pace > 1 && tick > 0 && tick%t.pace != 0 {
		t.holdBack(int32(tick / t.pace))
	}
	delay := t.options.Delay
	return t.canvas.paint(t.board.waiting(), t.spare(float64(float64(tick)*t.moves.Length[0]), -delay, math.Abs(delay)))
}

// holdBack takes out of the front the cells that the hazard reaches in so many steps.
func (t *tileMargins) holdBack(steps int32) {
	front, kept := t.board.waiting(), 0
	t.hazard.warm(front)
	for _, v := range front {
		if early := t.hazard.reachedBy(steps, patch{v.Cells, int(v.Tile())}); early != 0 {
			v.Cells &^= early
			t.held = append(t.held, patch{early, int(v.Tile())})
		}
		if front[kept] = v; v.Cells != 0 {
			kept++
		}
	}
	clear(front[kept:])
	t.board.tail, t.heldTick = t.board.head+kept, int64(steps)*t.pace
}
