package mapfile

import (
	"math/bits"

	"github.com/gridflood/gridflood/internal/simd"
	"github.com/gridflood/gridflood/mapfile/internal/kernel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// packer tests samples against a set, and gives a bit for each. Whatever the
// type, it sees a sample as unsigned bits, and the set as ranges of those.
type packer struct {
	size   int
	ranges keySet
	// table has a 1 for each member, and stands in for many ranges of narrow samples.
	table []uint8
}

// pieceCells is the most cells that pack takes at a time.
const pieceCells = 4096

func newPacker(t raster.Type, keys keySet) packer {
	// Within either half of the keys, the bits rise or fall with them.
	var set keySet
	for _, half := range []interval{{0, signBit(t) - 1}, {signBit(t), lastKey(t)}} {
		for _, part := range keys.intersect(keySet{half}) {
			a, b := bitsOfKey(t, part.lo), bitsOfKey(t, part.hi)
			set = append(set, interval{min(a, b), max(a, b)})
		}
	}
	p := packer{size: t.Size(), ranges: set.union(nil)}
	const rangesWorthATable = 8
	if p.size <= 2 && len(p.ranges) > rangesWorthATable {
		p.table = make([]uint8, lastKey(t)+1)
		for _, r := range p.ranges {
			for i := range r.hi - r.lo + 1 {
				p.table[r.lo+i] = 1
			}
		}
	}
	return p
}

// pack sets a bit of dst for each of at most pieceCells samples.
func (p *packer) pack(dst []uint64, samples []byte) {
	switch {
	case p.table != nil:
		p.packByTable(dst, samples)
	case len(p.ranges) == 0:
		clear(dst)
	default:
		p.packRange(dst, samples, p.ranges[0])
		if len(p.ranges) > 1 {
			p.addOtherRanges(dst, samples)
		}
	}
}

func (p *packer) addOtherRanges(dst []uint64, samples []byte) {
	var more [pieceCells / 64]uint64
	for _, r := range p.ranges[1:] {
		p.packRange(more[:len(dst)], samples, r)
		for i := range dst {
			dst[i] |= more[i]
		}
	}
}

func (p *packer) packRange(dst []uint64, samples []byte, r interval) {
	switch b := (raster.Band{Bytes: samples}); p.size {
	case 1:
		simd.PackRange(dst, samples, uint8(r.lo), uint8(r.hi))
	case 2:
		kernel.PackWideRange(dst, raster.View[uint16](b), uint16(r.lo), uint16(r.hi))
	case 4:
		kernel.PackWideRange(dst, raster.View[uint32](b), uint32(r.lo), uint32(r.hi))
	default:
		kernel.PackWideRange(dst, raster.View[uint64](b), r.lo, r.hi)
	}
}

func (p *packer) packByTable(dst []uint64, samples []byte) {
	var buffer [pieceCells]uint8
	members := buffer[:len(samples)/p.size]
	if p.size == 1 {
		table := (*[1 << 8]uint8)(p.table)
		for i, v := range samples {
			members[i] = table[v]
		}
	} else {
		table := (*[1 << 16]uint8)(p.table)
		for i, v := range raster.View[uint16](raster.Band{Bytes: samples}) {
			members[i] = table[v]
		}
	}
	simd.PackRange(dst, members, 1, 1)
}

// eachBit calls visit with offset plus the number of each bit that is set.
func eachBit(words []uint64, offset int, visit func(i int)) {
	for w, word := range words {
		for ; word != 0; word &= word - 1 {
			visit(offset + w*64 + bits.TrailingZeros64(word))
		}
	}
}
