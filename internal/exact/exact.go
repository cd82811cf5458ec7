// Package exact adds floats so that their order does not show in the sum.
package exact

import "math"

// Sum keeps what rounding lost, which gives it about 106 bits. The zero value is 0.
type Sum struct{ rounded, lost float64 }

// Of returns the sum of x alone.
func Of(x float64) Sum { return Sum{rounded: x} }

// Product returns a × b, unrounded.
func Product(a, b float64) Sum {
	rounded := float64(a * b)
	return Sum{rounded, math.FMA(a, b, -rounded)}
}

// Add is Knuth's two-sum.
func (s *Sum) Add(other Sum) {
	sum := s.rounded + other.rounded
	share := sum - s.rounded
	s.lost += other.lost + ((s.rounded - (sum - share)) + (other.rounded - share))
	s.rounded = sum
}

// Float returns the nearest float64.
func (s Sum) Float() float64 {
	if math.IsInf(s.rounded, 0) {
		return s.rounded
	}
	return s.rounded + s.lost
}
