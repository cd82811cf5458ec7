package mapfile

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// A key is an unsigned number that sorts as its sample does. With keys, one
// algebra of intervals serves all ten types, and is exact for 64-bit integers.
// The keys of NaNs lie beyond those of the infinities.

func signBit(t raster.Type) uint64 { return 1 << (8*t.Size() - 1) }

func lastKey(t raster.Type) uint64 { return signBit(t)<<1 - 1 }

func keyOfBits(t raster.Type, bits uint64) uint64 {
	switch {
	case t.IsFloat() && bits&signBit(t) != 0:
		return bits ^ lastKey(t)
	case t.IsSigned():
		return bits ^ signBit(t)
	}
	return bits
}

func bitsOfKey(t raster.Type, key uint64) uint64 {
	switch {
	case t.IsFloat() && key&signBit(t) == 0:
		return key ^ lastKey(t)
	case t.IsSigned():
		return key ^ signBit(t)
	}
	return key
}

func keyOf(t raster.Type, s raster.Sample) uint64 { return keyOfBits(t, t.Bits(s)) }

func sampleOfKey(t raster.Type, key uint64) raster.Sample { return t.FromBits(bitsOfKey(t, key)) }

// interval is the keys from lo to hi, both included.
type interval struct{ lo, hi uint64 }

// keySet is intervals in order, no two of which touch.
type keySet []interval

func only(key uint64) keySet { return keySet{{key, key}} }

func (s keySet) union(other keySet) keySet {
	all := slices.Concat(s, other)
	slices.SortFunc(all, func(a, b interval) int { return cmp.Compare(a.lo, b.lo) })
	merged := all[:0]
	for _, next := range all {
		if last := len(merged) - 1; last >= 0 && (next.lo <= merged[last].hi || next.lo-1 == merged[last].hi) {
			merged[last].hi = max(merged[last].hi, next.hi)
		} else {
			merged = append(merged, next)
		}
	}
	return merged
}

func (s keySet) complement() (gaps keySet) {
	from := uint64(0)
	for _, next := range s {
		if next.lo > from {
			gaps = append(gaps, interval{from, next.lo - 1})
		}
		if next.hi == math.MaxUint64 {
			return gaps
		}
		from = next.hi + 1
	}
	return append(gaps, interval{from, math.MaxUint64})
}

func (s keySet) without(other keySet) keySet { return s.complement().union(other).complement() }

func (s keySet) intersect(other keySet) keySet { return s.without(other.complement()) }

func (s keySet) contains(key uint64) bool {
	i, _ := slices.BinarySearchFunc(s, key, func(v interval, key uint64) int { return cmp.Compare(v.hi, key) })
	return i < len(s) && s[i].lo <= key
}

// indicesWhere returns the keys of the unsigned samples below n that pass a test.
func indicesWhere(n int, test func(i int) bool) (s keySet) {
	for i := range n {
		if test(i) {
			s = append(s, interval{uint64(i), uint64(i)})
		}
	}
	return s.union(nil)
}

func allKeys(t raster.Type) keySet { return keySet{{0, lastKey(t)}} }

// numberKeys returns the keys of all samples but NaN.
func numberKeys(t raster.Type) keySet {
	if !t.IsFloat() {
		return allKeys(t)
	}
	return keySet{{keyOf(t, t.Sample(math.Inf(-1))), keyOf(t, t.Sample(math.Inf(1)))}}
}

// parseNumber reads a decimal number or an infinity. It keeps bits enough that the
// result compares with every integer as the text does, however that is spelled.
func parseNumber(text string) (*big.Float, bool) {
	v, err := strconv.ParseFloat(text, 64)
	if err != nil || v != v || strings.ContainsAny(text, "xX_") {
		return nil, false
	}
	if n, _, err := big.ParseFloat(text, 10, uint(128+4*len(text)), big.ToNearestEven); err == nil {
		return n, true
	}
	return big.NewFloat(v), true
}

// compare returns the keys of the samples that are less than, equal to and
// greater than n. For a float type n is first rounded to that type, so that 0.1
// finds the cells that print as 0.1.
func compare(t raster.Type, n *big.Float) (less, equal, greater keySet) {
	if t.IsFloat() {
		rounded, _ := n.Float64()
		if t == raster.Float32 {
			single, _ := n.Float32() // Rounding twice could end one step off.
			rounded = float64(single)
		}
		if !math.IsInf(rounded, 0) {
			n = big.NewFloat(rounded)
		}
	}
	all := numberKeys(t)
	// from returns the keys of the samples whose comparison with n is at least sign.
	from := func(sign int) keySet {
		reaches := func(key uint64) bool { return exactValue(t, sampleOfKey(t, key)).Cmp(n) >= sign }
		lo, hi := all[0].lo, all[0].hi
		if !reaches(hi) {
			return nil
		}
		for lo < hi {
			if middle := lo + (hi-lo)/2; reaches(middle) {
				hi = middle
			} else {
				lo = middle + 1
			}
		}
		return keySet{{lo, all[0].hi}}
	}
	atLeast, greater := from(0), from(1)
	return all.without(atLeast), atLeast.without(greater), greater
}

func exactValue(t raster.Type, s raster.Sample) *big.Float {
	switch t {
	case raster.Uint64:
		return new(big.Float).SetUint64(raster.ValueOf[uint64](s))
	case raster.Int64:
		return new(big.Float).SetInt64(raster.ValueOf[int64](s))
	}
	return big.NewFloat(t.Float(s))
}

// equalTo returns the keys of the samples that equal v, which is not NaN.
func equalTo(t raster.Type, v float64) keySet {
	_, equal, _ := compare(t, big.NewFloat(v))
	return equal
}

// missingKeys returns the keys of the samples that stand for no data.
func missingKeys(h *raster.Header) keySet {
	t := h.Type
	missing := allKeys(t).without(numberKeys(t))
	if h.HasNoData {
		missing = missing.union(only(keyOf(t, h.NoData)))
		if t.IsFloat() && t.Float(h.NoData) == 0 {
			missing = missing.union(equalTo(t, 0))
		}
	}
	if h.Kind == raster.Palette {
		missing = missing.union(indicesWhere(len(h.Palette), func(i int) bool { return h.Palette[i].A == 0 }))
	}
	return missing
}
