package escape

import "github.com/gridflood/gridflood/internal/simd"

// lookUp sets dst[i] to table[places[i]], or to the table's last entry if the
// place is not in it. It is for results too large for the cache, which the
// assembly writes past it.
func lookUp(dst, table []float64, places []int32) {
	places, last, done := places[:len(dst)], uint(len(table)-1), 0
	if simd.Vector() && len(dst) >= 4 && len(table) > 0 {
		done = len(dst) &^ 3
		lookUpAVX2(&dst[0], &table[0], last, &places[0], done)
	}
	for i := done; i < len(dst); i++ {
		dst[i] = table[min(uint(places[i]), last)]
	}
}
