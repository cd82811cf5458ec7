package kernel

import (
	"math/bits"

	"github.com/gridflood/gridflood/internal/simd"
)

// FloodRow is a row of a flood fill on bits. The flood clears the cells of Left
// that it reaches, so it can enter those of Left &^ Solid. Bits past the last
// cell are 0, and so count as reached, like all that lies beyond the row's ends.
type FloodRow struct{ Left, Solid []uint64 }

// PartSize returns the words in each part of a row of so many, which has at most
// 64 parts. A set of parts is a word with a bit for each.
func PartSize(words int) int { return int(4 * (uint(words+255) / 256)) }

// Enter takes the flood into some parts of the row from two others, a and b, of
// which either may be Left itself. A cell is entered if a or b has been reached
// at its column, or with sideways at a column beside it. From there the flood
// runs to the ends of the run or of its word.
//
// Enter returns the parts that changed, those of them in which it came to the end
// of a word, and the number of cells that it cleared.
//
// A last part of under four words shares the words before it, to make up four.
func (r *FloodRow) Enter(a, b []uint64, parts uint64, sideways bool) (changed, atEnds uint64, cleared int) {
	n := len(r.Left)
	left, solid, a, b := r.Left, r.Solid[:n], a[:n], b[:n]
	size := PartSize(n)
	if simd.Vector() && n >= 4 && parts != 0 {
		return floodAVX2(&left[0], &solid[0], &a[0], &b[0], n, size, parts, sideways)
	}
	for ; parts != 0; parts &= parts - 1 {
		first := bits.TrailingZeros64(parts) * size
		for four := first; four < min(first+size, n); four += 4 {
			from, to := max(0, min(four, n-4)), min(four+4, n)
			var before uint64 // as it was when these four began
			if from > 0 {
				before = a[from-1] & b[from-1]
			}
			for i := from; i < to; i++ {
				dry := a[i] & b[i]
				if sideways {
					var after uint64
					if i+1 < n {
						after = a[i+1] & b[i+1]
					}
					before, dry = dry, dry&(dry<<1|before>>63)&(dry>>1|after<<63)
				}
				if open := left[i] &^ solid[i]; open&^dry != 0 {
					reached := simd.RunsHolding(open, open&^dry)
					left[i] ^= reached
					changed |= parts & -parts
					atEnds |= parts & -parts & -((reached | reached>>63) & 1)
					cleared += bits.OnesCount64(reached)
				}
			}
		}
	}
	return changed, atEnds, cleared
}
