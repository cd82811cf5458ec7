package cli

import (
	"context"
	"errors"
	"io"
	"runtime/debug"
	"sync"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/region"
)

// bands goes through a map a band at a time, once or twice. It reads and selects
// the next band while its caller works on this one.
type bands struct {
	s         *session
	r         *mapfile.Reader
	selection *selection
	byValue   bool
	marks     []*mapfile.Selector
	marked    []bool // whether each of marks has picked a cell
	measured  *mapfile.Reader

	rows int
	// keptBytes is the memory for what is kept of each region.
	keptBytes int64
	large     bool
	passes    int
	// A small map that is needed twice is held, which is quicker than reading it again.
	hold bool
	held []*band
	pair [2]band
}

// band is some rows of a map, from row top on, ready for package region.
type band struct {
	region.Band
	top         int
	m, measured *mapfile.Map
}

const (
	// bandBytes of samples make the seams between bands cheap, yet stay in cache.
	bandBytes = 8 << 20
	// worstBytesPerCell is what labelling may take on a checkerboard, with as much
	// again for all else. By value there can be twice as many regions.
	worstBytesPerCell = 320
	// Past smallBytes, a map takes the same memory at any height: it is read
	// again for a second pass, and its regions soon go to temporary files.
	smallBytes     = 64 << 20
	largeKeptBytes = 16 << 20
)

// openBands reads the header of the map at path. A look at the cells before the
// first pass, as for '>otsu', gets a progress line of its own.
func (s *session) openBands(path string, f readFlags) (b *bands, err error) {
	b = &bands{s: s}
	report := s.readingProgress("reading")
	f.read.Progress = func(done, total int64) error {
		if b.passes == 0 {
			return report(done, total)
		}
		return s.ctx.Err()
	}
	b.r, err = s.openMap(path, &f)
	return b, err
}

// plan comes before the first pass.
func (b *bands) plan(maxMemory int64, twice bool) {
	cellBytes := int64(b.r.CellBytes())
	if b.measured != nil {
		cellBytes += int64(b.measured.CellBytes()) + 8
	}
	worstBytes := worstBytesPerCell + 8*int64(len(b.marks))
	cells := bandBytes / min(cellBytes, 2)
	if b.byValue {
		worstBytes, cells = 2*worstBytes, bandBytes/4
	}
	cells = min(cells, maxMemory/worstBytes)
	// A row of a mask takes a whole word, however narrow the map is.
	b.rows = int(max(1, cells/int64(max(b.r.Width, 64))))
	size := float64(b.r.Height) * (float64(b.r.Width)*float64(cellBytes) + float64(max(b.r.Width, 64))*float64(1+len(b.marks))/8)
	b.hold, b.keptBytes = twice && size <= float64(min(maxMemory/4, smallBytes)), maxMemory/4
	if b.large = size > smallBytes; b.large {
		b.keptBytes = min(b.keptBytes, largeKeptBytes)
	}
	if twice && (!b.hold || b.rows < b.r.Height) {
		b.r.Keep()
	}
}

// each is one pass. After the first, bands have neither marks nor measures.
func (b *bands) each(task string, use func(*band) error) error {
	b.passes++
	if b.large {
		// Garbage would otherwise double the memory of a long run. The heap is
		// mostly buffers without pointers, so collecting often costs little.
		defer debug.SetGCPercent(debug.SetGCPercent(10))
	}
	report := b.s.startProgress(task, "cells")
	defer b.s.endProgress()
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
	ctx, stop := context.WithCancelCause(b.s.ctx)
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
	if b.passes > 1 {
		dst.Mask, err = b.selection.Mask(dst.Mask, dst.m)
		return err
	}
	if dst.Mask, err = b.selection.mask(dst.Mask, dst.m); err != nil {
		return err
	}
	if dst.Marks == nil {
		dst.Marks = make([]*grid.Mask, len(b.marks))
	}
	for i, marks := range b.marks {
		if dst.Marks[i], err = marks.Mask(dst.Marks[i], dst.m); err != nil {
			return err
		}
		if !b.marked[i] {
			_, b.marked[i] = firstCell(dst.Marks[i])
		}
	}
	if b.measured != nil {
		if dst.measured, err = b.measured.ReadBand(dst.measured, b.rows); err != nil {
			return noEarlyEnd(err)
		}
		dst.Measure = dst.measured.Float64(dst.Measure)
	}
	return nil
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
	if err := b.r.Rewind(); err != nil {
		return nil, err
	}
	return b.r.ReadAll()
}
