package png

import (
	"encoding/binary"

	"github.com/gridflood/gridflood/mapfile/internal/kernel"
)

// The filters, each of which stores a byte as its difference from a guess.
const (
	filterNone = iota
	filterLeft
	filterUp
	filterAverage
	filterPaeth
)

const highBits = 0x8080808080808080

// unfilter undoes a filter, given the row above and the bytes in a pixel. It
// reports whether there is such a filter.
func unfilter(filter byte, row, above []byte, step int) bool {
	above = above[:len(row)]
	switch {
	case filter == filterNone:
	case filter == filterUp:
		add(row, above)
	case filter > filterPaeth:
		return false
	case step == 1:
		unfilterBytes(filter, row, above)
	default:
		unfilterPixels(filter, row, above, step)
	}
	return true
}

// unfilterBytes keeps the byte to the left in a register.
func unfilterBytes(filter byte, row, above []byte) {
	above = above[:len(row)]
	left, corner := 0, 0
	switch filter {
	case filterLeft:
		kernel.RunningSum(row, 1)
	case filterAverage:
		for i, v := range row {
			left = int(v + uint8((left+int(above[i]))>>1))
			row[i] = uint8(left)
		}
	default:
		for i, v := range row {
			up := int(above[i])
			left, corner = int(v+uint8(paeth(left, up, corner))), up
			row[i] = uint8(left)
		}
	}
}

func unfilterPixels(filter byte, row, above []byte, step int) {
	rest := row[step:]
	left, up, corner := row[:len(rest)], above[step:][:len(rest)], above[:len(rest)]
	switch filter {
	case filterLeft:
		for i := range rest {
			rest[i] += left[i]
		}
	case filterAverage:
		for i := range step {
			row[i] += above[i] / 2
		}
		for i := range rest {
			rest[i] += uint8((uint(left[i]) + uint(up[i])) / 2)
		}
	default:
		add(row[:step], above)
		for i := range rest {
			rest[i] += uint8(paeth(int(left[i]), int(up[i]), int(corner[i])))
		}
	}
}

// paeth returns whichever of its arguments is nearest to left+up-corner. Comparing
// one threshold with the lesser and the greater neighbour needs no branch.
func paeth(left, up, corner int) int {
	threshold, low, high := 3*corner-up-left, min(left, up), max(left, up)
	guess := corner
	if high <= threshold {
		guess = low
	}
	if threshold <= low {
		guess = high
	}
	return guess
}

// add adds each byte of above to that of row, eight at a time.
func add(row, above []byte) {
	i := 0
	for ; i+8 <= len(row); i += 8 {
		a, b := binary.LittleEndian.Uint64(row[i:]), binary.LittleEndian.Uint64(above[i:])
		binary.LittleEndian.PutUint64(row[i:], (a&^highBits+b&^highBits)^(a^b)&highBits)
	}
	for ; i < len(row); i++ {
		row[i] += above[i]
	}
}

// subtract is the inverse of add.
func subtract(row, above []byte) {
	i := 0
	for ; i+8 <= len(row); i += 8 {
		a, b := binary.LittleEndian.Uint64(row[i:]), binary.LittleEndian.Uint64(above[i:])
		binary.LittleEndian.PutUint64(row[i:], ((a|highBits)-b&^highBits)^(a^^b)&highBits)
	}
	for ; i < len(row); i++ {
		row[i] -= above[i]
	}
}
