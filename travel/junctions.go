package travel

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/internal/queue"
	"github.com/gridflood/gridflood/internal/simd"
)

// junctionDijkstra computes a field on a map of passages one cell wide, such as a maze,
// where tiles and blocks have nothing to do at once. It is Dijkstra's algorithm with only
// the junctions for nodes: from each it walks down every passage, for as long as that
// lowers distances. A passage is walked at most once from each end, so the time is
// O(cells + junctions × log junctions). It is right on any map, but in the open every
// cell is a junction.
//
// Until a cell is reached, the field itself holds its exits, which are quicker to read
// there than from the bitmap.
type junctionDijkstra struct {
	q       *fieldQuery
	waiting queue.Heap
	offsets [8]int // from a cell's index to its neighbours'
	// unreached counts the cells that still hold exits.
	unreached int
}

// inPassages reports whether few of the open cells are junctions, by a sample.
// No answer depends on it.
func (t *terrain) inPassages() bool {
	const samples = 256
	var cells, junctions int
	b := &t.open
	first := b.Place(0, 0)
	words := uint64(simd.Words(b.Place(0, b.Height) - first))
	for i := range min(words, samples) {
		if words > samples { // Steps of the golden ratio are in tune with no pattern.
			i, _ = bits.Mul64(i*0x9e3779b97f4a7c15, words)
		}
		at := first + 64*int(i)
		open, east, west, south, north := b.Word(at), b.Word(at+1), b.Word(at-1), b.Word(at+b.Pitch), b.Word(at-b.Pitch)
		cells += bits.OnesCount64(open)
		junctions += bits.OnesCount64(open & (east&west&(south|north) | south&north&(east|west)))
	}
	return 6*junctions < cells
}

func (j *junctionDijkstra) reset(q *fieldQuery, l *layout) {
	j.q, j.offsets, j.waiting.Memory, j.unreached = q, l.offsets, &q.memory, 0
	j.waiting.Reset()
}

// ways returns the steps that may leave a cell, as bit d for direction d.
func (j *junctionDijkstra) ways(cell int) uint8 {
	return j.q.exits(j.q.position(cell)) & uint8(1<<j.q.moves.Count-1)
}

// spread has the bits of each byte, one to a byte.
var spread = func() (table [256]uint64) {
	for i := range table {
		table[i] = table[i>>1]<<8 | uint64(i&1)
	}
	return table
}()

// eachExits visits the ways of all cells, up to 64 at a time, and counts those that have any.
func (j *junctionDijkstra) eachExits(visit func(first int, ways []uint8)) error {
	q, b := j.q, &j.q.open
	var ways [64]uint8
	for y := range q.height {
		for x := 0; x < q.width; x += 64 {
			count, at := min(64, q.width-x), b.Place(x, y)
			open := b.Row(x, y, count)
			steps := [8]uint64{open & b.Word(at+1), open & b.Word(at-1), open & b.Word(at+b.Pitch), open & b.Word(at-b.Pitch)}
			var diagonals uint64
			for d := 4; d < q.moves.Count; d++ {
				dx, dy := moves.Delta(d)
				one, other := steps[moves.East+(1-dx)/2], steps[moves.South+(1-dy)/2]
				steps[d] = b.Word(at+dy*b.Pitch+dx) & [...]uint64{open, one | other, one & other}[q.moves.Sides]
				diagonals |= steps[d]
			}
			j.unreached += bits.OnesCount64(steps[0] | steps[1] | steps[2] | steps[3] | diagonals)
			for i := 0; i < count; i += 8 {
				four := func(s *[4]uint64) uint64 {
					return spread[uint8(s[0]>>i)] | spread[uint8(s[1]>>i)]<<1 | spread[uint8(s[2]>>i)]<<2 | spread[uint8(s[3]>>i)]<<3
				}
				eight := four((*[4]uint64)(steps[:]))
				if diagonals != 0 {
					eight |= four((*[4]uint64)(steps[4:])) << 4
				}
				binary.LittleEndian.PutUint64(ways[i:], eight)
			}
			visit(y*q.width+x, ways[:count])
		}
		if err := q.check(q.width/8 + 1); err != nil {
			return err
		}
	}
	return nil
}

// turn returns the direction in which a passage that was entered in direction d goes on,
// or false if it ends there. A junction is then queued.
func (j *junctionDijkstra) turn(ways uint8, d, cell int, distance float64) (int, bool) {
	if ways &^= 1 << (d&7 ^ 1); ways&(ways-1) != 0 {
		j.waiting.Push(distance, int32(cell))
		return 0, false
	}
	return simd.LowestBit(uint64(ways) | 1<<8), ways != 0
}

// countSteps writes the steps to each cell into a field. An unreached cell holds its exits
// inverted, which makes it negative, and -1 if it has none.
func (j *junctionDijkstra) countSteps(q *fieldQuery, f *Field[int32]) error {
	j.reset(q, &f.layout)
	distance, limit := f.distance.Cells, uint32(q.stepLimit())
	err := j.eachExits(func(first int, ways []uint8) {
		cells := distance[first:][:len(ways)]
		for i, w := range ways {
			cells[i] = ^int32(w)
		}
	})
	if err != nil {
		return err
	}
	for _, s := range q.sources {
		if distance[s.cell] != 0 {
			j.unreached -= queue.Bit(distance[s.cell] != -1)
			distance[s.cell] = 0
			j.waiting.Push(0, s.cell)
		}
	}
	for j.waiting.Len() > 0 {
		key, cell := j.waiting.Pop()
		if distance[cell] != int32(key) {
			continue
		}
		before := j.unreached
		for ways := j.ways(int(cell)); ways != 0; ways &= ways - 1 {
			j.countAlong(distance, int(cell), simd.LowestBit(uint64(ways)), uint32(key), limit)
		}
		if err := q.check(4 + before - j.unreached); err != nil {
			return err
		}
	}
	for i := 0; j.unreached > 0 && i < len(distance); i++ {
		distance[i] = max(distance[i], -1)
	}
	return q.memory.Err()
}

// countAlong walks from a cell that is so many steps away, at first in direction d.
func (j *junctionDijkstra) countAlong(distance []int32, cell, d int, steps, limit uint32) {
	j.unreached += int(steps)
	for more := true; more; {
		offset, straight := j.offsets[d&7], uint8(3)<<(d&6)
		ways := straight
		for ways == straight {
			cell += offset
			old := distance[cell]
			if steps >= min(uint32(old)-1, limit) || old == 0 { // An unreached cell is greater than any.
				j.unreached -= int(steps)
				return
			}
			steps++
			if distance[cell], ways = int32(steps), uint8(^old); old > 0 {
				ways = j.ways(cell)
				j.unreached++
			}
		}
		d, more = j.turn(ways, d, cell, float64(steps))
	}
	j.unreached -= int(steps)
}

// suitsJunctions reports whether sumCosts may, and should, compute a query's field.
func (q *fieldQuery) suitsJunctions() bool {
	return q.moves.Plain() && q.links.Len() == 0 && q.stops == nil && q.goals == nil && !q.nearest &&
		q.width == q.open.Width && q.height == q.open.Height &&
		// No step is free, nor lost to rounding.
		q.least*q.moves.Shortest > 0x1p-50*(q.most*q.moves.Longest*float64(q.cells())+q.latestStart()) &&
		q.inPassages()
}

func (q *fieldQuery) latestStart() (latest float64) {
	for _, start := range q.initial {
		latest = max(latest, start)
	}
	return latest
}

// A costWalk is the part of a junctionDijkstra that depends on the type of the costs.
type costWalk[T grid.Number] struct {
	*junctionDijkstra
	distance []float64
	arrivals []uint8
	costs    []T
	// From the index of a cell's cost to its neighbours'.
	costOffsets [8]int
	// A step costs lengths[d] × (leave × the cost of its start + enter × that of its end).
	lengths      [8]float64
	leave, enter float64
	limit        float64
}

// sumCosts fills in a field whose distances are all +Inf, and marks its tight steps. The
// arrivals of an unreached cell hold its exits meanwhile. The cost of the cell x, y is costs[x*across + y*down].
func sumCosts[T grid.Number](j *junctionDijkstra, q *fieldQuery, f *Field[float64], costs []T, across, down int) error {
	j.reset(q, &f.layout)
	w := costWalk[T]{junctionDijkstra: j, distance: f.distance.Cells, arrivals: f.arrivals, costs: costs, leave: 1, enter: 1, limit: q.limit}
	scale := 0.5
	if q.enter && q.backward {
		scale, w.enter = 1, 0
	} else if q.enter {
		scale, w.leave = 1, 0
	}
	for d := range w.lengths {
		dx, dy := moves.Delta(d)
		w.lengths[d], w.costOffsets[d] = scale*q.moves.Length[d], dx*across+dy*down
	}
	if err := j.eachExits(func(first int, ways []uint8) { copy(w.arrivals[first:], ways) }); err != nil {
		return err
	}
	for _, s := range q.sources {
		if start := q.start(s); start < w.distance[s.cell] && start <= w.limit {
			j.unreached -= queue.Bit(w.arrivals[s.cell] != 0)
			w.distance[s.cell], w.arrivals[s.cell] = start, 0
			j.waiting.Push(start, s.cell)
		}
	}
	for j.waiting.Len() > 0 {
		key, cell := j.waiting.Pop()
		if w.distance[cell] != key {
			continue
		}
		x, y := q.position(int(cell))
		before := j.unreached
		for ways := j.ways(int(cell)); ways != 0; ways &= ways - 1 {
			w.along(int(cell), x*across+y*down, simd.LowestBit(uint64(ways)), key)
		}
		if err := q.check(4 + before - j.unreached); err != nil {
			return err
		}
	}
	for i := 0; j.unreached > 0 && i < len(w.distance); i++ {
		w.arrivals[i] &= -uint8(queue.Bit(w.distance[i] <= math.MaxFloat64))
	}
	return q.memory.Err()
}

// along is countAlong for costs. The cell's cost is w.costs[at].
func (w *costWalk[T]) along(cell, at, d int, sum float64) {
	distance := w.distance
	arrivals, from, fresh := w.arrivals[:len(distance)], float64(w.costs[at]), 0
	for more := true; more; {
		offset, costOffset, length := w.offsets[d&7], w.costOffsets[d&7], w.lengths[d&7]
		mark, straight := uint8(1)<<(d&7), uint8(3)<<(d&6)
		ways := straight
		for ways == straight {
			cell, at = cell+offset, at+costOffset
			to, old := float64(w.costs[at]), distance[cell]
			sum += float64(length * (w.leave*from + w.enter*to))
			if sum >= old || sum > w.limit {
				if w.unreached -= fresh; sum == old {
					arrivals[cell] |= mark
				}
				return
			}
			if ways, fresh = arrivals[cell], fresh+1; old <= math.MaxFloat64 {
				ways, fresh = w.ways(cell), fresh-1
			}
			distance[cell], arrivals[cell], from = sum, mark, to
		}
		d, more = w.turn(ways, d, cell, sum)
	}
	w.unreached -= fresh
}
