package travel

import (
	"math"
	"sync"

	"github.com/gridflood/gridflood/internal/parallel"
	"github.com/gridflood/gridflood/internal/queue"
)

// weigher computes a field of lengths or costs. It is Dijkstra's search with
// squares of 32×32 cells for nodes: it takes the square in which the least
// distance has fallen, settles all of that by sweeps in a window, and queues the
// neighbours whose shared cells fell. A square comes up again if a better way
// into it turns up, which on smooth ground is rare.
//
// Distances only fall, each is the sum along some route, and at the end no step
// lowers any. So they are Dijkstra's to the last bit, whatever the costs, and in
// whatever order the squares were taken. That lets workers share them.
type weigher struct {
	field   Field[float64]
	query   *fieldQuery
	windows []*window // one for each worker
	pool    parallel.Pool

	mu           sync.Mutex
	finished     sync.Cond // signalled when a square is given back
	squares      []square  // row by row, inside a frame of unused ones
	across, down int       // without the frame
	waiting      queue.Heap
	blocked      []int32 // squares that wait for a busy neighbour
	busy         int
	marked       int // how far the second pass has come
	err          error
}

// fall says where a square's distances have fallen since it was last settled.
type fall struct {
	least  float64
	rows   rowSet // 0 if none has
	upward bool   // whether the least lies in the lower half
}

func (f *fall) add(distance float64, row int) {
	if f.rows == 0 || distance < f.least {
		f.least, f.upward = distance, row >= windowSide/2
	}
	f.rows |= 1 << (row & 31)
}

type square struct {
	fall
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

func (w *weigher) run(q *fieldQuery) error {
	f, b := &w.field, &q.board
	cells := b.width * b.height
	workers := max(1, min(parallel.Workers(q.workers), mostWorkers, cells/cellsPerWorker, min(b.width, b.height)/(4*windowSide)))
	f.reset(q, false)
	f.arrivals = zeroed(f.arrivals, cells)
	w.query, w.finished.L, w.err = q, &w.mu, nil
	w.pool.Run(workers, (cells+fillTask-1)/fillTask, (*filler)(w))
	if w.err != nil {
		return w.err
	}
	for len(w.windows) < workers {
		w.windows = append(w.windows, new(window))
	}
	w.across, w.down = max(b.width-2, 0)/windowPitch+1, max(b.height-2, 0)/windowPitch+1
	w.squares = zeroed(w.squares, (w.across+2)*(w.down+2))
	w.waiting.Reset()
	w.blocked, w.busy, w.marked = w.blocked[:0], 0, 0
	for _, s := range q.sources {
		f.distance.Cells[s.cell] = 0
		x, y := b.position(int(s.cell))
		for row := (y - 1) / windowPitch; row <= y/windowPitch; row++ {
			for column := (x - 1) / windowPitch; column <= x/windowPitch; column++ {
				w.wake(column, row, fall{rows: 1 << (y - row*windowPitch)})
			}
		}
	}
	w.pool.Run(workers, workers, w)
	return w.err
}

// filler is the job of making every cell unreached.
type filler weigher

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

func (w *weigher) index(column, row int) int { return (row+1)*(w.across+2) + column + 1 }

func (w *weigher) place(i int) (column, row int) { return i%(w.across+2) - 1, i/(w.across+2) - 1 }

// wake queues a square, if there is one there, in which distances have fallen.
func (w *weigher) wake(column, row int, f fall) {
	if f.rows == 0 || uint(column) >= uint(w.across) || uint(row) >= uint(w.down) {
		return
	}
	i := w.index(column, row)
	s := &w.squares[i]
	if s.rows == 0 || f.least < s.least {
		s.least, s.upward = f.least, f.upward
		w.waiting.Push(f.least, int32(i))
	}
	s.rows |= f.rows
}

// Do is one worker's part of the search.
//
// A square's arrivals are marked while it is in the window for the first time.
// Those that come up again are marked afresh once all distances are final.
func (w *weigher) Do(worker, _ int) {
	win := w.windows[worker]
	win.prepare(w.query, &w.field)
	w.mu.Lock()
	defer w.mu.Unlock()
	for w.err == nil {
		i, ok := w.take()
		if !ok {
			if w.busy == 0 {
				return
			}
			w.finished.Wait()
			continue
		}
		s := &w.squares[i]
		fallen, first := s.fall, s.visits == 0
		s.rows, s.visits = 0, min(s.visits+1, 2)
		column, row := w.place(i)
		w.occupy(i, 1)
		w.mu.Unlock()

		var rim [3][3]fall
		win.moveTo(column*windowPitch, row*windowPitch)
		if first {
			win.load(win.allRows()) // Rows loaded together wait for memory together.
		}
		win.store(win.settle(fallen.rows, fallen.upward), &rim)
		if first || fallen.rows == 0 {
			s.free = win.markArrivals()
		}

		w.mu.Lock()
		w.occupy(i, -1)
		rim[1][1] = fall{}
		for side := range 9 {
			w.wake(column+side%3-1, row+side/3-1, rim[side/3][side%3])
		}
		for _, i := range w.blocked {
			w.waiting.Push(w.squares[i].least, i)
		}
		w.blocked = w.blocked[:0]
		if err := w.query.work.Add(windowSide * windowSide); err != nil {
			w.err = err
		}
		w.finished.Broadcast()
	}
}

// take returns a square to settle, or after the last of those one to mark
// afresh. It passes over those that share cells with a busy one.
func (w *weigher) take() (int, bool) {
	for w.waiting.Len() > 0 {
		least, i := w.waiting.Pop()
		switch s := &w.squares[i]; {
		case s.rows == 0 || s.least != least: // It was queued again since.
		case s.busyNear > 0:
			w.blocked = append(w.blocked, i)
		default:
			return int(i), true
		}
	}
	if w.marked == 0 && w.busy > 0 {
		return 0, false
	}
	// Four rounds, each of squares that do not touch.
	for count := len(w.squares); w.marked < 4*count; w.marked++ {
		i := w.marked % count
		if w.squares[i].visits < 2 {
			continue
		}
		if column, row := w.place(i); column%2+row%2*2 != w.marked/count {
			continue
		}
		if w.squares[i].busyNear > 0 {
			return 0, false
		}
		w.marked++
		return i, true
	}
	return 0, false
}

// occupy adds 1 or -1 to the counts of busy squares.
func (w *weigher) occupy(i, change int) {
	w.busy += change
	for side := range 9 {
		w.squares[i+(side/3-1)*(w.across+2)+side%3-1].busyNear += uint8(change)
	}
}
