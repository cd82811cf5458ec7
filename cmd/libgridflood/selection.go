package main

import (
	"image"
	"sync"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/parallel"
	"github.com/gridflood/gridflood/internal/simd"
	"github.com/gridflood/gridflood/mapfile"
)

// nonZero returns the cells that are not 0, NaN or masked.
func (c *call) nonZero(a *array) *grid.Mask { return c.selected(a, nonZeroCells) }

// withData returns the cells that are not NaN or masked.
func (c *call) withData(a *array) *grid.Mask { return c.selected(a, cellsWithData) }

// selection is one of the selectors that every map has.
type selection int

const (
	nonZeroCells selection = iota
	zeroCells
	cellsWithData
)

var selectors = [...]func(*mapfile.Header) *mapfile.Selector{
	nonZeroCells: (*mapfile.Header).DefaultSelector, zeroCells: (*mapfile.Header).DefaultHoles, cellsWithData: (*mapfile.Header).WithData,
}

// made keeps the selectors by type and selection, since one takes longer to make
// than to apply to a small map.
var made sync.Map

func (s selection) of(h *mapfile.Header) *mapfile.Selector {
	type key struct {
		cells string
		selection
	}
	selector, ok := made.Load(key{h.Type(), s})
	if !ok {
		selector = selectors[s](h)
		made.Store(key{h.Type(), s}, selector)
	}
	return selector.(*mapfile.Selector)
}

// selected returns the cells of a selection that are not masked. It goes by bands,
// so that only the call's own workers are used, and gaps between rows cost no memory.
func (c *call) selected(a *array, s selection) *grid.Mask {
	const cellsPerBand, cellsPerWorker = 1 << 16, 1 << 20
	m, bands := c.newMask(a.width, a.height), min(a.height, a.size()/cellsPerBand+1)
	parallel.For(min(parallel.Workers(c.workers()), a.size()/cellsPerWorker+1), bands, func(_, band int) {
		if y0, y1 := parallel.Split(a.height, bands, band); c.ctx.Err() == nil {
			a.cells.pack(m, y0, y1, s)
		}
	})
	check(c.ctx.Err())
	if a.masked != nil {
		check(m.AndNot(c.nonZero(a.masked)))
	}
	return m
}

func (v view[T]) pack(dst *grid.Mask, y0, y1 int, s selection) {
	if bytes, ok := v.grid().(*grid.Grid[uint8]); ok && s == nonZeroCells {
		for y := y0; y < y1; y++ { // The commonest case needs no mask for each band.
			simd.PackRange(dst.Row(y), bytes.Row(y), 1, 255)
		}
		return
	}
	band := must(mapfile.FromGrid(v.SubGrid(image.Rect(0, y0, v.Width, y1)), nil))
	bits := must(s.of(&band.Header).Mask(nil, band))
	for y := y0; y < y1; y++ {
		copy(dst.Row(y), bits.Row(y-y0))
	}
}
