package text

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/simd"
)

// The fast paths for cells such as 12 and -3.25. Each reads cells from
// line[cell] on, and returns where the first that it cannot read starts.

func (n *Numbers) findMarks(line []byte) {
	n.marks = mem.Resize(n.marks, simd.Words(len(line)))
	simd.PackRange(n.marks, line, '0', '9')
	for i, digits := range n.marks {
		n.marks[i] = ^digits
	}
}

// parseIntegers walks the bits of the bytes that are no digits, and converts the
// digits between them at one go. So no branch depends on a cell's length, and no
// cell waits for the one before.
func (n *Numbers) parseIntegers(line []byte, cell int) int {
	// Each load takes eight bytes, so the end of the line is left alone.
	for w, skip := cell/64, cell%64; w*64+64+8 <= len(line); w, skip = w+1, 0 {
		used, marks := len(n.Values), n.marks[w]>>skip<<skip
		n.Values = slices.Grow(n.Values, 64)
		count, next := integersOfWord((*[64]float64)(n.Values[used:used+64]), line, w*64, marks, cell, n.Separator)
		if n.Values, cell = n.Values[:used+count], next; count != bits.OnesCount64(marks) {
			break
		}
	}
	return cell
}

// integersOfWord stands apart so that all its state fits in registers.
func integersOfWord(dst *[64]float64, line []byte, offset int, marks uint64, cell int, separator byte) (count, next int) {
	for ; marks != 0; marks &= marks - 1 {
		end := offset + bits.TrailingZeros64(marks)
		if uint(end-cell-1) >= 8 || line[end] != separator {
			break
		}
		v := binary.LittleEndian.Uint64(line[cell:cell+8]) << (8 * (cell - end) & 63) & 0x0f0f0f0f0f0f0f0f
		v = v * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
		v = v * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
		dst[count&63] = float64(int64(v * (10000<<32 + 1) >> 32))
		count, cell = count+1, end+1
	}
	return count, cell
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// parseDecimals takes padding, signs and decimals too, but never the last cell. A
// quotient of two exact floats is rounded correctly, so up to 15 digits are safe.
func (n *Numbers) parseDecimals(line []byte, cell int) int {
	values, separator := n.Values, n.Separator
	for {
		i := cell
		for i < len(line) && line[i] == ' ' {
			i++
		}
		negative := i < len(line) && line[i] == '-'
		if negative {
			i++
		}
		first, whole := i, int64(0)
		for ; i < len(line) && line[i]-'0' <= 9; i++ {
			whole = whole*10 + int64(line[i]-'0')
		}
		digits, decimals := i-first, 0
		if i < len(line) && line[i] != separator && line[i] == n.Decimal && n.settled {
			mark := i
			for i++; i < len(line) && line[i]-'0' <= 9; i++ {
				whole = whole*10 + int64(line[i]-'0')
			}
			decimals = i - mark - 1
		}
		if digits == 0 || digits+decimals >= len(powersOfTen) || i == len(line) || line[i] != separator {
			n.Values = values
			return cell
		}
		if negative {
			whole = -whole
		}
		v := float64(whole)
		if decimals > 0 {
			v /= powersOfTen[decimals]
		}
		values, cell = append(values, v), i+1
	}
}
