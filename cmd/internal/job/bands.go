package job

import (
	"context"
	"errors"
	"io"
	"sort"
	"sync"

	"github.com/gridflood/gridflood/cmd/internal/job/twopass"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/region"
	"github.com/gridflood/gridflood/volume"
)

// bands goes through a map a band at a time, once or twice. It reads and selects
// the next band while its caller works on this one.
type bands struct {
	run       *run
	r         *mapfile.Reader
	selection *Selection
	byValue   bool
	marks     []*mapfile.Selector
	marked    []bool // whether each of marks has picked a cell
	measured  []*mapfile.Reader
	seeds     *seeds
	// labelled, if set, makes the map a label image, and selects the cells that have one.
	labelled *mapfile.Selector
	nonZero  *grid.Mask
	labeller labeller
	// axes, if set, asks for the axes of a volume's regions, on cells of that size. deep
	// completes the region that the labeller has last handed over.
	axes *volume.Vector
	deep Deep

	rows int
	// The memory for what is kept of each region, and for labelling a band.
	keptBytes, labellingBytes int64
	large                     bool
	passes                    int
	// A small map that is needed twice is held, which is quicker than reading it again.
	hold bool
	// rereads forbids that.
	rereads bool
	held    []*band
	pair    [2]band
}

// band is some rows of a map, from row top on, ready for package region.
type band struct {
	region.Band
	top      int
	m        *mapfile.Map
	measured []*mapfile.Map
}

const (
	// bandBytes of samples make the seams between bands cheap, yet stay in cache.
	bandBytes = 8 << 20
	// leastLabellingBytes lets a row of any usual map through, under any limit.
	leastLabellingBytes = 4 << 20
	// Past smallBytes, a map takes the same memory at any height: it is read
	// again for a second pass, and its regions soon go to temporary files.
	smallBytes     = 64 << 20
	largeKeptBytes = 16 << 20
)

// openBands reads the header of the job's map. A look at the cells before the
// first pass, as for '>otsu', is a task of its own.
func (r *run) openBands() (b *bands, err error) {
	b = &bands{run: r}
	report := r.readingProgress()
	b.r, err = r.openMap(func(done, total int64) error {
		if b.passes == 0 {
			return report(done, total)
		}
		return r.ctx.Err()
	})
	return b, err
}

func (b *bands) close() {
	b.r.Close()
	for _, measured := range b.measured {
		measured.Close()
	}
	if b.labeller != nil {
		b.labeller.Close()
	}
}

// plan comes before the first pass. It shares out the memory that is left: at most
// a quarter for what is kept of the regions, and one for holding a small map.
func (b *bands) plan(twice bool) error {
	h, memory := &b.r.Header, b.run.memory
	bytesEach := h.CellBytes()
	for _, measured := range b.measured {
		bytesEach += measured.CellBytes() + 8
	}
	masks := 1 + len(b.marks)
	if b.seeds != nil {
		masks += 2
	}
	size, quarter := cellBytes(h, bytesEach)+maskBytes(h, masks), memory.Left()/4
	b.hold, b.large, b.keptBytes = twice && !b.rereads && size <= min(quarter, smallBytes), size > smallBytes, quarter
	if b.large {
		b.keptBytes = min(b.keptBytes, largeKeptBytes)
	}
	taken := b.keptBytes
	if b.hold {
		taken += size
	}
	if err := memory.Take("the regions", taken); err != nil {
		return err
	}

	// Two bands are about at a time, and a second pass paints one.
	rowBytes := 2*size/int64(max(h.Height, 1)) + 1
	if twice {
		rowBytes += 8 * int64(h.Width)
	}
	if h.Depth > 0 {
		if twice {
			b.r.Keep()
		}
		return b.planSlices(rowBytes)
	}
	cells := bandBytes / min(bytesEach, 2)
	if b.byValue {
		cells = bandBytes / 4
	}
	work := region.Workload{Width: h.Width, ByValue: b.byValue, Marks: len(b.marks), Measures: len(b.measured), Seeded: b.seeds != nil}
	o := region.Options{Conn: b.run.Conn, Workers: b.run.Workers, Labels: b.labelled != nil}
	if b.run.Geodesic {
		o.Ground = new(region.Ground)
	}
	forBand := memory.Left()
	if o.Labels {
		forBand /= 4 // The rest is for the labels of the bands above.
	}
	b.rows = max(1, sort.Search(cells/max(h.Width, 64), func(i int) bool {
		work.Rows = i + 1
		return work.Memory(o)+int64(work.Rows)*rowBytes > forBand
	}))
	b.labellingBytes = max(memory.Left()-int64(b.rows)*rowBytes, leastLabellingBytes)
	if twice && (!b.hold || b.rows < h.Height) {
		b.r.Keep()
	}
	return b.run.take("a row of the map needs", 0, max(0, rowBytes-leastLabellingBytes))
}

// each is one pass. After the first, bands have neither marks nor measures.
func (b *bands) each(task string, use func(*band) error) error {
	b.passes++
	report, end := b.run.host.Begin(Task{Name: task, Unit: "cells", Streams: b.large})
	defer end()
	useAndReport := func(next *band) error {
		err := use(next)
		report(int64(next.top+next.m.Height)*int64(b.r.Width), int64(b.r.Height)*int64(b.r.Width))
		return err
	}
	if b.passes > 1 && b.hold {
		for _, next := range b.held {
			if err := useAndReport(next); err != nil {
				return err
			}
		}
		return nil
	}
	if b.passes > 1 {
		if err := b.r.Rewind(); err != nil {
			return err
		}
	}
	return b.overlap(useAndReport)
}

// overlap reads on another goroutine. The channel has no buffer, so a band is
// handed over only when the one before it, whose memory is next, is done with.
func (b *bands) overlap(use func(*band) error) error {
	ctx, stop := context.WithCancelCause(b.run.ctx)
	ready := make(chan *band)
	var reader sync.WaitGroup
	reader.Go(func() {
		defer close(ready)
		for i, top := 0, 0; top < b.r.Height; i, top = i+1, top+b.rows {
			next := &b.pair[i%2]
			if b.hold {
				next = new(band)
				b.held = append(b.held, next)
			}
			if err := b.read(next, top); err != nil {
				stop(err)
				return
			}
			select {
			case ready <- next:
			case <-ctx.Done():
				return
			}
		}
	})
	for next := range ready {
		if err := use(next); err != nil {
			stop(err)
			break
		}
	}
	reader.Wait()
	defer stop(nil)
	return context.Cause(ctx)
}

func (b *bands) read(dst *band, top int) (err error) {
	dst.top = top
	if dst.m, err = b.r.ReadBand(dst.m, b.rows); err != nil {
		return noEarlyEnd(err)
	}
	if b.byValue {
		dst.Values = dst.m.Classes()
	}
	if err := b.selectCells(dst); err != nil || b.passes > 1 {
		return err
	}
	if b.labelled != nil {
		if err := checkWhole(&b.r.Header, dst); err != nil {
			return err
		}
	}
	if dst.Marks == nil {
		dst.Marks = make([]*grid.Mask, len(b.marks))
		dst.measured, dst.Measures = make([]*mapfile.Map, len(b.measured)), make([]*grid.Grid[float64], len(b.measured))
	}
	for i, marks := range b.marks {
		if dst.Marks[i], err = marks.Mask(dst.Marks[i], dst.m); err != nil {
			return err
		}
		b.marked[i] = b.marked[i] || !isEmpty(dst.Marks[i])
	}
	for i, measured := range b.measured {
		if dst.measured[i], err = measured.ReadBand(dst.measured[i], b.rows); err != nil {
			return noEarlyEnd(err)
		}
		dst.Measures[i] = dst.measured[i].Float64(dst.Measures[i])
	}
	if b.seeds != nil {
		return b.seeds.mark(dst)
	}
	return nil
}

func (b *bands) selectCells(dst *band) (err error) {
	if b.passes > 1 {
		dst.Mask, err = b.selection.Mask(dst.Mask, dst.m)
	} else {
		dst.Mask, err = b.selection.mask(dst.Mask, dst.m)
	}
	if err != nil || b.labelled == nil || b.selection.IsDefault {
		return err
	}
	if b.nonZero, err = b.labelled.Mask(b.nonZero, dst.m); err != nil {
		return err
	}
	return dst.Mask.And(b.nonZero)
}

func noEarlyEnd(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

// whole returns the whole map, after a pass that was planned as one of two. A
// map of one band comes as the last pass left it.
func (b *bands) whole() (*mapfile.Map, error) {
	if len(b.held) == 1 {
		return b.held[0].m, nil
	}
	return readAgain(b.r)
}

func readAgain(r *mapfile.Reader) (*mapfile.Map, error) {
	if err := r.Rewind(); err != nil {
		return nil, err
	}
	return r.ReadAll()
}

// findRegions is the first pass. It completes the plan.
func (b *bands) findRegions(plan twopass.Plan) error {
	plan.Options.Conn, plan.Options.Workers, plan.Options.MaxMemory, plan.Budget = b.run.Conn, b.run.Workers, b.labellingBytes, b.keptBytes
	plan.Options.Labels = b.labelled != nil
	if b.r.Depth > 0 {
		b.labeller = b.newVolumeLabeller(plan)
	} else {
		b.labeller = twopass.New(plan)
	}
	add := func(next *band) error {
		err := b.labeller.Add(b.run.ctx, next.Band)
		if e, ok := errors.AsType[*grid.MemoryError](err); ok && plan.Options.Labels {
			// The rows below may well have labels at the same rate.
			share := float64(next.top+next.m.Height) / float64(b.r.Height) * min(1, float64(e.Limit)/float64(b.run.MaxMemory))
			err = &grid.MemoryError{What: "its labels", Need: budget.Bytes(float64(e.Need) / share), Limit: b.run.MaxMemory}
		}
		return b.run.explain(&b.r.Header, err)
	}
	if err := b.each("finding regions", add); err != nil {
		return err
	}
	return b.run.explain(&b.r.Header, b.labeller.Finish(b.run.ctx))
}

// revisit is a later pass, which hands over each band's pieces and the number of
// each one's region.
func (b *bands) revisit(task string, use func(next *band, pieces *region.Set, numbers []uint64) error) error {
	b.labeller.Rewind()
	return b.each(task, func(next *band) error {
		pieces, numbers, err := b.labeller.Revisit(b.run.ctx, next.Band)
		if err != nil {
			return err
		}
		return use(next, pieces, numbers)
	})
}
