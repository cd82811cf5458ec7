package jpeg

import "encoding/binary"

const (
	longestCode = 16
	// quickBits index the table of the short codes.
	quickBits = 10
	// blockBytes is more than decodeBlock can load: 64 codes and numbers, and a word.
	blockBytes = 64*4 + 8
)

// zigzag gives the place in a block of each coefficient, in the order of the file.
var zigzag = [64]uint8{
	0, 1, 8, 16, 9, 2, 3, 10, 17, 24, 32, 25, 18, 11, 4, 5,
	12, 19, 26, 33, 40, 48, 41, 34, 27, 20, 13, 6, 7, 14, 21, 28,
	35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23, 30, 37, 44, 51,
	58, 59, 52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63,
}

// symbol stands for a run of zeros and then a number, whose bits follow its code.
type symbol struct {
	length uint8 // of the code and the number, or 0 if there is no such code
	zeros  uint8
	size   uint8 // of the number
	_      uint8
}

// number returns the symbol's number. bits start with its code.
func (s symbol) number(bits uint64) int32 {
	mask := int32(1)<<(s.size&31) - 1
	n := int32(bits>>(-s.length&63)) & mask
	// The lower half of the patterns are the negative numbers.
	return n - mask&((2*n-mask)>>31)
}

type huffman struct {
	quick [1 << quickBits]symbol
	// By length, the code after the last, and what leads from a code to its symbol.
	ends, offsets [longestCode + 1]int32
	symbols       []symbol
}

// newHuffman takes how many codes have each length from 1 up, and their symbols.
// It returns nil if so many codes cannot exist.
func newHuffman(counts, stored []byte) *huffman {
	h, code := new(huffman), 0
	for length := 1; length <= longestCode; length++ {
		count := int(counts[length-1])
		if code+count > 1<<length {
			return nil
		}
		h.ends[length], h.offsets[length] = int32(code+count), int32(len(h.symbols)-code)
		for _, b := range stored[len(h.symbols):][:count] {
			s := symbol{length: uint8(length) + b&15, zeros: b >> 4, size: b & 15}
			h.symbols = append(h.symbols, s)
			if spare := quickBits - length; spare >= 0 {
				for i := range 1 << spare {
					h.quick[code<<spare+i] = s
				}
			}
			code++
		}
		code *= 2
	}
	return h
}

// long returns the symbol at the top of bits, if quick does not have it.
func (h *huffman) long(bits uint64) symbol {
	for length := quickBits + 1; length <= longestCode; length++ {
		if code := int32(bits >> (64 - length)); code < h.ends[length] {
			return h.symbols[code+h.offsets[length]]
		}
	}
	return symbol{}
}

// coder decodes the blocks of one component.
type coder struct {
	dc, ac    *huffman
	quantiser *[64]int32
	lastDC    int32
}

// decodeBlock sets the coefficients that are not zero, from the codes at the bit
// at of in. It returns the bit after them, or where they are corrupt and false.
func (c *coder) decodeBlock(block *[64]int32, in *[inBytes + blockBytes]byte, at int) (int, bool) {
	load := func() uint64 { return binary.BigEndian.Uint64(in[at>>3:at>>3+8]) << (at & 7) }
	bits := load()
	s := c.dc.quick[bits>>(64-quickBits)]
	if s.length == 0 {
		s = c.dc.long(bits)
	}
	if s.length == 0 || s.zeros != 0 {
		return at, false
	}
	c.lastDC += s.number(bits)
	ac, quantiser := c.ac, c.quantiser
	block[0] = c.lastDC * quantiser[0]
	for i := uint(1); i < 64; i++ {
		// The look-up need not wait for the load: of 57 bits, 26 or more are left.
		next := bits << (s.length & 63) >> (64 - quickBits)
		at += int(s.length)
		bits = load()
		if s = ac.quick[next]; s.length == 0 {
			if s = ac.long(bits); s.length == 0 {
				return at, false
			}
		}
		if s.size == 0 && s.zeros != 15 { // the rest are zeros
			break
		}
		if i += uint(s.zeros); i >= 64 {
			return at, false
		}
		block[zigzag[i]&63] = s.number(bits) * quantiser[i]
	}
	return at + int(s.length), true
}
