package region

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/forest"
)

// Sieve merges the small same-value regions of a classified map into their
// neighbours, in place, as gdal_sieve does. A small region takes the value of its
// largest neighbour; if that is small too, of that one's largest, and so on. One
// that reaches no large region stays. Of two equal neighbours it takes the one
// that it meets first, row by row.
//
// A region is small if it is below o.MinArea or o.Ground.MinArea, and on a ground the
// largest is that of greatest area there. o can have no other filter, and cannot wrap.
// Cells that are not set in m neither change nor give their value. A nil m stands
// for every cell that is not NaN. The time is linear in the runs of equal cells.
func Sieve[T grid.Number](values *grid.Grid[T], m *grid.Mask, o Options) (Changes, error) {
	return new(Finder).Sieve(context.Background(), values, m, o)
}

// Sieve is the function [Sieve] for a *grid.Grid of any [grid.Number]. It stops
// early if ctx is cancelled, and then leaves some regions unmerged.
func (f *Finder) Sieve(ctx context.Context, values any, m *grid.Mask, o Options) (Changes, error) {
	p, whole := &SievePlan{finder: f, options: o, isWhole: true}, Band{Values: values, Mask: m}
	if err := p.make(ctx, func(visit func(Band) error) error { return visit(whole) }); err != nil {
		return Changes{}, err
	}
	changed, err := p.Apply(ctx, whole)
	return Changes{Regions: p.Regions, Cells: p.Cells, Area: p.Area, Mask: changed}, err
}

// SievePlan is the new value of each small region of a map that comes in bands of
// rows. It holds 25 to 60 bytes for each region of each band, and no cells.
type SievePlan struct {
	// Regions, Cells and Area are what the plan changes, as in [Changes].
	Regions, Cells int64
	Area           float64

	editCall
	options Options
	finder  *Finder
	// isWhole says that there is one band, whose labels serve every pass.
	isWhole bool
	bands   []sieveBand
	// next is the band that the pass has come to, and above the row before it.
	next    int
	above   []rowRun
	changed grid.Mask

	// regionOf is the region of each band's pieces, all numbered in turn from 1.
	regionOf forest.Forest
	// These go by piece in the first pass, and then by region. A size is an area on
	// the ground if there is one, and only then are cells needed.
	sizes []float64
	cells []int64
	keys  []uint64
	// into is a region's largest neighbour, and at last the region whose value it
	// takes, or 0.
	into []uint32
}

type sieveBand struct{ width, top, rows, before, pieces int }

// PlanSieve is [Sieve] for a map larger than memory. It calls pass twice, and pass
// must visit the same bands of Values and Mask each time, from the top. A third
// pass, through [SievePlan.Apply], then changes them.
func PlanSieve(ctx context.Context, pass func(visit func(Band) error) error, o Options) (*SievePlan, error) {
	p := &SievePlan{finder: new(Finder), options: o}
	if err := p.make(ctx, pass); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *SievePlan) make(ctx context.Context, pass func(visit func(Band) error) error) error {
	o := p.options
	if err := o.validate(); err != nil {
		return err
	}
	if o.Wrap != 0 || o.Labels || o.Enclosed || o.MaxArea != 0 || o.Largest != 0 || o.Ground != nil && o.Ground.MaxArea != 0 {
		return errors.New("a sieve takes neither Wrap nor Labels, and no filter but MinArea")
	}
	p.ctx = ctx
	p.memory.Open("the table of regions", o.MaxMemory)
	if err := p.addPieces(1); err != nil { // Piece and region 0 stand for none.
		return err
	}
	if err := pass(p.measure); err != nil {
		return err
	}
	if err := p.joinPieces(); err != nil {
		return err
	}
	if err := pass(p.findNeighbours); err != nil {
		return err
	}
	if p.next != len(p.bands) {
		return errOtherBands
	}
	p.next = 0
	return p.followChains()
}

var errOtherBands = errors.New("the bands differ from those of the first pass")

func (p *SievePlan) labelBand(b Band) (*Set, editable, error) {
	v, err := editableOf(b.Values)
	if err != nil || p.isWhole && len(p.bands) > 0 {
		return &p.finder.set, v, err
	}
	o := Options{Conn: p.options.Conn, Workers: p.options.Workers}
	m, err := p.finder.selection(b.Mask, v, o)
	if err != nil {
		return nil, nil, err
	}
	set, err := p.label(p.finder, m, v, o)
	return set, v, err
}

func (p *SievePlan) addPieces(n int) error {
	total := len(p.sizes) + n
	if uint(total) >= min(math.MaxUint32, math.MaxInt) {
		return fmt.Errorf("%w: the map has too many regions to number in 32 bits", grid.ErrTooLarge)
	}
	// The one more is for the region that joinPieces adds.
	if !grow(&p.memory, &p.sizes, n+1) || !grow(&p.memory, &p.keys, n) || !grow(&p.memory, (*[]uint32)(&p.regionOf), n) ||
		p.options.Ground != nil && !grow(&p.memory, &p.cells, n) {
		return p.memory.Err()
	}
	p.sizes, p.keys, p.regionOf = p.sizes[:total], p.keys[:total], p.regionOf.Extend(total)
	if p.options.Ground != nil {
		p.cells = p.cells[:total]
	}
	return nil
}

// measure is the first pass: it sizes the pieces, and unites them across the seams.
func (p *SievePlan) measure(b Band) error {
	set, v, err := p.labelBand(b)
	if err != nil {
		return err
	}
	band := sieveBand{width: set.cells.Width(), rows: set.cells.Height(), before: len(p.sizes) - 1, pieces: set.Len()}
	if n := len(p.bands); n > 0 {
		last := p.bands[n-1]
		if band.top = last.top + last.rows; band.width != last.width {
			return fmt.Errorf("a band is %d cells wide, and the one before it %d", band.width, last.width)
		}
	}
	if !grow(&p.memory, &p.bands, 1) {
		return p.memory.Err()
	}
	p.bands = append(p.bands, band)
	if err := p.addPieces(band.pieces); err != nil {
		return err
	}
	seen := uint32(band.before)
	return p.eachRow(set, func(y int, runs []rowRun) {
		sizes, cell := p.sizes, cellArea(p.options.Ground, band.top+y)
		for i, run := range runs {
			piece := run.region + uint32(band.before)
			if runs[i].region = piece; piece > seen {
				seen, p.keys[piece] = piece, v.key(int(run.x0), y)
			}
			if sizes[piece] += float64(cell * run.length()); p.cells != nil {
				p.cells[piece] += int64(run.x1 - run.x0)
			}
		}
		if y == 0 {
			p.uniteSeam(runs)
		}
		p.above = runs
	})
}

// reach is how far past its ends a run touches the next row.
func (p *SievePlan) reach() int32 {
	if p.options.Conn == grid.Eight {
		return 1
	}
	return 0
}

func (p *SievePlan) uniteSeam(runs []rowRun) {
	above, reach := p.above, p.reach()
	for _, run := range runs {
		for len(above) > 0 && above[0].x1+reach <= run.x0 {
			above = above[1:]
		}
		for i := 0; i < len(above) && above[i].x0 < run.x1+reach; i++ {
			if p.keys[above[i].region] == p.keys[run.region] {
				p.regionOf.Union(above[i].region, run.region)
			}
		}
	}
}

// joinPieces turns the tables of pieces into those of regions. It makes each large
// region's neighbour one of infinite size, which no other will displace.
func (p *SievePlan) joinPieces() error {
	count := p.regionOf.Number(p.regionOf)
	var seen uint32
	for piece := range p.regionOf {
		p.regionOf[piece]--
		region := p.regionOf[piece]
		isFirst := region > seen
		if isFirst {
			seen, p.keys[region] = region, p.keys[piece]
		}
		if gather(p.sizes, region, piece, isFirst); p.cells != nil {
			gather(p.cells, region, piece, isFirst)
		}
	}
	p.sizes, p.above = append(p.sizes[:count], math.Inf(1)), nil
	p.into = budget.Zeroed[uint32](&p.memory, nil, count)
	for region := 1; region < len(p.into); region++ {
		if p.cellsOf(uint32(region)) >= p.options.MinArea && p.options.Ground.allows(p.sizes[region]) {
			p.into[region] = uint32(count)
		}
	}
	return p.memory.Err()
}

// gather adds a piece to its region in one table. No region comes after its pieces.
func gather[T int64 | float64](table []T, region uint32, piece int, isFirst bool) {
	if isFirst {
		table[region] = table[piece]
	} else {
		table[region] += table[piece]
	}
}

func (p *SievePlan) cellsOf(region uint32) int64 {
	if p.cells != nil {
		return p.cells[region]
	}
	return int64(p.sizes[region])
}

// revisit labels the next band of a later pass, and returns its pieces' regions.
func (p *SievePlan) revisit(b Band) (set *Set, v editable, regions []uint32, err error) {
	if set, v, err = p.labelBand(b); err != nil {
		return nil, nil, nil, err
	}
	if p.next == len(p.bands) {
		return nil, nil, nil, errOtherBands
	}
	band := p.bands[p.next]
	if set.cells.Width() != band.width || set.cells.Height() != band.rows || set.Len() != band.pieces {
		return nil, nil, nil, errOtherBands
	}
	p.next++
	return set, v, p.regionOf[band.before:], nil
}

// findNeighbours is the second pass.
func (p *SievePlan) findNeighbours(b Band) error {
	set, _, regions, err := p.revisit(b)
	if err != nil {
		return err
	}
	return p.eachRow(set, func(_ int, runs []rowRun) {
		for i := range runs {
			runs[i].region = regions[runs[i].region]
		}
		p.meetRow(runs)
		p.above = runs
	})
}

// meetRow lets each run meet those above it and the one to its left. The order
// settles ties, and is that of looking from each cell in turn up, up and left, up
// and right, and left.
func (p *SievePlan) meetRow(runs []rowRun) {
	above, reach, sizes, into := p.above, p.reach(), p.sizes, p.into
	meet := func(a, b uint32) {
		if sizes[b] > sizes[into[a]] && a != b {
			into[a] = b
		}
		if sizes[a] > sizes[into[b]] && a != b {
			into[b] = a
		}
	}
	first := 0 // of the runs above that end past the start of this one
	for i, run := range runs {
		for first < len(above) && above[first].x1 <= run.x0 {
			first++
		}
		next := first
		if next < len(above) && above[next].x0 <= run.x0 {
			meet(run.region, above[next].region)
			next++
		}
		if reach > 0 {
			if first > 0 && above[first-1].x1 == run.x0 {
				meet(run.region, above[first-1].region)
			}
			if next < len(above) && above[next].x0 == run.x0+1 {
				meet(run.region, above[next].region)
				next++
			}
		}
		if i > 0 && runs[i-1].x1 == run.x0 {
			meet(run.region, runs[i-1].region)
		}
		for ; next < len(above) && above[next].x0 < run.x1+reach; next++ {
			meet(run.region, above[next].region)
		}
		first = max(first, next-2)
	}
}

// followChains takes each small region from neighbour to neighbour, to a large one,
// to none or round a cycle. No link is followed more than twice.
func (p *SievePlan) followChains() error {
	const fresh, onChain, settled = 0, 1, 2
	into := p.into
	states := budget.Zeroed[uint8](&p.memory, nil, len(into))
	if len(states) == 0 {
		return p.memory.Err()
	}
	states[0] = settled
	for region, neighbour := range into {
		if int(neighbour) == len(into) {
			into[region], states[region] = uint32(region), settled
		}
	}
	for start := range uint32(len(into)) {
		end := start
		for ; states[end] == fresh; end = into[end] {
			states[end] = onChain
		}
		var large uint32
		if states[end] == settled {
			large = into[end]
		}
		for region := start; states[region] == onChain; {
			states[region], into[region], region = settled, large, into[region]
		}
	}
	for region, large := range into {
		// A chain may end in the value that it began with.
		if large == 0 || p.keys[large] == p.keys[region] {
			into[region] = 0
			continue
		}
		p.Regions, p.Cells, p.Area = p.Regions+1, p.Cells+p.cellsOf(uint32(region)), p.Area+p.sizes[region]
	}
	return nil
}

// Apply changes the Values of the next band in place. It returns the cells that it
// changed, which are valid until the next call.
func (p *SievePlan) Apply(ctx context.Context, b Band) (*grid.Mask, error) {
	p.ctx = ctx
	set, v, regions, err := p.revisit(b)
	if err != nil {
		return nil, err
	}
	// Labelling by value has paid for a plane more than it holds.
	if err := p.changed.Reset(set.cells.Width(), set.cells.Height()); err != nil {
		return nil, err
	}
	return &p.changed, p.eachRow(set, func(y int, runs []rowRun) {
		n, into := 0, p.into
		for _, run := range runs {
			run.region = into[regions[run.region]]
			runs[n] = run
			n += int(min(run.region, 1))
		}
		marks := p.changed.Row(y)
		for _, run := range runs[:n] {
			markRun(marks, run)
		}
		v.paintKeys(y, runs[:n], p.keys)
	})
}
