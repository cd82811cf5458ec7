package render

import (
	"math"
	"slices"
)

// WithoutOutliers returns the ends of a ramp for values from low to high, of which
// sample is a fair part. An end moves in to the 2nd or the 98th percentile if the
// values beyond that would take more of the ramp than all between.
func WithoutOutliers(sample []float64, low, high float64) (from, to float64) {
	const leastSample = 200
	if len(sample) < leastSample {
		return low, high
	}
	slices.Sort(sample)
	from, to = sample[len(sample)/50], sample[len(sample)-1-len(sample)/50]
	bulk := to/2 - from/2 // halves, since the whole span may overflow
	if bulk == 0 || from/2-low/2 <= bulk {
		from = low
	}
	if bulk == 0 || high/2-to/2 <= bulk {
		to = high
	}
	return from, to
}

// SampleSize is enough for [WithoutOutliers].
const SampleSize = 1 << 14

// Scatter returns the i-th of a series of cells that covers a map evenly.
func Scatter(i, width, height int) (x, y int) {
	_, fx := math.Modf(float64(i) * 0.7548776662)
	_, fy := math.Modf(float64(i) * 0.5698402910)
	return int(fx * float64(width)), int(fy * float64(height))
}

// fitRamp sets the ends of the shown field's ramp.
func (v *view) fitRamp() {
	var sample []float64
	for i := 0; v.value != nil && i < min(SampleSize, len(v.value)); i++ {
		if x, y := Scatter(i, v.columns, v.rows); v.cover[y*v.columns+x] > 0 && !math.IsInf(v.value[y*v.columns+x], 0) {
			sample = append(sample, v.value[y*v.columns+x])
		}
	}
	v.rampLow, v.rampHigh = WithoutOutliers(sample, v.low, v.high)
	// Each side of a margin has a ramp, which starts at 0.
	if v.shown != nil && v.shown.kind == margins && v.rampLow >= 0 {
		v.rampLow = v.low
	}
	if v.shown != nil && v.shown.kind == margins && v.rampHigh <= 0 {
		v.rampHigh = v.high
	}
}
