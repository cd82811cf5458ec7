package edt

import (
	"cmp"
	"math"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/cells"
)

// envelope is the lower envelope of parabolas over a stretch of a line: the pass
// along any axis but the first. Each parabola is the squared distance to one source.
// They are added from left to right, in amortised O(1) time each.
//
// Every product is converted before it is added, which keeps a compiler from fusing
// the two, and so gives every CPU the same ties.
type envelope[V grid.Number] struct {
	// step is the square of one step along the line.
	step float64
	// The stretch is the positions [from, to).
	from, to int
	lowest   []parabola[V]
}

type parabola[V grid.Number] struct {
	// height is the squared distance of the source from the line, and at its position along it.
	height float64
	at     int32
	// start is the first position at which this is the lowest.
	start int32
	// value breaks ties: the least wins.
	value V
}

func (e *envelope[V]) reset(from, to int) { e.from, e.to, e.lowest = from, to, e.lowest[:0] }

func (e *envelope[V]) add(at int, height float64, value V) {
	lowest, start := e.lowest, e.from
	for ; len(lowest) > 0; lowest = lowest[:len(lowest)-1] {
		last := &lowest[len(lowest)-1]
		// The two cross at last.at + rise/slope.
		apart := float64(at - int(last.at))
		rise, slope := float64(e.step*apart*apart)+(height-last.height), 2*e.step*apart
		if rise < slope*float64(last.start-last.at) {
			continue
		}
		if rise > slope*float64(e.to-int(last.at)) {
			e.lowest = lowest
			return
		}
		crossing := rise / slope
		whole := math.Floor(crossing)
		first := int(last.at) + int(whole) + 1
		if whole == crossing && cmp.Less(value, last.value) {
			first--
		}
		if first > int(last.start) {
			start = first
			break
		}
	}
	if start < e.to {
		lowest = append(lowest, parabola[V]{height, int32(at), int32(start), value})
	}
	e.lowest = lowest
}

// envelopeRows is the second pass for cells of any shape, with or without values.
type envelopeRows[V grid.Number, T float32 | float64] struct {
	metric
	envelope  envelope[V]
	sources   *grid.Mask
	values    *grid.Grid[V]
	distances *grid.Grid[T]
}

func newEnvelopeRows[V grid.Number, T float32 | float64](sources *grid.Mask, values *grid.Grid[V], distances *grid.Grid[T], m metric) *envelopeRows[V, T] {
	return &envelopeRows[V, T]{m, envelope[V]{step: m.across, lowest: make([]parabola[V], 0, sources.Width())}, sources, values, distances}
}

// row takes each gap between the row's own sources alone, since nothing beyond its
// two ends can be nearer than they are.
func (r *envelopeRows[V, T]) row(y int, above, below []int32) {
	words, width := r.sources.Row(y), r.sources.Width()
	for x := 0; x < width; {
		from := cells.NextBit(words, x, width, math.MaxUint64)
		if r.distances != nil {
			clear(r.distances.Row(y)[x:from])
		}
		if x = cells.NextBit(words, from, width, 0); from < x {
			r.envelope.reset(from, x)
			r.addColumns(y, max(from-1, 0), above[:min(x+1, width)], below)
			r.write(y)
		}
	}
}

// addColumns adds the nearest source of each column from first on.
func (r *envelopeRows[V, T]) addColumns(y, first int, above, below []int32) {
	// No source is as far as the map is high, and a missing one is farther.
	reach := int(min(float64(r.sources.Height()-1), math.Sqrt(r.limit/r.down)+1))
	for x := first; x < len(above); x++ {
		up, down := y-int(above[x]), int(below[x])-y
		rows := min(up, down)
		if rows > reach {
			continue
		}
		var value V
		if r.values != nil {
			cells, stride := r.values.Cells, r.values.Stride
			row := y + down
			if up <= down {
				row = y - up
			}
			if value = cells[row*stride+x]; up == down && cmp.Less(cells[(y+down)*stride+x], value) {
				value = cells[(y+down)*stride+x]
			}
		}
		r.envelope.add(x, float64(r.down*float64(rows)*float64(rows)), value)
	}
}

// write reads the envelope off into row y.
func (r *envelopeRows[V, T]) write(y int) {
	var distances []T
	if r.distances != nil {
		distances = r.distances.Row(y)
	}
	m, end := r.metric, r.envelope.to
	for i := len(r.envelope.lowest) - 1; i >= 0; i-- {
		p := r.envelope.lowest[i]
		square := func(x int) float64 {
			along := float64(x - int(p.at))
			return float64(m.across*along*along) + p.height
		}
		// The cells within the limit are one stretch of those that p owns.
		from, to := int(p.start), end
		for from < to && square(from) > m.limit {
			from++
		}
		for from < to && square(to-1) > m.limit {
			to--
		}
		if r.values != nil {
			fill(r.values.Row(y)[from:to], p.value)
		}
		if distances != nil {
			fill(distances[p.start:from], T(math.Inf(1)))
			for x := from; x < to; x++ {
				distances[x] = T(math.Sqrt(square(x)) * m.scale)
			}
			fill(distances[to:end], T(math.Inf(1)))
		}
		end = int(p.start)
	}
	if distances != nil {
		fill(distances[r.envelope.from:end], T(math.Inf(1)))
	}
}
