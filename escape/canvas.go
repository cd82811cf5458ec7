package escape

import (
	"math"
	"math/bits"

	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/parallel"
	"github.com/gridflood/gridflood/internal/simd"
)

// A canvas takes the margins of a board's fronts. Writing a wide front straight
// into the result would miss the cache at every cell. The front's number goes
// into a byte a cell instead, a tile to a cache line, and one pass in row order
// looks the numbers up.
type canvas struct {
	board         *board // whose tiles hold their first cell in Corner
	width, height int

	palette []float64    // the margin of each front
	stamps  []simd.Stamp // yet to be painted; a value is the number of a front

	bytes []simd.Tile
	bases []int32
	// rest holds, for cells that have no byte, the number of their front plus 1.
	rest []int32
}

func newCanvas(b *board, width, height int) *canvas {
	c := &canvas{
		board: b, width: width, height: height,
		bytes: mem.Make[simd.Tile](len(b.tiles)), bases: make([]int32, len(b.tiles)),
		rest: mem.Make[int32](width * height),
	}
	for at := range c.bases {
		x, y := b.corner(at)
		c.bases[at], b.tiles[at].Corner = math.MaxInt32, int32(y*width+x)
	}
	return c
}

// nextKey returns the key that the visits of the next front must have.
func (c *canvas) nextKey() uint64 { return uint64(len(c.palette)) * simd.OneStep }

// paint carries out the stamps, and returns the number of their cells.
func (c *canvas) paint() (cells int) {
	stamps := c.stamps
	if cells = countCells(stamps); 4*cells > 5*len(stamps) { // Bytes do not pay in corridors, where a visit has one cell.
		stamps = simd.StampTiles(c.bytes, c.bases, stamps)
	}
	tiles, rest, width := c.board.tiles, c.rest, c.width
	for _, s := range stamps {
		corner := int(tiles[s.Tile()].Corner)
		for left := s.Cells; left != 0; left &= left - 1 {
			bit := simd.LowestBit(left)
			rest[corner+bit>>3*width+bit&7] = s.Value() + 1
		}
	}
	c.stamps = c.stamps[:0]
	return cells
}

// finish writes the margins. Cells that are still on the board are cut off.
func (c *canvas) finish(margins []float64, workers int) {
	for at, t := range c.board.tiles {
		if t.Left != 0 {
			c.stamps = append(c.stamps, simd.Stamp{Cells: t.Left, Key: c.nextKey() | uint64(at)})
		}
	}
	c.paint()
	palette := append(c.palette, -never, math.NaN())
	bands := len(margins)>>18 + 1
	parallel.For(parallel.Workers(workers), bands, func(_, band int) {
		fronts := make([]int32, c.width)
		for y, end := parallel.Split(c.height, bands, band); y < end; y++ {
			copy(fronts, c.rest[y*c.width:])
			first := c.board.patchOf(0, y).tile
			simd.AddTileRow(fronts, c.bytes[first:], c.bases[first:], y) // A wall gets -1.
			simd.LookUp(margins[y*c.width:][:c.width], palette, fronts)
		}
	})
}

func countCells(visits []simd.Stamp) (cells int) {
	for i := range visits {
		cells += bits.OnesCount64(visits[i].Cells)
	}
	return cells
}
