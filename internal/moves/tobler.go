package moves

import "math"

// Tobler's hiking function gives the speed on a slope s as 6·exp(−3.5·|s + 0.05|) km/h.
const (
	// BestPace is the seconds for a metre at 6 km/h.
	BestPace = 0.6
	// Doublings is how often the time doubles for each unit of slope.
	Doublings = 3.5 * math.Log2E
	// MostDoublings takes a slope of over 100 for one of 100, so that no sum overflows.
	MostDoublings = 100 * Doublings
	// LevelFactor is exp(3.5·0.05): level ground takes so much longer than the best.
	LevelFactor = 1.191246216612358
)

// Walk returns the seconds that it takes to walk so many metres, measured on the
// level, to a place that is higher by rise, and the seconds back.
func Walk(length, rise float64) (there, back float64) {
	return WalkBy(Doublings/length, BestPace*length, rise)
}

// WalkBy is [Walk] given Doublings/length and BestPace*length.
func WalkBy(doublings, best, rise float64) (there, back float64) {
	steep := float64(math.Abs(rise) * doublings)
	if !(steep < MostDoublings) {
		steep = MostDoublings
	}
	e := exp2(steep)
	up, down := e*LevelFactor*best, max(e*(1/LevelFactor), LevelFactor/e)*best
	if math.Signbit(rise) {
		return down, up
	}
	return up, down
}

// exp2 is 2ˣ for x from 0 to 1000, to 2 parts in 10¹⁵, by the Padé approximant of
// order 5. Unlike math.Exp2 it gives the same bits on every CPU, and in a vector kernel.
func exp2(x float64) float64 {
	whole := x + 0x1p52 // whose low bits are x, rounded
	r := float64((x - (whole - 0x1p52)) * math.Ln2)
	z := float64(r * r)
	even := float64((float64(30*z)+3360)*z) + 30240
	odd := float64((float64((z+420)*z) + 15120) * r)
	return math.Float64frombits(math.Float64bits((even+odd)/(even-odd)) + math.Float64bits(whole)<<52)
}
