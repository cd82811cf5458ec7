package jpeg

import (
	"bytes"
	"encoding/binary"
	"image"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// spec describes a sequential file of random coefficients. The standard library
// writes neither restart markers nor most subsamplings.
type spec struct {
	size     image.Point
	blocks   []image.Point // of each component in a unit
	interval int
	// density is how many coefficients of a block are set, at most.
	density int
}

func segment(marker byte, body ...byte) []byte {
	return append(binary.BigEndian.AppendUint16([]byte{0xff, marker}, uint16(2+len(body))), body...)
}

// writer codes all symbols with one table, which has codes of 2 to 16 bits.
type writer struct {
	out     []byte
	pending []byte // a bit each
	codes   [256]struct{ bits, length int }
}

func (w *writer) addTables(rng *rand.Rand) {
	counts := []byte{0, 1, 1, 2, 2, 4, 4, 8, 8, 16, 16, 32, 32, 32, 32, 66}
	var symbols []byte
	code, order := 0, rng.Perm(256)
	for i, count := range counts {
		for range count {
			s := order[len(symbols)]
			w.codes[s].bits, w.codes[s].length = code, i+1
			symbols, code = append(symbols, byte(s)), code+1
		}
		code *= 2
	}
	w.out = append(w.out, segment(markHuffman, slices.Concat([]byte{0x00}, counts, symbols, []byte{0x10}, counts, symbols)...)...)
}

func (w *writer) put(value, length int) {
	for i := range length {
		w.pending = append(w.pending, byte(value>>(length-1-i)&1))
	}
}

func (w *writer) putNumber(zeros, n int) {
	size := bits.Len(uint(max(n, -n)))
	if n < 0 {
		n--
	}
	code := w.codes[zeros<<4|size]
	w.put(code.bits, code.length)
	w.put(n, size)
}

func (w *writer) putBlock(rng *rand.Rand, density int, lastDC *int) {
	var block [64]int
	for range rng.IntN(density + 1) {
		block[rng.IntN(64)] = (rng.IntN(129) - 64) >> rng.IntN(6)
	}
	dc, zeros := rng.IntN(600)-300, 0
	w.putNumber(0, dc-*lastDC)
	*lastDC = dc
	for _, n := range block[1:] {
		if n == 0 {
			zeros++
			continue
		}
		for ; zeros > 15; zeros -= 16 {
			w.putNumber(15, 0)
		}
		w.putNumber(zeros, n)
		zeros = 0
	}
	if zeros > 0 {
		w.putNumber(0, 0)
	}
}

func (w *writer) putMarker(marker byte) {
	w.put(0xff, -len(w.pending)&7)
	for eight := range slices.Chunk(w.pending, 8) {
		var b byte
		for _, bit := range eight {
			b = b<<1 | bit
		}
		if w.out = append(w.out, b); b == 0xff {
			w.out = append(w.out, 0)
		}
	}
	w.out, w.pending = append(w.out, 0xff, marker), nil
}

func (s spec) build() []byte {
	rng := rand.New(rand.NewPCG(uint64(s.size.X), uint64(s.size.Y)))
	frame := []byte{8, byte(s.size.Y >> 8), byte(s.size.Y), byte(s.size.X >> 8), byte(s.size.X), byte(len(s.blocks))}
	scan := []byte{byte(len(s.blocks))}
	for i, b := range s.blocks {
		frame, scan = append(frame, byte(i), byte(b.X<<4|b.Y), byte(min(i, 1))), append(scan, byte(i), 0)
	}
	w := &writer{out: slices.Concat([]byte{0xff, markStart},
		segment(markQuantisation, slices.Concat([]byte{0x00}, bytes.Repeat([]byte{3, 1}, 32), []byte{0x11}, bytes.Repeat([]byte{0, 2}, 64))...),
		segment(markExtended, frame...), segment(markInterval, byte(s.interval>>8), byte(s.interval)))}
	w.addTables(rng)
	w.out = append(w.out, segment(markScan, append(scan, 0, 63, 0)...)...)
	lastDC := make([]int, len(s.blocks))
	for unit := range ceilDiv(s.size.X, 8*s.blocks[0].X) * ceilDiv(s.size.Y, 8*s.blocks[0].Y) {
		if s.interval > 0 && unit > 0 && unit%s.interval == 0 {
			w.putMarker(markRestart + byte(unit/s.interval-1)%8)
			clear(lastDC)
		}
		for i, b := range s.blocks {
			for range b.X * b.Y {
				w.putBlock(rng, s.density, &lastDC[i])
			}
		}
	}
	w.putMarker(markEnd)
	return w.out
}
