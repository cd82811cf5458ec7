package travel

import (
	"image"
	"math"
	"slices"
	"sync"

	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/parallel"
	"github.com/gridflood/gridflood/internal/queue"
)

// blockDijkstra computes a field of lengths or costs. It is Dijkstra's algorithm with
// blocks of 32×32 cells for nodes: it takes the block in which the least distance
// has fallen, settles all of that by sweeps in a window, and queues the neighbours
// whose shared cells fell. A block comes up again if a better way into it turns up.
// The time is O(cells) times the sweeps over a block, which are few on smooth
// ground and many among winding walls.
//
// Distances only fall, each is the sum along some route, and at the end no step
// lowers any. So they are Dijkstra's to the last bit, whatever the costs, and in
// whatever order the blocks were taken. That lets workers share them.
//
// A source, and any step that lies in no block, makes an [offer].
type blockDijkstra struct {
	field   Field[float64]
	query   *fieldQuery
	windows []*window // one for each worker
	pool    parallel.Pool
	// junctions takes over on a map of narrow passages.
	junctions junctionDijkstra

	mu           sync.Mutex
	finished     sync.Cond // signalled when a block is given back
	over         bool
	blocks       []block // row by row, inside a frame of unused ones
	across, down int     // without the frame
	// transposed lays the windows' rows along the map's columns, so that a narrow
	// map fills them. Columns and rows of blocks are then transposed too.
	transposed bool
	bound      float64 // the least distance of a cell at which the query stops
	waiting    queue.Heap
	deferred   []int32 // blocks that wait for a busy neighbour
	offers     []offer // that wait likewise
	busy       int
	marked     int // how far the second pass has come
	err        error
}

// decrease says where a block's distances have fallen since it was last settled.
type decrease struct {
	least  float64
	rows   rowSet // 0 if none has
	upward bool   // whether the least lies in the lower half
}

func (c *decrease) add(distance float64, row int) {
	if c.rows == 0 || distance < c.least {
		c.least, c.upward = distance, row >= windowSide/2
	}
	c.rows |= 1 << (row & 31)
}

type block struct {
	decrease
	visits   uint8 // 0, 1, or 2 for more
	free     bool  // whether a free step was seen in it
	busyNear uint8 // how many of it and its neighbours are being worked on
}

const (
	// cellsPerWorker is enough work to repay waking another core.
	cellsPerWorker = 1 << 17
	// mostWorkers keeps the one lock from becoming the work.
	mostWorkers = 8
)

func fieldWorkers(width, height, option int) int {
	return max(1, min(parallel.Workers(option), mostWorkers, width/(4*windowSide), height/(4*windowSide), int(int64(width)*int64(height)/cellsPerWorker)))
}

// blocksAlong returns the number of blocks that cover a side of the map.
func blocksAlong(cells int) int { return max(cells-2, 0)/windowPitch + 1 }

func (d *blockDijkstra) run(q *fieldQuery) error {
	workers := fieldWorkers(q.width, q.height, q.workers)
	if err := d.reset(q, workers); err != nil {
		return err
	}
	if d.pool.Run(workers, (q.cells()+fillTask-1)/fillTask, (*filler)(d)); d.err != nil {
		return d.err
	}
	if q.suitsJunctions() {
		d.err = q.costs.sumByJunctions(&d.junctions, q, &d.field)
	} else {
		for _, s := range q.sources {
			d.lower(offer{q.start(s), int(s.cell)})
		}
		d.pool.Run(workers, workers, d)
	}
	if d.err != nil {
		return d.err
	}
	if q.surface.Wraps() && !q.distancesOnly {
		d.markSeams()
	}
	if !q.distancesOnly {
		d.markLinks()
	}
	if slack := q.slack(); q.initial != nil { // No route starts at a source that another has beaten.
		q.sources = slices.DeleteFunc(q.sources, func(s fieldSource) bool {
			return q.start(s) > q.limit || q.start(s)-d.field.distance.Cells[s.cell] > slack
		})
	}
	return q.memory.Err()
}

// divide lays the blocks over a query's field.
func (d *blockDijkstra) divide(q *fieldQuery) {
	d.query, d.transposed = q, q.width <= windowSide/2 && q.height > windowSide && q.moves.Rows == nil
	d.across, d.down = d.orient(blocksAlong(q.width), blocksAlong(q.height))
}

func (d *blockDijkstra) reset(q *fieldQuery, workers int) error {
	d.divide(q)
	d.finished.L, d.err, d.over = &d.mu, nil, false
	d.bound, d.deferred, d.busy, d.marked = math.Inf(1), d.deferred[:0], 0, 0
	d.offers, d.waiting.Memory = d.offers[:0], &q.memory
	d.waiting.Reset()
	d.field.reset(q, false)
	d.field.arrivals = budget.Zeroed(&q.memory, d.field.arrivals, q.cells())
	d.blocks = budget.Zeroed(&q.memory, d.blocks, (d.across+2)*(d.down+2))
	for len(d.windows) < workers && q.memory.Take(windowBytes) {
		d.windows = append(d.windows, new(window))
	}
	for _, w := range d.windows[:min(workers, len(d.windows))] {
		if (q.backward || !q.moves.Even()) && w.uneven == nil && q.memory.Take(unevenBytes) {
			w.uneven = new(unevenSteps)
		}
	}
	return q.memory.Err()
}

// orient turns a pair of the field's into one of the windows', or back.
func (d *blockDijkstra) orient(x, y int) (int, int) {
	if d.transposed {
		return y, x
	}
	return x, y
}

// area returns a block's cells in the field.
func (d *blockDijkstra) area(i int) image.Rectangle {
	corner := image.Pt(d.orient(d.place(i))).Mul(windowPitch)
	return image.Rect(0, 0, windowSide, windowSide).Add(corner).Intersect(d.field.distance.Bounds())
}

// filler is the job of making every cell unreached.
type filler blockDijkstra

const fillTask = 1 << 20

func (f *filler) Do(_, task int) {
	if err := f.query.ctx.Err(); err != nil {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.err = err
		return
	}
	cells := f.field.distance.Cells[task*fillTask:]
	fillCells(cells[:min(len(cells), fillTask)], math.Inf(1))
}

func (d *blockDijkstra) index(column, row int) int { return (row+1)*(d.across+2) + column + 1 }

func (d *blockDijkstra) place(i int) (column, row int) { return i%(d.across+2) - 1, i/(d.across+2) - 1 }

// wake queues a block, if there is one there, in which distances have lowered.
func (d *blockDijkstra) wake(column, row int, by decrease) {
	if by.rows == 0 || uint(column) >= uint(d.across) || uint(row) >= uint(d.down) {
		return
	}
	i := d.index(column, row)
	s := &d.blocks[i]
	if s.rows == 0 || by.least < s.least {
		s.least, s.upward = by.least, by.upward
		d.waiting.Push(by.least, int32(i))
	}
	s.rows |= by.rows
}

// Do is one worker's part of the search.
//
// A block's arrivals are marked while it is in the window for the first time.
// Those that come up again are marked afresh once all distances are final.
func (d *blockDijkstra) Do(worker, _ int) {
	win := d.windows[worker]
	win.prepare(d)
	d.mu.Lock()
	defer func() { // One worker leaves only when all may, or by a panic.
		d.over = true
		d.finished.Broadcast()
		d.mu.Unlock()
	}()
	for d.err == nil && !d.over {
		i, ok := d.take()
		if !ok {
			if d.busy == 0 {
				return
			}
			d.finished.Wait()
			continue
		}
		s := &d.blocks[i]
		lowered, first := s.decrease, s.visits == 0
		s.rows, s.visits = 0, min(s.visits+1, 2)
		column, row := d.place(i)
		d.occupy(i, 1)

		var rim [3][3]decrease
		var stop float64
		func() {
			d.mu.Unlock()
			defer d.mu.Lock()
			win.moveTo(column*windowPitch, row*windowPitch)
			if first {
				win.load(win.allRows()) // Rows loaded together wait for memory together.
			}
			stop = win.store(win.settle(lowered.rows, lowered.upward), &rim)
			if (first || lowered.rows == 0) && !d.query.distancesOnly {
				s.free = win.markArrivals()
			}
		}()

		if d.query.surface.Wraps() && lowered.rows != 0 {
			d.offerOverSeams(i)
		}
		if d.query.links.Len() > 0 && lowered.rows != 0 {
			d.offerByLinks(i)
		}
		if d.query.goals != nil {
			stop = d.query.goals.update(i, d.field.distance.Cells)
		}
		d.occupy(i, -1)
		d.bound = min(d.bound, stop)
		d.offers = slices.DeleteFunc(d.offers, d.lower)
		rim[1][1] = decrease{}
		for side := range 9 {
			d.wake(column+side%3-1, row+side/3-1, rim[side/3][side%3])
		}
		for _, i := range d.deferred {
			d.waiting.Push(d.blocks[i].least, i)
		}
		d.deferred = d.deferred[:0]
		if err := d.query.check(win.width * win.height); err != nil {
			d.err = err
		}
		d.finished.Broadcast()
	}
}

// take returns a block to settle, or after the last of those one to mark
// afresh. It passes over those that share cells with a busy one.
func (d *blockDijkstra) take() (int, bool) {
	for d.waiting.Len() > 0 {
		least, i := d.waiting.Pop()
		switch s := &d.blocks[i]; {
		case s.rows == 0 || s.least != least: // It was queued again since.
		case least > d.bound:
			s.rows = 0
		case s.busyNear > 0:
			d.deferred = append(d.deferred, i)
		default:
			return int(i), true
		}
	}
	if d.marked == 0 && d.busy > 0 || d.query.distancesOnly {
		return 0, false
	}
	// Four rounds, each of blocks that do not touch.
	for count := len(d.blocks); d.marked < 4*count; d.marked++ {
		i := d.marked % count
		if d.blocks[i].visits < 2 {
			continue
		}
		if column, row := d.place(i); column%2+row%2*2 != d.marked/count {
			continue
		}
		if d.blocks[i].busyNear > 0 {
			return 0, false
		}
		d.marked++
		return i, true
	}
	return 0, false
}

// occupy adds 1 or -1 to the counts of busy blocks.
func (d *blockDijkstra) occupy(i, change int) {
	d.busy += change
	for side := range 9 {
		d.blocks[i+(side/3-1)*(d.across+2)+side%3-1].busyNear += uint8(change)
	}
}
