package simd

import "math/bits"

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
	words := Words(len(dst))
	cells, starts = cells[:words], starts[:words]
	if !vector {
		paintRunsGo(dst, labels, cells, starts)
		return
	}
	whole, rank := len(dst)/64, 0
	if whole > 0 {
		rank = paintRunsAVX2(&dst[0], &labels[0], &cells[0], &starts[0], whole)
	}
	if whole < words {
		var last [64]uint32
		paintRunsAVX2(&last[0], &labels[rank], &cells[whole], &starts[whole], 1)
		copy(dst[whole*64:], last[:])
	}
}

func paintRunsGo(dst, labels []uint32, cells, starts []uint64) {
	rank := 0
	for i, set := range cells {
		part, begins := dst[i*64:min(i*64+64, len(dst))], starts[i]
		for ; len(part) >= 8; part, set, begins = part[8:], set>>8, begins>>8 {
			out, keep := (*[8]uint32)(part), &paintTables.keep[uint8(set)]
			if uint8(begins) == 0 && uint8(set+1) <= 1 {
				l := labels[rank] & uint32(keep[0])
				out[0], out[1], out[2], out[3], out[4], out[5], out[6], out[7] = l, l, l, l, l, l, l, l
				continue
			}
			rank += int(begins & 1)
			near, step := (*[8]uint32)(labels[rank:]), &paintTables.rank[uint8(begins)]
			out[0], out[1] = near[0]&uint32(keep[0]), near[step[1]&7]&uint32(keep[1])
			out[2], out[3] = near[step[2]&7]&uint32(keep[2]), near[step[3]&7]&uint32(keep[3])
			out[4], out[5] = near[step[4]&7]&uint32(keep[4]), near[step[5]&7]&uint32(keep[5])
			out[6], out[7] = near[step[6]&7]&uint32(keep[6]), near[step[7]&7]&uint32(keep[7])
			rank += int(step[7])
		}
		for x := range part {
			rank += int(begins >> x & 1)
			part[x] = labels[rank] & -uint32(set>>x&1)
		}
	}
}
