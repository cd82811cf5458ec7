//go:build !purego

package simd

//go:noescape
func relaxStraightAVX2(distance, enter, from, leave *Lane, length float64) bool

//go:noescape
func relaxDiagonalAVX2(distance, enter, from, leave, slant *Lane) bool

//go:noescape
func relaxAlongAVX2(distance, enter, leave *Lane, length float64) bool

//go:noescape
func markTightAVX2(marks *[LaneCells]uint8, mark uint8, distance, enter, from, leave, length *[LaneCells]float64, slack float64) bool
