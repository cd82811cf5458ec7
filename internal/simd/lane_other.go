//go:build !amd64 || purego

package simd

// No call reaches these, since vector is false.

func relaxStraightAVX2(_, _, _, _ *Lane, _ float64) bool { return false }
func relaxDiagonalAVX2(_, _, _, _, _ *Lane) bool         { return false }
func relaxAlongAVX2(_, _, _ *Lane, _ float64) bool       { return false }
func markTightAVX2(_ *[LaneCells]uint8, _ uint8, _, _, _, _, _ *[LaneCells]float64, _ float64) bool {
	return false
}
