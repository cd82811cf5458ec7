package breach

import (
	"math"

	"github.com/gridflood/gridflood/internal/mem"
)

// lesser is min for numbers from 0 up, whose bits sort as they do. It takes
// neither a branch nor the care that min has for NaN.
func lesser(a, b float64) float64 {
	return math.Float64frombits(min(math.Float64bits(a), math.Float64bits(b)))
}

// roundDown drops the digits that a float32 lacks.
func roundDown(x float64) float32 {
	return float32(math.Float64frombits(math.Float64bits(x) &^ (1<<29 - 1)))
}

// infinities returns n copies of +Inf, in the memory of s if they fit.
func infinities(s []float64, n int) []float64 {
	s = mem.Resize(s, n)
	for i := range s {
		s[i] = math.Inf(1)
	}
	return s
}
