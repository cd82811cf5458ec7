package kernel

import (
	"math/bits"

	"github.com/gridflood/gridflood/internal/simd"
)

// paintTables serve eight cells at a time.
var paintTables = func() (t struct {
	// rank[starts] is how many runs begin in the cells 1 to i.
	rank [256][8]uint8
	// keep[cells] is all ones in the lanes of set cells.
	keep [256][8]int8
}) {
	for b := range 256 {
		for i := range 8 {
			t.rank[b][i] = uint8(bits.OnesCount(uint(b) & (2<<i - 2)))
			t.keep[b][i] = -int8(b >> i & 1)
		}
	}
	return t
}()

// PaintRuns writes to dst[x] the label of the run that holds x, by its rank in
// starts, or 0 if x is not in cells. labels needs [LabelSlack].
func PaintRuns(dst, labels []uint32, cells, starts []uint64) {
	words := simd.Words(len(dst))
	cells, starts = cells[:words], starts[:words]
	whole := len(dst) / 64
	rank := paintWords(dst[:whole*64], labels, cells[:whole], starts)
	if whole < words {
		var last [64]uint32
		paintWords(last[:], labels[rank:], cells[whole:], starts[whole:])
		copy(dst[whole*64:], last[:])
	}
}

// paintWords paints 64 cells for each word of cells, and returns the last rank.
func paintWords(dst, labels []uint32, cells, starts []uint64) (rank int) {
	if (simd.Vector() || simd.NEON()) && len(cells) > 0 {
		return paintRunsVector(&dst[0], &labels[0], &cells[0], &starts[0], len(cells))
	}
	for i, set := range cells {
		rank = paintWord((*[64]uint32)(dst[i*64:]), labels, rank, set, starts[i])
	}
	return rank
}

func paintWord(out *[64]uint32, labels []uint32, rank int, set, begins uint64) int {
	for x := 0; x <= 56; x, set, begins = x+8, set>>8, begins>>8 {
		rank += int(begins & 1)
		near, step, keep := (*[8]uint32)(labels[rank:]), &paintTables.rank[uint8(begins)], &paintTables.keep[uint8(set)]
		out[x], out[x+1] = near[0]&uint32(keep[0]), near[step[1]&7]&uint32(keep[1])
		out[x+2], out[x+3] = near[step[2]&7]&uint32(keep[2]), near[step[3]&7]&uint32(keep[3])
		out[x+4], out[x+5] = near[step[4]&7]&uint32(keep[4]), near[step[5]&7]&uint32(keep[5])
		out[x+6], out[x+7] = near[step[6]&7]&uint32(keep[6]), near[step[7]&7]&uint32(keep[7])
		rank += int(step[7])
	}
	return rank
}

// RepaintRuns is [PaintRuns] over a copy of the painted row above, whose labels
// this row shares at the cells of joined. It writes only where the two may differ.
func RepaintRuns(dst, labels []uint32, cells, starts, cellsAbove, joined []uint64) {
	starts, cellsAbove, joined = starts[:len(cells)], cellsAbove[:len(cells)], joined[:len(cells)]
	rank := 0
	for i, set := range cells {
		begins, wrong := starts[i], (set|cellsAbove[i])&^joined[i]
		if bits.OnesCount64(wrong) > 24 && len(dst) >= i*64+64 {
			paintWord((*[64]uint32)(dst[i*64:]), labels, rank, set, begins)
			wrong = 0
		}
		for ; wrong != 0; wrong &= wrong - 1 {
			x := simd.LowestBit(wrong)
			dst[i*64+x] = labels[rank+bits.OnesCount64(begins&(wrong^(wrong-1)))] & -uint32(set>>x&1)
		}
		rank += bits.OnesCount64(begins)
	}
}

// PaintRunsPastCache is [PaintRuns], bypassing the cache: see [simd.WorthBypassing].
func PaintRunsPastCache(dst, labels []uint32, cells, starts []uint64) {
	x := simd.BeforeCacheLine(dst)
	if !simd.Vector() || len(dst) < x+64 {
		PaintRuns(dst, labels, cells, starts)
		return
	}
	PaintRuns(dst[:x], labels, cells, starts)
	rank := bits.OnesCount64(starts[0] & (1<<x - 1))
	var a, b simd.Window
	for len(dst)-x >= 64 {
		words := min((len(dst)-x)/64, len(a))
		rank += paintRunsPastCacheAVX2(&dst[x], &labels[rank], &a.From(cells, x, words)[0], &b.From(starts, x, words)[0], words)
		x += 64 * words
	}
	if x < len(dst) {
		PaintRuns(dst[x:], labels[rank:], a.From(cells, x, 1), b.From(starts, x, 1))
	}
}
