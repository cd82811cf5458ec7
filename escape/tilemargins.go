package escape

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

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
	field, err := new(travel.Searcher).Steps(ctx, r.open, cellsOf(r.options.Hazard), r.hazardMoves())
	if err != nil {
		return nil, err
	}
	r.report("hazard", 1, 1)
	t := tileMargins{
		Race: r, board: newBoard(r.walkable), stage: r.newStage(ctx, "margins"),
		hazard: field.Grid().Cells, values: r.blankMargins(), pace: int64(r.options.Pace),
	}
	for _, p := range r.waysOut() {
		t.exits = append(t.exits, lateCells{t.board.patchOf(p.X, p.Y), t.tickOf(t.hazard[r.cell(p)])})
	}
	slices.SortFunc(t.exits, func(a, b lateCells) int { return cmp.Compare(b.tick, a.tick) })
	for len(t.exits) > 0 {
		if err := t.flood(); err != nil {
			return nil, err
		}
	}
	t.stage.finish()
	return t.values, nil
}

type tileMargins struct {
	*Race
	board  *board
	stage  *stage
	hazard []int32 // its steps to each cell, or -1
	pace   int64
	values []float64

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
	var front, next []patch
	tiles := t.board.tiles
	for tick := t.exits[0].tick; ; tick-- {
		next = t.board.spread(next[:0], front)
		for ; len(t.exits) > 0 && t.exits[0].tick == tick; t.exits = t.exits[1:] {
			p := t.exits[0]
			next = tiles[p.tile].take(next, p.tile, p.cells)
		}
		if tick == t.heldTick {
			for _, p := range t.held {
				tiles[p.tile].free |= p.cells
				next = tiles[p.tile].take(next, p.tile, p.cells)
			}
			t.held = t.held[:0]
		}
		if len(next) == 0 {
			if len(t.held) == 0 {
				return nil
			}
			tick = t.heldTick + 1 // Nothing happens before that: see held.
		}
		t.board.gather(next)
		if err := t.stage.advance(t.write(next, tick)); err != nil {
			return err
		}
		front, next = next, front
	}
}

// write gives a front its margin, holds back the cells that the hazard takes
// earlier than that, and returns how many it wrote.
func (t *tileMargins) write(front []patch, tick int64) (count int) {
	margin := never
	if tick < neverTick/2 {
		delay := t.options.Delay
		margin = t.spare(float64(float64(tick)*t.moves.Length[0]), -delay, math.Abs(delay))
	}
	// A hazard as quick as people comes at most one tick sooner to a neighbour.
	mayHold := t.pace > 1 && margin < never && tick > 0
	steps := int32(min((tick+t.pace-1)/t.pace, math.MaxInt32))
	values, width := t.values, t.width
	for i, p := range front {
		x, y := t.board.corner(p.tile)
		first, early := y*width+x, uint64(0)
		for cells := p.cells; cells != 0; cells &= cells - 1 {
			bit := bits.TrailingZeros64(cells)
			cell := first + bit>>3*width + bit&7
			if mayHold && t.hazard[cell] < steps {
				early |= cells & -cells
			} else {
				values[cell] = margin
			}
		}
		if early != 0 {
			front[i].cells &^= early
			t.held, t.heldTick = append(t.held, patch{early, p.tile}), int64(steps-1)*t.pace
		}
		count += bits.OnesCount64(front[i].cells)
	}
	return count
}
