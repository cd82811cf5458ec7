package region

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/forest"
	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/parallel"
	"github.com/gridflood/gridflood/internal/simd"
)

// Set is the regions of a map. It holds no label image: each method walks the
// mask again, which costs less than reading one. Several goroutines may call its
// methods at once, [Set.Keep] excepted.
type Set struct {
	bitPlanes
	options Options
	kind    values // of the labels, if it has any
	count   int
	bands   []band
	// regionOf[b.before+piece] is the region of a piece of band b, or 0 if a
	// filter dropped it.
	regionOf []uint32

	// hasSeams is set if the bands' first and last rows have others to join.
	hasSeams bool
	streamed bool

	// The rest is scratch memory, and the arguments of the job that is running.
	busy     sync.Mutex
	workers  []worker
	pool     parallel.Pool
	perBand  func(*Set, *worker, *band)
	merger   seamMerger
	merged   summary
	renumber []uint32
	areas    []int64
	sizes    []float64
	ranking  []float64
	extents  []extent
	keys     []uint64
	sorter   valueSorter
	arguments
}

type arguments struct {
	ctx      context.Context
	values   values
	labels   *grid.Grid[uint32]
	mask     *grid.Mask
	measured *grid.Grid[float64]
	stats    []Stats
	tallies  []tally
	counts   []int64
	measures []measure
}

// Len returns the number of regions.
func (s *Set) Len() int { return s.count }

func (s *Set) find(ctx context.Context, m *grid.Mask, v values, o Options) error {
	s.cells, s.byValue, s.conn, s.words = m, v != nil, o.Conn, simd.Words(m.Width())
	s.options, s.count = o, 0
	if o.Labels {
		s.conn, s.kind = grid.Four, v.kind()
	}
	if s.byValue {
		s.starts, s.up = mem.Resize(s.starts, s.words*m.Height()), mem.Resize(s.up, s.words*m.Height())
	}
	s.cutBands()
	s.hasSeams = s.merges() || s.streamed
	s.eachBand((*Set).findPieces, arguments{ctx: ctx, values: v})
	if err := cmp.Or(ctx.Err(), s.checkLabelMemory()); err != nil {
		return err
	}
	if err := s.joinPieces(); err != nil {
		return err
	}
	if o.Labels {
		s.numberByValue()
	}
	s.applyFilters()
	return nil
}

const (
	// cellsPerWorker repays waking another core, and rowsPerWorker another seam.
	cellsPerWorker = 1 << 18
	rowsPerWorker  = 4
	// A band of cellsPerBand keeps its scratch memory in cache, but a seam costs
	// as much as several rows, so wide maps get bands of rowsPerBand.
	cellsPerBand = 1 << 21
	rowsPerBand  = 256
	// maxBandCells keeps labels and sums within their types.
	maxBandCells = 1 << 30
)

func (s *Set) cutBands() {
	width, height := s.cells.Width(), s.cells.Height()
	if width == 0 || height == 0 {
		s.bands = s.bands[:0]
		return
	}
	workers, bands := planBands(width, height, s.options.Workers)
	s.workers, s.bands = keepResized(s.workers, workers), keepResized(s.bands, bands)
	for i := range s.bands {
		s.bands[i].y0, s.bands[i].y1 = parallel.Split(height, bands, i)
	}
}

func planBands(width, height, workersAsked int) (workers, bands int) {
	cells := int64(width) * int64(height)
	workers = int(max(1, min(int64(parallel.Workers(workersAsked)), cells/cellsPerWorker, int64(height/rowsPerWorker))))
	rows := max(1, min(max(cellsPerBand/width, rowsPerBand), maxBandCells/width))
	bands = (height-1)/rows + 1
	bands = (bands + workers - 1) / workers * workers
	// A small map is cut as a large one would be for the workers that were asked
	// for, though one goroutine does it all. That lets small tests reach the seams.
	if cells < cellsPerWorker {
		bands = max(bands, min(workersAsked, 64))
	}
	return workers, min(bands, height)
}

// keepResized returns n elements, keeping those of s and the memory they hold.
func keepResized[T any](s []T, n int) []T {
	return slices.Grow(s[:cap(s)], max(0, n-cap(s)))[:n]
}

// eachBand calls perBand for every band, in parallel.
func (s *Set) eachBand(perBand func(*Set, *worker, *band), args arguments) {
	s.perBand, s.arguments = perBand, args
	s.pool.Run(len(s.workers), len(s.bands), (*bandJob)(s))
	s.arguments = arguments{}
}

type bandJob Set

func (j *bandJob) Do(worker, task int) {
	if s := (*Set)(j); s.ctx == nil || s.ctx.Err() == nil {
		s.perBand(s, &s.workers[worker], &s.bands[task])
	}
}

// joinPieces numbers the regions that the pieces of all bands make.
func (s *Set) joinPieces() error {
	pieces := 0
	for i := range s.bands {
		b := &s.bands[i]
		b.before = pieces
		if pieces += b.pieces; uint(pieces) >= min(math.MaxUint32, math.MaxInt) {
			return fmt.Errorf("%w: the map has too many regions to number in 32 bits; a Stream has no such limit", grid.ErrTooLarge)
		}
		if b.summary.open = b.summary.open[:0]; s.merges() {
			b.summarize()
		}
	}
	s.regionOf = mem.Resize(s.regionOf, pieces+1)
	s.regionOf[0] = 0
	trees := forest.Forest(s.regionOf[1:1]).Extend(pieces)
	s.mergeBands((*joinRecorder)(s))
	s.count = trees.Number(trees)
	return nil
}

// summarize makes the band's summary, with empty tallies.
func (b *band) summarize() {
	b.summary = summary{top: b.top, bottom: b.bottom, keys: b.keys, open: mem.Resize(b.summary.open, len(b.edgePieces))}
	for i, p := range b.edgePieces {
		b.summary.open[i] = piece{id: int64(b.before) + int64(p)}
	}
}

// merges reports whether pieces of the set's own bands can join each other.
func (s *Set) merges() bool { return len(s.bands) > 1 || s.options.Wrap&WrapY != 0 }

func (s *Set) mergeBands(l listener) {
	if !s.merges() || len(s.bands) == 0 {
		return
	}
	m := &s.merger
	m.width, m.conn, m.wrap, m.labels, m.listener = s.cells.Width(), s.conn, s.options.Wrap, s.options.Labels, l
	if m.labels { // Most labels lie in one band, and all stay open.
		s.merged.open = slices.Grow(s.merged.open[:0], len(s.regionOf))
	}
	for i := range s.bands {
		m.follow(&s.merged, &s.bands[i].summary, i == 0)
	}
	m.finish(&s.merged)
}

// joinRecorder grows the forest that regionOf[1:] is until it is numbered.
type joinRecorder Set

func (r *joinRecorder) joined(id, into int64) { r.regionOf[id] = uint32(into - 1) }
func (r *joinRecorder) complete(*piece)       {}

// regionsOf returns the region of each piece of b, indexed by piece.
func (s *Set) regionsOf(b *band) []uint32 { return s.regionOf[b.before:][:b.pieces+1] }

// beginRegions stands w above b, and returns its regionTable.
func (s *Set) beginRegions(w *worker, b *band) []uint32 {
	w.begin(&s.bitPlanes, b.y0)
	return s.regionTable(w, b)
}

// regionTable returns the table that labels each run of b with its region.
func (s *Set) regionTable(w *worker, b *band) []uint32 {
	w.table = withRoom(w.table, len(b.table))
	table, regions := w.table[:len(b.table)], s.regionsOf(b)
	for i, p := range b.table {
		table[i] = regions[p]
	}
	return table
}
