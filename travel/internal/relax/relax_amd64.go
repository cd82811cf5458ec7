//go:build !purego

package relax

//go:noescape
func relaxStraightAVX2(distance, enter, from, leave *Row, length float64) bool

//go:noescape
func relaxDiagonalAVX2(distance, enter, from, leave, slant *Row) bool

//go:noescape
func relaxAlongAVX2(distance, enter, leave *Row, length float64) bool

//go:noescape
func markTightAVX2(marks *[Width]uint8, mark uint8, distance, enter, from, leave, length *[Width]float64, slack float64) bool
