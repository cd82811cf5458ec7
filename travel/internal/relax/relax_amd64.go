//go:build !purego

package relax

//go:noescape
func relaxStraightAVX2(distance, enter, from, leave, length *Row) bool

//go:noescape
func relaxDiagonalAVX2(distance, enter, from, leave, east, west *Row) bool

//go:noescape
func relaxAlongAVX2(distance, enter, leave, east, west *Row) bool

//go:noescape
func markTightAVX2(marks *[Width]uint8, mark uint8, distance, enter, from, leave, length *[Width]float64, slack float64) bool

//go:noescape
func walkAVX2(there, back, from, to *[Width]float64, doublings, best float64, constants *[10][4]float64)
