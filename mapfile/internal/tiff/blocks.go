package tiff

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridflood/gridflood/mapfile/internal/lzw"
	"github.com/gridflood/gridflood/mapfile/internal/zlib"
)

// maxRatios gives the most bytes that one stored byte can stand for.
var maxRatios = map[int]float64{uncompressed: 1, packBits: 64, deflated: zlib.MaxRatio, lzwCoded: lzw.MaxRatio, zstdCoded: 1 << 15, jpegCoded: 1 << 11}

// largestSparseBlock keeps a file of a few bytes from standing for a map that
// would take years to read.
const largestSparseBlock = 1 << 32

func ceilDiv(a, b int) int { return (a-1)/b + 1 }

// readBlocks finds the blocks, and checks that each could hold its rows.
func (p *page) readBlocks(f *file, d directory) {
	width, height := int64(p.width), min(f.number(d, tagRowsPerStrip, math.MaxInt32), int64(p.height))
	if _, p.tiled = d[tagTileWidth]; p.tiled {
		width, height = f.number(d, tagTileWidth, 0), f.number(d, tagTileHeight, 0)
	}
	if min(width, height) < 1 || max(width, height) > math.MaxInt32 {
		f.broken("a %s cannot be %d×%d cells", p.blockName(), width, height)
		return
	}
	offsets, sizes := uint16(tagStripOffsets), uint16(tagStripByteCounts)
	if _, ok := d[tagTileOffsets]; ok {
		offsets, sizes = tagTileOffsets, tagTileByteCounts
	}
	p.blockWidth, p.blockHeight = int(width), int(height)
	p.across, p.down = ceilDiv(p.width, p.blockWidth), ceilDiv(p.height, p.blockHeight)
	const blockBytes = 8 + 8 + 8 // its offset, its size, and either as it is stored
	f.fail(f.options.Reserve(blockBytes*float64(min(d[offsets].count, uint64(f.Size()))), "the list of "+p.blockName()+"s"))
	p.offsets, p.sizes = f.numbers(d, offsets), f.numbers(d, sizes)
	if len(p.sizes) == 0 && len(p.offsets) == 1 && p.offsets[0] < uint64(f.Size()) {
		p.sizes = []uint64{uint64(f.Size()) - p.offsets[0]}
	}
	need, listed := float64(p.across)*float64(p.down)*float64(p.storedPlanes), min(len(p.offsets), len(p.sizes))
	if float64(listed) < need {
		f.broken("%d×%d cells need %.0f %ss, and it lists %d", p.width, p.height, need, p.blockName(), listed)
		return
	}
	rowBytes := (width*int64(p.planeChannels)*int64(p.layout.Bits) + 7) / 8
	p.moveToSlice(f, float64(rowBytes))
	for i := range int(need) {
		p.checkBlock(f, i, float64(rowBytes))
	}
	if rowBytes > math.MaxInt/8 {
		f.unsupported("rows of %d bytes", rowBytes)
	}
	if p.rowBytes = int(rowBytes); f.err == nil {
		p.recutStrips()
	}
}

func (p *page) checkBlock(f *file, i int, rowBytes float64) {
	offset, size := p.offsets[i], p.sizes[i]
	rows := float64(p.rowsIn(i / p.across % p.down))
	least := rows / 8 // CCITT needs a bit for a row
	if ratio, ok := maxRatios[p.compression]; ok {
		least = rows * rowBytes / ratio
	}
	switch {
	case f.err != nil:
	case offset == 0 && size == 0 && float64(p.blockHeight)*rowBytes <= largestSparseBlock:
	case !f.holds(offset, size, 1):
		f.broken("cut short: %s has %d bytes from byte %d, and the file ends at %d", p.describe(i), size, offset, f.Size())
	case float64(size) < least || offset == 0:
		f.broken("%s has %d bytes at byte %d, which cannot hold %d×%.0f cells", p.describe(i), size, offset, p.blockWidth, rows)
	}
}

// recutStrips treats uncompressed strips that follow each other in the file as
// strips of a size that suits reading in parallel.
func (p *page) recutStrips() {
	const stripBytes = 1 << 20
	if p.compression != uncompressed || p.tiled || slices.Contains(p.sizes, 0) {
		return
	}
	rows, rowBytes := min(max(1, stripBytes/p.rowBytes), p.height), uint64(p.rowBytes)
	var offsets, sizes []uint64
	for plane := range p.storedPlanes {
		strips := p.offsets[plane*p.down:][:p.down]
		for i, offset := range strips {
			if offset != strips[0]+uint64(i*p.blockHeight)*rowBytes {
				return
			}
		}
		for i := range ceilDiv(p.height, rows) {
			offsets = append(offsets, strips[0]+uint64(i*rows)*rowBytes)
			sizes = append(sizes, uint64(min(rows, p.height-i*rows))*rowBytes)
		}
	}
	p.offsets, p.sizes, p.blockHeight, p.down = offsets, sizes, rows, ceilDiv(p.height, rows)
}

// rowsIn returns how many of the map's rows lie in that row of blocks.
func (p *page) rowsIn(blockRow int) int { return min(p.blockHeight, p.height-blockRow*p.blockHeight) }

func (p *page) blockName() string {
	if p.tiled {
		return "tile"
	}
	return "strip"
}

// describe names block i by its first cell.
func (p *page) describe(i int) string {
	return fmt.Sprintf("the %s at %d,%d", p.blockName(), i%p.across*p.blockWidth, i/p.across%p.down*p.blockHeight)
}
