package route

import (
	"math/bits"

	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/travel/internal/bitmap"
)

// lines holds the rows of a map, or its columns, with the places of a bitmap. Closed
// places part the lines and surround them, so every scan ends by itself.
type lines struct {
	words []word
	// pinned has a bit for each place at which every scan stops, or is empty.
	pinned []uint64
	pitch  int // places from one line to the next
	first  int // the place of the first cell
}

// word is 64 places of a line.
type word struct {
	open uint64
	// forward and backward mark where a scan that way stops: at a closed cell,
	// or at one where a best route may have to turn.
	forward, backward uint64
}

// linesBytes returns the memory of the lines of a bitmap.
func linesBytes(width, height int) float64 { return 3 * bitmap.Bytes(width, height) }

func newLines(b *bitmap.Bitmap, memory *budget.Account) lines {
	l := lines{words: budget.Resize[word](memory, nil, b.Place(0, b.Height+1)/64+2), pitch: b.Pitch, first: b.Place(0, 0)}
	for i := range l.words {
		l.words[i].open = b.Word(64 * i)
	}
	return l
}

func (l *lines) place(line, along int) int { return l.first + line*l.pitch + along }

func (l *lines) isOpen(place int) bool { return l.words[place>>6].open>>(place&63)&1 != 0 }

func (l *lines) flip(place int) { l.words[place>>6].open ^= 1 << (place & 63) }

func (l *lines) pin(place int, memory *budget.Account) {
	if l.pinned = budget.Resize(memory, l.pinned, len(l.words)); len(l.pinned) > 0 {
		l.pinned[place>>6] |= 1 << (place & 63)
	}
}

// openFrom returns which of the 64 places from one on are open.
func (l *lines) openFrom(place int) uint64 {
	return l.words[place>>6].open>>(place&63) | l.words[place>>6+1].open<<1<<(63-place&63)
}

// markStopsAround marks afresh the stops that depend on a place.
func (l *lines) markStopsAround(place int, cuts bool) {
	for _, beside := range [3]int{place - l.pitch, place, place + l.pitch} {
		l.markStops((beside-1)>>6, (beside+1)>>6, cuts)
	}
}

// markStops finds where a wall beside a line ends, for the words first to last. A route
// that may cut corners turns beside the wall's last cell, and any other one cell later.
func (l *lines) markStops(first, last int, cuts bool) {
	for i := first; i <= last; i++ {
		w := &l.words[i]
		w.forward, w.backward = ^w.open, ^w.open
		if w.open == 0 {
			continue
		}
		if len(l.pinned) > 0 {
			w.forward, w.backward = w.forward|l.pinned[i], w.backward|l.pinned[i]
		}
		for _, side := range [2]int{64*i - l.pitch, 64*i + l.pitch} {
			previous, beside, next := l.openFrom(side-1), l.openFrom(side), l.openFrom(side+1)
			if cuts {
				w.forward |= next &^ beside
				w.backward |= previous &^ beside
			} else {
				w.forward |= beside &^ previous
				w.backward |= beside &^ next
			}
		}
	}
}

// scan goes from place by steps of 1 or -1 to the first stop. It returns the
// number of steps, and whether the stop is open.
func (l *lines) scan(place, step int) (steps int, open bool) {
	at := place + step
	i := at >> 6
	var bit int
	if step > 0 {
		stops := l.words[i].forward & (^uint64(0) << (at & 63))
		for ; stops == 0; stops = l.words[i].forward {
			i++
		}
		bit = bits.TrailingZeros64(stops)
	} else {
		stops := l.words[i].backward & (^uint64(0) >> (63 - at&63))
		for ; stops == 0; stops = l.words[i].backward {
			i--
		}
		bit = bits.Len64(stops) - 1
	}
	return (i<<6 + bit - place) * step, l.words[i].open>>(bit&63)&1 != 0
}

// three returns whether the places from place-1 to place+1 are open.
func (l *lines) three(place int) uint8 {
	i, shift := (place-1)>>6, (place-1)&63
	cells := l.words[i].open >> shift
	if shift > 61 {
		cells |= l.words[i+1].open << (64 - shift)
	}
	return uint8(cells & 7)
}

// around returns the open neighbours of a place in a row, as bit d for direction d.
func (l *lines) around(place int) uint8 {
	above, level, below := l.three(place-l.pitch), l.three(place), l.three(place+l.pitch)
	return above&1<<moves.NorthWest | above>>1&1<<moves.North | above>>2<<moves.NorthEast |
		level&1<<moves.West | level>>2<<moves.East |
		below&1<<moves.SouthWest | below>>1&1<<moves.South | below>>2<<moves.SouthEast
}
