// Package forest is the union-find of the labellers.
package forest

import "github.com/gridflood/gridflood/internal/mem"

// A Forest holds each member's parent, which is never later than the member.
// So each root is the earliest of its set.
type Forest []uint32

// Extend returns f with singletons added until it has n members.
func (f Forest) Extend(n int) Forest {
	from := len(f)
	if n <= from {
		return f
	}
	if room := n + from; n > cap(f) {
		f = append(mem.Make[uint32](room + max(room/8, min(room/2, 1<<12)))[:0], f...)
	}
	f = f[:n]
	for i := from; i < n; i++ {
		f[i] = uint32(i)
	}
	return f
}

// Union is Rem's algorithm with splicing: it climbs both paths at once, and
// stops as soon as they meet.
func (f Forest) Union(a, b uint32) {
	pa, pb := f[a], f[b]
	for pa != pb {
		if pa < pb {
			a, b, pa, pb = b, a, pb, pa
		}
		f[a] = pb
		if pa == a {
			return
		}
		a, pa = pa, f[pa]
	}
}

// Number writes to dst[i] the number of i's tree, counting roots from 1, and
// returns the last number. dst may be f itself.
func (f Forest) Number(dst []uint32) int {
	dst = dst[:len(f)]
	var count uint32
	for i, parent := range f {
		// A root reads back the new number, so nothing hangs on a branch.
		dst[i] = count + 1
		dst[i] = dst[parent]
		if parent == uint32(i) {
			count++
		}
	}
	return int(count)
}
