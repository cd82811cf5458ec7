package escape

import (
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/parallel"
	"github.com/gridflood/gridflood/internal/simd"
)

// A canvas gives the cells of a board the numbers of their fronts, and in the end
// their margins. Writing a wide front straight into the result would miss the
// cache at every cell. Its number goes into a byte a cell instead, a tile to a
// cache line, and one pass in row order looks the numbers up.
type canvas struct {
	board                  *board
	width, height, workers int

	bytes   []simd.Tile
	bases   []int32
	corners []int32 // the first cell of each tile
	rest    []int32 // for cells that have no byte, the number of their front plus 1

	// load is the number of stamps worth handing in. With a second worker they
	// go to a painter through full, and their slices come back through empty.
	load        int
	full, empty chan []simd.Stamp
	painter     sync.WaitGroup
}

const stampsInCache = 256

// newCanvas returns a canvas, which must be stopped.
func newCanvas(b *board, width, height, workers int) *canvas {
	c := &canvas{board: b, width: width, height: height, workers: min(parallel.Workers(workers), width*height>>18+1)}
	if c.load = stampsInCache; c.workers == 1 {
		c.prepare()
		return c
	}
	const loads = 8
	c.load, c.full, c.empty = 1<<14, make(chan []simd.Stamp, loads), make(chan []simd.Stamp, loads+1)
	for range loads {
		c.empty <- nil
	}
	c.painter.Go(func() {
		c.prepare()
		for stamps := range c.full {
			c.paint(stamps)
			c.empty <- stamps
		}
	})
	return c
}

func (c *canvas) prepare() {
	count := len(c.board.tiles)
	c.bytes, c.bases, c.corners = mem.Make[simd.Tile](count), make([]int32, count), make([]int32, count)
	c.rest = mem.Make[int32](c.width * c.height)
	for at := range count {
		x, y := c.board.corner(at)
		c.bases[at], c.corners[at] = math.MaxInt32, int32(y*c.width+x)
	}
}

// stop waits until all is painted. It may be called again.
func (c *canvas) stop() {
	if c.full != nil {
		close(c.full)
		c.painter.Wait()
		c.full = nil
	}
}

// handIn takes stamps whose values are the numbers of fronts, in rising order. It
// returns an empty slice for the next.
func (c *canvas) handIn(stamps []simd.Stamp) []simd.Stamp {
	if c.full == nil {
		c.paint(stamps)
		return stamps[:0]
	}
	c.full <- stamps
	return (<-c.empty)[:0]
}

func (c *canvas) paint(all []simd.Stamp) {
	corners, rest, width := c.corners, c.rest, c.width
	for stamps := range slices.Chunk(all, 2*stampsInCache) {
		if 4*countCells(stamps) > 5*len(stamps) { // Bytes do not pay in corridors, where a visit has one cell.
			stamps = simd.StampTiles(c.bytes, c.bases, stamps)
		}
		for _, s := range stamps {
			corner := int(corners[s.Tile()])
			for left := s.Cells; left != 0; left &= left - 1 {
				bit := simd.LowestBit(left)
				rest[corner+bit>>3*width+bit&7] = s.Value() + 1
			}
		}
	}
}

// finish writes to each cell the margin of its front, or NaN if it was in none.
func (c *canvas) finish(margins, ofFronts []float64) {
	c.stop()
	table, bands := append(ofFronts, math.NaN()), len(margins)>>18+1
	parallel.For(c.workers, bands, func(_, band int) {
		fronts := make([]int32, c.width)
		for y, end := parallel.Split(c.height, bands, band); y < end; y++ {
			first := c.board.patchOf(0, y).tile
			copy(fronts, c.rest[y*c.width:])
			simd.AddTileRow(fronts, c.bytes[first:], c.bases[first:], y) // A cell of no front gets -1.
			simd.LookUp(margins[y*c.width:][:c.width], table, fronts)
		}
	})
}

func countCells(visits []simd.Stamp) (cells int) {
	for i := range visits {
		cells += bits.OnesCount64(visits[i].Cells)
	}
	return cells
}
