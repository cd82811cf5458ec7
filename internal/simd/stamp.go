package simd

// Tile holds a byte for each of 8×8 cells, row by row. A byte above 0 stands
// for itself plus the tile's base, and 0 for no value.
type Tile [64]uint8

// Stamp is an order to give one value to some cells of a tile.
type Stamp struct {
	Cells uint64 // bit i stands for cell i
	Key   uint64 // the value, below 2³¹, times 2³², plus the tile's number
}

// Tile returns the number of the stamp's tile.
func (s Stamp) Tile() uint32 { return uint32(s.Key) }

// Value returns the stamp's value.
func (s Stamp) Value() int32 { return int32(s.Key >> 32) }

// StampTiles carries out stamps, whose values must not fall. A tile's base
// starts at math.MaxInt32, and becomes one less than its first value. Stamps
// whose values are too far above the base for a byte are moved to the front of
// the slice, and returned.
func StampTiles(tiles []Tile, bases []int32, stamps []Stamp) (late []Stamp) {
	bases = bases[:len(tiles)]
	if vector && len(tiles) > 0 && len(stamps) > 0 {
		// A tile out of range makes the count -1, and so a panic.
		return stamps[:stampTilesAVX2(&tiles[0], &bases[0], len(tiles), &stamps[0], len(stamps))]
	}
	late = stamps[:0]
	for _, s := range stamps {
		tile, base := &tiles[s.Tile()], min(bases[s.Tile()], s.Value()-1)
		bases[s.Tile()] = base
		if uint32(s.Value()-base) > 255 {
			late = append(late, s)
			continue
		}
		for cells := s.Cells; cells != 0; cells &= cells - 1 {
			tile[LowestBit(cells)] = uint8(s.Value() - base)
		}
	}
	return late
}

// LowestBit is bits.TrailingZeros64 for a word that is not 0. It avoids the
// instruction that plain amd64 builds use for that, which AMD's CPUs run slowly.
func LowestBit(word uint64) int {
	const positions = "\x00\x01\x38\x02\x39\x31\x1c\x03\x3d\x3a\x2a\x32\x26\x1d\x11\x04\x3e\x2f\x3b\x24\x2d\x2b\x33\x16\x35\x27\x21\x1e\x18\x12\x0c\x05" +
		"\x3f\x37\x30\x1b\x3c\x29\x25\x10\x2e\x23\x2c\x15\x34\x20\x17\x0b\x36\x1a\x28\x0f\x22\x14\x1f\x0a\x19\x0e\x13\x09\x0d\x08\x07\x06"
	return int(positions[word&-word*0x03f79d71b4ca8b09>>58] & 63)
}

// AddTileRow adds to dst the values of one row of cells, from 0 to 7, that runs
// through tiles side by side. A cell with no value adds -1.
func AddTileRow(dst []int32, tiles []Tile, bases []int32, row int) {
	whole, row := len(dst)/8, row&7
	done := 0
	if vector && whole > 0 {
		_, _ = &tiles[whole-1], &bases[whole-1]
		addTileRowAVX2(&dst[0], &tiles[0][8*row], &bases[0], whole)
		done = whole
	}
	for i := done; 8*i < len(dst); i++ {
		cells, base := dst[8*i:min(8*i+8, len(dst))], bases[i]
		for x, b := range tiles[i][8*row:][:len(cells)] {
			cells[x] += (base + int32(b)) | (int32(b)-1)>>31
		}
	}
}
