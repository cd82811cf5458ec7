// Package kernel holds the inner loops of package region, each in portable Go and
// with vectors. Package simd chooses between them.
package kernel

import (
	"math/bits"
	"unsafe"

	"github.com/gridflood/gridflood/internal/simd"
)

// The kernels of this file see a row as bit planes. A run's rank is the number
// of run starts up to and including any of its cells, so it counts from 1, and
// a row of labels is indexed by rank.

// LabelSlack and RankSlack are how many elements past its last a row of labels and
// a list of ranks need, since the assembly moves whole vectors.
const LabelSlack, RankSlack = 32, 8

// Inherit labels the runs of a row, writing labels[1:]. Each run has one bit in
// landings. If that bit is in contacts too, the run takes the label of the run
// above with the rank that startsAbove has there. Otherwise it takes the next
// label of fresh. Inherit returns how many of those it took.
//
// The caller vouches that labels, above and fresh are long enough.
func Inherit(labels, above, fresh []uint32, landings, contacts, startsAbove []uint64) int {
	contacts, startsAbove = contacts[:len(landings)], startsAbove[:len(landings)]
	if simd.Vector() && len(landings) > 0 {
		return inheritAVX2(&labels[1], &above[0], unsafe.SliceData(fresh), &landings[0], &contacts[0], &startsAbove[0], len(landings), simd.Wide())
	}
	rank, rankAbove, taken := 1, 0, 0
	for i, rest := range landings {
		starts, touching := startsAbove[i], contacts[i]
		if rest == starts && rest&^touching == 0 {
			if rest != 0 {
				n := bits.OnesCount64(rest)
				copy(labels[rank:rank+n], above[rankAbove+1:])
				rank, rankAbove = rank+n, rankAbove+n
			}
			continue
		}
		for ; rest != 0; rest &= rest - 1 {
			labels[rank] = above[rankAbove+bits.OnesCount64(starts&(rest^(rest-1)))]
			rank++
		}
		// A second loop, since a branch in the first would often be mispredicted.
		for rest := landings[i] &^ touching; rest != 0; rest &= rest - 1 {
			labels[rank-bits.OnesCount64(landings[i]&(rest|-rest))] = fresh[taken]
			taken++
		}
		rankAbove += bits.OnesCount64(starts)
	}
	return taken
}

// Rank is a bit's position X, and how many bits of two planes are at or before it.
type Rank struct{ X, A, B int32 }

// Ranks returns the Rank in a and b of each bit of at. It writes them to dst,
// which the caller vouches is long enough, with [RankSlack] to spare.
func Ranks(dst []Rank, at, a, b []uint64) []Rank {
	a, b = a[:len(at)], b[:len(at)]
	if simd.Wide() && len(at) > 0 {
		return dst[:ranksAVX512(&dst[0], &at[0], &a[0], &b[0], len(at))]
	} else if simd.Vector() && len(at) > 0 {
		return dst[:ranksAVX2(&dst[0], &at[0], &a[0], &b[0], len(at))]
	}
	n, inA, inB := 0, 0, 0
	for i, rest := range at {
		for ; rest != 0; rest &= rest - 1 {
			upTo := rest ^ (rest - 1)
			dst[n] = Rank{
				X: int32(i*64 + bits.TrailingZeros64(rest)),
				A: int32(inA + bits.OnesCount64(a[i]&upTo)),
				B: int32(inB + bits.OnesCount64(b[i]&upTo)),
			}
			n++
		}
		inA += bits.OnesCount64(a[i])
		inB += bits.OnesCount64(b[i])
	}
	return dst[:n]
}
