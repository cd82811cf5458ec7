package escape

import "math/bits"

// A link holds a way's first step, and above its three bits the number of the
// way that this leads to, which is lower than its own. It is 0 for a way that
// starts at an exit.
type link uint32

// A linkList holds links by number. It grows in chunks, so that none is copied.
type linkList [][]link

const linksPerChunk = 1 << 12

func (l linkList) at(number link) *link { return &l[number/linksPerChunk][number%linksPerChunk] }

// compact keeps the links to which some routes lead, and renumbers those routes.
// It marks in one pass down the list, and moves in one pass up.
func (l linkList) compact(routes map[int32]link) linkList {
	used := make([]uint64, len(l)*linksPerChunk/64)
	mark := func(to link) { used[to>>3/64] |= 1 << (to >> 3 % 64) }
	mark(0)
	for _, to := range routes {
		mark(to)
	}
	for i := len(used) - 1; i >= 0; i-- {
		for bit := bits.Len64(used[i]) - 1; bit >= 0; bit = bits.Len64(used[i]&(1<<bit-1)) - 1 {
			mark(*l.at(link(64*i + bit)))
		}
	}
	usedBefore, count := make([]link, len(used)), link(0)
	renumbered := func(to link) link {
		i, bit := to>>3/64, to>>3%64
		return (usedBefore[i]+link(bits.OnesCount64(used[i]&(1<<bit-1))))<<3 | to&7
	}
	for i, word := range used {
		for usedBefore[i] = count; word != 0; word, count = word&(word-1), count+1 {
			*l.at(count) = renumbered(*l.at(link(64*i + bits.TrailingZeros64(word))))
		}
	}
	for cell, to := range routes {
		routes[cell] = renumbered(to)
	}
	chunks := (count-1)/linksPerChunk + 1
	clear(l[chunks:])
	return l[:chunks]
}
