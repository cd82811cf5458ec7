package region

// A unionFind holds each member's parent, which is never later than the member.
// So each root is the earliest of its set.
type unionFind []uint32

// extend returns f with singletons added until it has n members.
func (f unionFind) extend(n int) unionFind {
	from := len(f)
	if n <= from {
		return f
	}
	if n > cap(f) {
		f = append(withRoom[uint32](nil, n+from)[:0], f...)
	}
	f = f[:n]
	for i := from; i < n; i++ {
		f[i] = uint32(i)
	}
	return f
}

// union is Rem's algorithm with splicing: it climbs both paths at once, and
// stops as soon as they meet.
func (f unionFind) union(a, b uint32) {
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

// number writes to dst[i] the number of i's tree, counting roots from 1, and
// returns the last number. dst may be f itself.
func (f unionFind) number(dst []uint32) int {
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
