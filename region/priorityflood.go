package region

import (
	"cmp"
	"math"
	"math/bits"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/progress"
	"github.com/gridflood/gridflood/internal/queue"
)

// rising is Priority-Flood (Barnes, Lehman and Mulla), with slopes traced outside the
// priority queue (Zhou, Sun and Fu). The sea rises from the outlets. A cell that it
// first reaches from a higher one is raised to that level. A cell that is no lower
// than a settled neighbour keeps its height wherever the sea stands, so only the
// cells that overlook lower, unsettled ground wait for it in the queue.
//
// A cell is its index in heights. A step off one side of the map lands on the other
// side or between rows, where nothing is open.
type rising[T grid.Number] struct {
	heights []T
	steps   []int32
	// open has a bit for each cell that is not settled, from bit margin on.
	open   []uint64
	margin int32
	// slopes are settled cells whose neighbours are yet to be seen.
	slopes queue.FIFO[int32]
	// brinks had a lower, open neighbour when they were seen.
	brinks []int32
	shore  radixHeap
	memory *budget.Account
	work   progress.Counter
}

func priorityFlood[T grid.Number](c *editCall, heights *grid.Grid[T], data *grid.Mask, conn grid.Conn) error {
	row := int32(heights.Stride)
	r := &rising[T]{heights: heights.Cells, margin: row + 1, memory: &c.memory, work: progress.New(c.ctx, nil)}
	if r.steps = []int32{-1, 1, -row, row, -row - 1, -row + 1, row - 1, row + 1}; conn == grid.Four {
		r.steps = r.steps[:4]
	}
	r.slopes.Reset(r.memory)
	r.shore.memory = r.memory
	r.openInland(heights, data, conn)
	for r.err() == nil {
		r.climb()
		cell, found := r.shore.pop()
		if !found {
			break
		}
		r.drown(cell)
	}
	return r.err()
}

func (r *rising[T]) err() error { return cmp.Or(r.memory.Err(), r.work.Err()) }

func (r *rising[T]) isOpen(cell int32) bool {
	bit := uint32(cell + r.margin)
	return r.open[bit/64]>>(bit%64)&1 != 0
}

func (r *rising[T]) settle(cell int32) {
	bit := uint32(cell + r.margin)
	r.open[bit/64] &^= 1 << (bit % 64)
	r.slopes.Push(cell)
}

// openInland opens the cells whose neighbours all have data, and makes slopes of the
// other cells that have data, which are the outlets.
func (r *rising[T]) openInland(heights *grid.Grid[T], data *grid.Mask, conn grid.Conn) {
	words := len(data.Row(0))
	r.open = budget.Zeroed[uint64](r.memory, nil, (heights.Height+2)*heights.Stride/64+3)
	rows := budget.Zeroed[uint64](r.memory, nil, 3*(words+2))
	if r.memory.Err() != nil {
		return
	}
	// Each row has an empty word at either end.
	above, here, below := rows[:words+2], rows[words+2:][:words+2], rows[2*(words+2):]
	for y := -1; y < heights.Height && r.work.Add(words) == nil; y++ {
		above, here, below = here, below, above
		if clear(below); y+1 < heights.Height {
			copy(below[1:], data.Row(y+1))
			dropNaN(below[1:], heights.Row(y+1))
		}
		for i := 1; i <= words && y >= 0; i++ {
			inland := flanked(here, i) & above[i] & below[i]
			if conn == grid.Eight {
				inland &= flanked(above, i) & flanked(below, i)
			}
			first := y*heights.Stride + 64*(i-1)
			bit := uint(first) + uint(r.margin)
			r.open[bit/64] |= inland << (bit % 64)
			r.open[bit/64+1] |= inland >> (64 - bit%64)
			for outlets := here[i] &^ inland; outlets != 0; outlets &= outlets - 1 {
				r.slopes.Push(int32(first + bits.TrailingZeros64(outlets)))
			}
		}
	}
}

// flanked returns the bits of word i that are set, with those on both sides.
func flanked(row []uint64, i int) uint64 {
	return row[i] & (row[i]<<1 | row[i-1]>>63) & (row[i]>>1 | row[i+1]<<63)
}

func dropNaN[T grid.Number](row []uint64, cells []T) {
	if !(*valueGrid[T])(nil).isFloat() {
		return
	}
	for x, value := range cells {
		if value != value {
			row[x/64] &^= 1 << (x % 64)
		}
	}
}

// climb settles all that can be reached from the slopes without going down.
func (r *rising[T]) climb() {
	for r.slopes.Len() > 0 && r.work.Add(1) == nil {
		cell := r.slopes.Pop()
		level, isBrink := r.heights[cell], false
		for _, step := range r.steps {
			if next := cell + step; !r.isOpen(next) {
				continue
			} else if r.heights[next] >= level {
				r.settle(next)
			} else {
				isBrink = true
			}
		}
		if isBrink && (len(r.brinks) < cap(r.brinks) || grow(r.memory, &r.brinks, 1)) {
			r.brinks = append(r.brinks, cell)
		}
	}
	// The climb has come to most of the lower ground by another way.
	for _, cell := range r.brinks {
		for _, step := range r.steps {
			if r.isOpen(cell + step) {
				r.shore.push(orderOf(r.heights[cell]), cell)
				break
			}
		}
	}
	r.brinks = r.brinks[:0]
}

// drown brings the sea to the level of a cell, and lets it into the ground below.
// It uses brinks, which are empty between climbs, as its stack.
func (r *rising[T]) drown(cell int32) {
	level, lake := r.heights[cell], r.brinks
	for r.work.Add(1) == nil && (len(lake)+len(r.steps) <= cap(lake) || grow(r.memory, &lake, len(r.steps))) {
		for _, step := range r.steps {
			if next := cell + step; !r.isOpen(next) {
				continue
			} else if r.heights[next] >= level {
				r.settle(next)
			} else {
				bit := uint32(next + r.margin)
				r.open[bit/64] &^= 1 << (bit % 64)
				r.heights[next], lake = level, append(lake, next)
			}
		}
		if len(lake) == 0 {
			break
		}
		cell, lake = lake[len(lake)-1], lake[:len(lake)-1]
	}
	r.brinks = lake[:0]
}

// orderOf returns a key that sorts as the heights do.
func orderOf[T grid.Number](height T) uint64 {
	const sign = 1 << 63
	switch {
	case !(*valueGrid[T])(nil).isFloat() && T(0)-1 > 0:
		return uint64(height)
	case !(*valueGrid[T])(nil).isFloat():
		return uint64(height) ^ sign
	case height < 0:
		return ^math.Float64bits(float64(height))
	}
	return math.Float64bits(float64(height)) | sign
}
