package escape

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/gridflood/gridflood/internal/mem"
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
	field, err := new(travel.Searcher).Steps(ctx, r.open, cellsOf(r.options.Hazard), r.hazardMoves())
	if err != nil {
		return nil, err
	}
	r.report("hazard", 1, 1)
	t := tileMargins{Race: r, board: newBoard(r.walkable), stage: r.newStage(ctx, "margins"), pace: int64(r.options.Pace)}
	t.hazard.steps, t.canvas = field.Grid().Cells, newCanvas(t.board, r.walkable)
	if t.pace > 1 {
		t.hazard.tile(t.board, r.width, r.height)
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
		if err := t.stage.advance(t.write(b.waiting(), tick)); err != nil {
			return err
		}
	}
}

// write gives a front its margin, after it has held back the cells that the
// hazard takes earlier than that. It returns the number of cells.
func (t *tileMargins) write(front []simd.Stamp, tick int64) int {
	if tick > neverTick/2 {
		return t.canvas.paint(front, never)
	}
	// A hazard as quick as people comes at most one tick sooner to a neighbour.
	if t.pace > 1 && tick > 0 {
		steps := (tick - 1) / t.pace
		for i, v := range front {
			p := patch{v.Cells, int(v.Tile())}
			if early := t.hazard.reachedBy(int32(steps), p); early != 0 {
				front[i].Cells &^= early
				t.held, t.heldTick = append(t.held, patch{early, p.tile}), steps*t.pace
			}
		}
	}
	delay := t.options.Delay
	return t.canvas.paint(front, t.spare(float64(float64(tick)*t.moves.Length[0]), -delay, math.Abs(delay)))
}

// hazardSteps holds the hazard's steps to each cell, or -1.
type hazardSteps struct {
	steps []int32
	// A front that read those would touch eight rows in each tile. So they are
	// repeated a tile to a cache line, as bytes above the tile's least, up to 255.
	least []uint32
	above []simd.Tile

	board *board
	width int
}

func (h *hazardSteps) tile(b *board, width, height int) {
	h.board, h.width = b, width
	h.least, h.above = make([]uint32, len(b.tiles)), mem.Make[simd.Tile](len(b.tiles))
	for y := 0; y < height; y += 8 {
		for x, at := 0, b.patchOf(0, y).tile; x < width; x, at = x+8, at+1 {
			rows, columns := min(8, height-y), min(8, width-x)
			least, above := uint32(math.MaxUint32), &h.above[at]
			for j := range rows {
				for _, steps := range h.steps[(y+j)*width+x:][:columns] {
					least = min(least, uint32(steps))
				}
			}
			for j := range rows {
				for i, steps := range h.steps[(y+j)*width+x:][:columns] {
					above[(8*j+i)&63] = uint8(min(uint32(steps)-least, 255))
				}
			}
			h.least[at] = least
		}
	}
}

// reachedBy returns the cells of p that the hazard takes within so many steps.
// It must take them all at some time.
func (h *hazardSteps) reachedBy(steps int32, p patch) (reached uint64) {
	switch limit := steps - int32(h.least[p.tile]); {
	case limit < 0:
	case limit < 255:
		above := &h.above[p.tile]
		for cells := p.cells; cells != 0; cells &= cells - 1 {
			reached |= cells & -cells & uint64((int64(above[simd.LowestBit(cells)])-int64(limit)-1)>>63)
		}
	default:
		x, y := h.board.corner(p.tile)
		for cells := p.cells; cells != 0; cells &= cells - 1 {
			if bit := simd.LowestBit(cells); h.steps[(y+bit>>3)*h.width+x+bit&7] <= steps {
				reached |= cells & -cells
			}
		}
	}
	return reached
}
