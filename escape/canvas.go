package escape

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/parallel"
	"github.com/gridflood/gridflood/internal/simd"
)

// A canvas takes the margins of a board's fronts. Writing a wide front straight
// into the result would miss the cache at every cell. It goes into a byte a cell
// instead, a tile to a cache line, and one pass in row order looks the bytes up.
type canvas struct {
	board    *board
	walkable *grid.Mask
	margins  []float64 // 0 until finish, but for the cells written straight

	// straight marks the tiles with such cells. Reading any other's margins would
	// only make the system map their fresh memory twice.
	straight []bool

	bytes   []simd.Tile
	bases   []int32
	palette []float64 // by a tile's base plus a cell's byte
	stamps  []simd.Stamp
}

// wideFront is the number of visits from which bytes pay.
const wideFront = 24

func newCanvas(b *board, walkable *grid.Mask) *canvas {
	c := &canvas{
		board: b, walkable: walkable, margins: mem.Make[float64](walkable.Width() * walkable.Height()),
		bytes: mem.Make[simd.Tile](len(b.tiles)), bases: make([]int32, len(b.tiles)), straight: make([]bool, len(b.tiles)),
		// For a cell without a byte: a wall, a cell written straight, a cell still free.
		palette: []float64{math.NaN(), 0, -never},
	}
	for i := range c.bases {
		c.bases[i] = math.MaxInt32
	}
	return c
}

// paint gives a front a margin, and returns the number of its cells.
func (c *canvas) paint(front []simd.Stamp, margin float64) (cells int) {
	stamps, key := c.stamps[:0], uint64(len(c.palette))<<32
	for _, v := range front {
		stamps = append(stamps, simd.Stamp{Cells: v.Cells, Key: key | uint64(v.Tile())})
		cells += bits.OnesCount64(v.Cells)
	}
	if c.stamps = stamps; len(stamps) >= wideFront {
		c.palette = append(c.palette, margin)
		stamps = simd.StampTiles(c.bytes, c.bases, stamps)
	}
	width := c.walkable.Width()
	for _, s := range stamps {
		x, y := c.board.corner(int(s.Tile()))
		c.straight[s.Tile()] = true
		for left := s.Cells; left != 0; left &= left - 1 {
			bit := simd.LowestBit(left)
			c.margins[(y+bit>>3)*width+x+bit&7] = margin
		}
	}
	return cells
}

// finish returns the margins. Cells that are still free on the board are cut off.
func (c *canvas) finish(workers int) []float64 {
	bands := len(c.margins)>>18 + 1
	parallel.For(parallel.Workers(workers), bands, func(_, band int) {
		for y, end := parallel.Split(c.walkable.Height(), bands, band); y < end; y++ {
			c.finishRow(y)
		}
	})
	return c.margins
}

func (c *canvas) finishRow(y int) {
	width, palette := c.walkable.Width(), c.palette
	var none [8]float64
	row, walkable := c.margins[y*width:][:width], c.walkable.Row(y)
	for x, at := 0, c.board.patchOf(0, y).tile; x < width; x, at = x+8, at+1 {
		cells, base := row[x:min(x+8, width)], int(c.bases[at])
		bytes := binary.LittleEndian.Uint64(c.bytes[at][y&7*8:])
		open, free := walkable[x>>6]>>(x&63), c.board.tiles[at].Left>>(y&7*8)
		if hasZero := (bytes-0x0101010101010101)&^bytes&0x8080808080808080 != 0; !hasZero && len(cells) == 8 {
			near, out := palette[base:], (*[8]float64)(cells)
			out[0], out[1], out[2], out[3] = near[uint8(bytes)], near[uint8(bytes>>8)], near[uint8(bytes>>16)], near[uint8(bytes>>24)]
			out[4], out[5], out[6], out[7] = near[uint8(bytes>>32)], near[uint8(bytes>>40)], near[uint8(bytes>>48)], near[bytes>>56]
			continue
		}
		written := none[:len(cells)]
		if c.straight[at] {
			written = cells
		}
		for i := range cells {
			colour := int(open&1 + free&1)
			colour += (base + int(uint8(bytes)) - colour) & (-int(uint8(bytes)) >> 8) // if the byte is not 0
			cells[i] = math.Float64frombits(math.Float64bits(written[i]) | math.Float64bits(palette[colour]))
			bytes, open, free = bytes>>8, open>>1, free>>1
		}
	}
}
