package route

import (
	"math/bits"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/moves"
)

// lanes holds the rows of a map, or its columns, as one string of bits. Closed
// places part the lanes and surround them, so every scan ends by itself.
type lanes struct {
	words []word
	pitch int // places from one lane to the next, a multiple of 64
}

// word is 64 places of a lane.
type word struct {
	open uint64
	// forward and backward mark where a scan that way stops: at a closed cell,
	// or at one where a best route may have to turn.
	forward, backward uint64
}

func newLanes(count, length int) lanes {
	stride := length/64 + 1
	return lanes{words: mem.Make[word]((count+2)*stride + 2), pitch: stride * 64}
}

func (l *lanes) place(lane, along int) int { return 64 + (lane+1)*l.pitch + along }

func (l *lanes) isOpen(place int) bool { return l.words[place>>6].open>>(place&63)&1 != 0 }

func rowsOf(open *grid.Mask) lanes {
	l := newLanes(open.Height(), open.Width())
	for y := range open.Height() {
		row := l.words[l.place(y, 0)>>6:]
		for i, cells := range open.Row(y) {
			row[i].open = cells
		}
	}
	return l
}

// transposed returns the columns of the map whose rows are l.
func (l *lanes) transposed(width, height int) lanes {
	columns := newLanes(width, height)
	for y0 := 0; y0 < height; y0 += 64 {
		for x0 := 0; x0 < width; x0 += 64 {
			var block [64]uint64
			for i := range min(64, height-y0) {
				block[i] = l.words[l.place(y0+i, x0)>>6].open
			}
			transpose(&block)
			for i := range min(64, width-x0) {
				columns.words[columns.place(x0+i, y0)>>6].open = block[i]
			}
		}
	}
	return columns
}

// transpose swaps the two off-diagonal quarters of the square, then those of
// each quarter, and so on.
func transpose(block *[64]uint64) {
	low := uint64(1<<32 - 1)
	for size := 32; size > 0; size >>= 1 {
		for i := 0; i < 64; i = (i + size + 1) &^ size {
			differ := (block[i]>>size ^ block[i+size]) & low
			block[i] ^= differ << size
			block[i+size] ^= differ
		}
		low ^= low << (size / 2)
	}
}

// markStops finds where a wall beside a lane ends. A route that may cut corners
// turns beside the wall's last cell, and any other one cell later.
func (l *lanes) markStops(cuts bool) {
	stride := l.pitch / 64
	for i := range l.words {
		w := &l.words[i]
		w.forward, w.backward = ^w.open, ^w.open
		if w.open == 0 {
			continue
		}
		for _, side := range [2]int{i - stride, i + stride} {
			beside := l.words[side].open
			previous := beside<<1 | l.words[side-1].open>>63
			next := beside>>1 | l.words[side+1].open<<63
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
func (l *lanes) scan(place, step int) (steps int, open bool) {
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
func (l *lanes) three(place int) uint8 {
	i, shift := (place-1)>>6, (place-1)&63
	cells := l.words[i].open >> shift
	if shift > 61 {
		cells |= l.words[i+1].open << (64 - shift)
	}
	return uint8(cells & 7)
}

// around returns the open neighbours of a place in a row, as bit d for direction d.
func (l *lanes) around(place int) uint8 {
	above, level, below := l.three(place-l.pitch), l.three(place), l.three(place+l.pitch)
	return above&1<<moves.NorthWest | above>>1&1<<moves.North | above>>2<<moves.NorthEast |
		level&1<<moves.West | level>>2<<moves.East |
		below&1<<moves.SouthWest | below>>1&1<<moves.South | below>>2<<moves.SouthEast
}
